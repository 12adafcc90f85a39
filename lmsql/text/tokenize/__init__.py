"""From documents to sentences and tokens, and back."""
