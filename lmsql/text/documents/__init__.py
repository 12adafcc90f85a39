"""From a source's characters to documents and their metadata."""
