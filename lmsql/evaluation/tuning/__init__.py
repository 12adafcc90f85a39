"""Comparing many models of one text on dev text."""
