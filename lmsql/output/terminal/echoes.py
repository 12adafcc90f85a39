"""Echoes for a terminal: both passages side by side, under their titles."""

import polars as pl

# Of a longer passage, its opening and its end are shown.
_MOST_CHARACTERS = 600


def side_by_side(echoes: pl.DataFrame) -> pl.DataFrame:
    def passage(side: str) -> pl.Expr:
        text, half = pl.col(f"{side}text").str.replace_all(r"\s+", " "), _MOST_CHARACTERS // 2
        shortened = text.str.head(half) + " […] " + text.str.tail(half)
        title = pl.coalesce(f"{side}title", pl.format("document {}", f"{side}document"))
        shown = pl.when(text.str.len_chars() > _MOST_CHARACTERS).then(shortened).otherwise(text)
        return pl.format("{}:\n{}\n", title, shown).alias(f"{side}text")

    return echoes.select("^label$", "score", "words", passage(""), passage("against_"))
