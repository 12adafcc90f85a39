"""Results drawn in characters."""
