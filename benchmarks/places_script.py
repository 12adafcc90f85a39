"""Builds all that searches need, by searching: places_script.py WAREHOUSE CORPUS."""

import json
import sys
import time

import lmsql

warehouse, corpus = sys.argv[1:]
db = lmsql.connect(warehouse)


def stored() -> int:
    return sum(path.stat().st_size for path in db.path.glob("data/*/*"))


before, started = stored(), time.perf_counter()
db.concordance(corpus, "cottage")
db.collocates(corpus, "cottage")
print(json.dumps({"seconds": time.perf_counter() - started, "bytes": stored() - before}))
