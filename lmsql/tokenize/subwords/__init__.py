"""Subword tokenizers, learned from a text or taken from Hugging Face."""
