"""Predictions that were made elsewhere, set against the truth."""
