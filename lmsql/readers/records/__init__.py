"""Records that pass through unchanged, for `filter` and `export`."""
