"""A reader for each format of prose, or of annotated sentences."""
