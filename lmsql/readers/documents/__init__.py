"""Decoded text as documents, with their chapters and metadata."""
