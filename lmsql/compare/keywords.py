"""The `keywords` command."""

RANKING = "g2 desc, word"
