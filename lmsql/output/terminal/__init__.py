"""Tables, lines and plots for a terminal."""
