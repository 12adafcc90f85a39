"""Files to documents, in batches."""
