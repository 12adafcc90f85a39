"""Weighted sums of models and caches."""
