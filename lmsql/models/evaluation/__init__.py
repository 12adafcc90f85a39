"""How well models predict, and the search for the best."""
