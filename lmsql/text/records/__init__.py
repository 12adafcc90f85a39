"""A file's records as they came, to be written again: names, types and order."""
