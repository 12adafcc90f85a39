"""Finding phrases, and the words around them."""
