"""How words move through a text, or along a column of its documents."""
