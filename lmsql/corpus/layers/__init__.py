"""What is known of a token besides its spelling: tags, trees, names and speech."""
