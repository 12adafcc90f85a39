"""Times 40 small calls on a novel: all after one word, or each after a word of its own."""

import json
import sys
import time

import lmsql

book, call, kind = sys.argv[1:]
db = lmsql.connect()
db.add("book", book)
db.train("model", "book")
words = db.ngrams("book", top=40)["ngram"].to_list()
started, total = time.perf_counter(), 0
for word in words if kind == "new" else ["the"] * len(words):
    if call == "ngrams":
        total += int(db.ngrams("book", 2, after=word, top=5)["count"].sum())
    else:
        total += int(db.predict("model", after=f"of {word}", top=5)["count"].sum())
print(json.dumps({"seconds": time.perf_counter() - started, "count": total}))
