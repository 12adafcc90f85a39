"""N-gram models: counting, fitting and their probabilities."""
