"""Text that stands twice, in one corpus or in two."""
