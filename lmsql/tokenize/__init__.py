"""Text to sentences and tokens, and tokens back to text."""
