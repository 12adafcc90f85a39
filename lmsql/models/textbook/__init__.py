"""`--textbook`: a model's answers as short queries in words, from the text that it counted."""
