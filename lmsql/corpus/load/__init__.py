"""From files to a corpus's stored tables."""
