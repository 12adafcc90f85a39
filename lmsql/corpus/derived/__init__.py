"""Tables that are worked out from a corpus's own, so that questions are answered at once."""
