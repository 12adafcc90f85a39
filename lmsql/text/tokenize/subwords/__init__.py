"""Tokens that are pieces of words, from Hugging Face's `tokenizers`."""
