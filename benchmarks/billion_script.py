"""Writes copies of a tokenized text until there are a billion tokens.

Each copy gives all but the commonest words new names, so that the n-grams keep growing.
"""

import math
import sys
from pathlib import Path

import polars as pl

TOKENS, COMMON_WORDS, STEP = 1_000_000_000, 5000, 2_000_000

source, target = map(Path, sys.argv[1:])
text = source.read_text(encoding="utf-8").replace("\n", " \n ").removesuffix(" ")
tokens = pl.Series([text]).str.split(" ").explode().cast(pl.Categorical)
counts = (
    tokens.rename("word")
    .value_counts()
    .sort("count", pl.col("word").cast(pl.String), descending=True)
)
spelt, is_rare = tokens.cast(pl.String), ~tokens.is_in(counts["word"][:COMMON_WORDS].implode())
gaps = pl.select(
    pl.when((spelt == "\n") | (spelt.shift(-1) == "\n")).then(pl.lit("")).otherwise(pl.lit(" "))
).to_series()
with target.open("w", encoding="utf-8", newline="\n") as file:
    for copy in range(math.ceil(TOKENS / int((spelt != "\n").sum()))):
        for start in range(0, len(spelt), STEP):
            rows = slice(start, start + STEP)
            suffix = (
                pl.when(is_rare[rows] & (copy > 0)).then(pl.lit(f"_{copy}")).otherwise(pl.lit(""))
            )
            file.write(pl.select(pl.concat_str(spelt[rows], suffix, gaps[rows]).str.join()).item())
