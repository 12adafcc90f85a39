"""The mean time of a call in one process: search_script.py WAREHOUSE CORPUS CALL TIMES.

Each call has a new word with about 200 uses, or a new pair of words with about 500. A CALL that
is not listed here is a pattern, whose concordance is asked for.
"""

import json
import sys
import time
from collections.abc import Callable
from functools import partial

import polars as pl

import lmsql

warehouse, corpus, call, times = sys.argv[1:]
db = lmsql.connect(warehouse)
CALLS: dict[str, Callable[[str], pl.DataFrame]] = {
    "count": lambda word: db.count(corpus, word),
    "concordance": lambda word: db.concordance(corpus, word),
    "collocates": lambda word: db.collocates(corpus, word),
    "trends": lambda word: db.trends(corpus, word, by="author"),
    "pattern": lambda word: db.count(corpus, f'"a|the" []{{0,2}} "{word}" []', cql=True),
    "sorted": lambda word: db.concordance(corpus, f"the {word}", sort="right"),
}

if call in CALLS:
    after, uses = ("the", 500) if call == "sorted" else (None, 200)
    counts = db.ngrams(corpus, after=after, top=0, min_count=uses).sort("count", "ngram")
    words = counts["ngram"].str.extract(r"^(?:the )?([a-z]+)$").drop_nulls().to_list()
    calls = [partial(CALLS[call], word) for word in words[: int(times) + 1]]
else:
    calls = [partial(db.concordance, corpus, call, cql=True)] * (int(times) + 1)
if int(times) > 1:  # A single call takes seconds, and needs no warming up.
    calls[-1]()
started = time.perf_counter()
for each in calls[:-1]:
    assert each().height
print(json.dumps({"seconds": (time.perf_counter() - started) / int(times)}))
