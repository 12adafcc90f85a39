"""Builds tokengrams's suffix array: tokengrams_script.py TOKENS.parquet."""

import json
import sys
import time
from pathlib import Path

import polars as pl
from tokengrams import MemmapIndex  # type: ignore[import-not-found]

tokens = pl.read_parquet(sys.argv[1])["token"].cast(pl.Categorical).to_physical()
tokens.to_numpy().astype("u4").tofile("tokens.bin")
started = time.perf_counter()
MemmapIndex.build("tokens.bin", "tokens.idx", vocab=2**20)
seconds = time.perf_counter() - started
size = Path("tokens.idx").stat().st_size
print(json.dumps({"seconds": seconds, "bytes": size}))
