"""Text that two corpora share, and documents that one repeats."""
