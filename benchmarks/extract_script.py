"""One `Series.str.extract_all` over a volume's books: extract_script.py VOLUME."""

import json
import sys
import time

import polars as pl

from lmsql.tokenize.patterns import patterns
from lmsql.tokenize.tokenizer import RULES

TOKEN = patterns("en", RULES).token


def main(volume: str) -> None:
    books = pl.read_ndjson(volume)["text"]
    started = time.perf_counter()
    tokens = books.str.extract_all(TOKEN)
    seconds = time.perf_counter() - started
    print(json.dumps({"tokens": tokens.list.len().sum(), "seconds": seconds}))


if __name__ == "__main__":
    main(sys.argv[1])
