"""A model's shares and weights in hash tables on disk, to look up without SQL."""
