"""Causal neural models, which `transformers` runs."""
