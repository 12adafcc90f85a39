"""Finding phrases and patterns, and quoting them."""
