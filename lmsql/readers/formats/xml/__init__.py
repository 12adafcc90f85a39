"""XML, and TEI in particular."""
