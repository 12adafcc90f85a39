"""Questions about texts: searching, comparing, grouping and finding copies."""
