"""Tables in the formats of files."""
