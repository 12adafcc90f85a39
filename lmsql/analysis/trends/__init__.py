"""Rates through a text, or over time."""
