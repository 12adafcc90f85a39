"""Making a model smaller, by dropping the n-grams that matter least."""
