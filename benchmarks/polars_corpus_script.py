"""Times polars-corpus on tokens that are in memory: polars_corpus_script.py TOKENS PATTERN."""

import json
import re
import sys
import time

import polars as pl
import polars_corpus  # type: ignore[import-not-found]

if __name__ == "__main__":
    pattern = re.sub(r'"[^"]*"', r"[token=\g<0>]", sys.argv[2])
    tokens = pl.read_parquet(sys.argv[1])
    started = time.perf_counter()
    found = polars_corpus.search_cqp(tokens, pattern, "sentence")
    print(json.dumps({"seconds": time.perf_counter() - started, "matches": len(found.matches)}))
