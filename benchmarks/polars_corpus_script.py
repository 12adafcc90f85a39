"""How many matches polars-corpus finds: polars_corpus_script.py TOKENS.parquet PATTERN."""

import json
import re
import sys

import polars as pl
import polars_corpus  # type: ignore[import-not-found]

if __name__ == "__main__":
    pattern = re.sub(r'"[^"]*"', r"[token=\g<0>]", sys.argv[2])
    found = polars_corpus.search_cqp(pl.read_parquet(sys.argv[1]), pattern, "sentence")
    print(json.dumps({"matches": len(found.matches)}))
