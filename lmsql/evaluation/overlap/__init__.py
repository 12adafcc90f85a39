"""Text that two corpora share."""
