"""Scoring records as they pass, and keeping those that a model likes."""
