"""Documents by their style: Delta, clusters and authorship."""
