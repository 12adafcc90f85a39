"""What is known of a token besides its form: tags, trees, names and speech."""
