"""One job on ./warehouse, and its processor time: growth_script.py JOB COUNT LINES."""

import json
import sys
import time
from pathlib import Path

import polars as pl

import lmsql


def corpora(db: lmsql.Warehouse, count: int, lines: list[str]) -> None:
    for number in range(count):
        db.add(f"c{number}", _ten_lines(number, lines))


def tokens(db: lmsql.Warehouse, count: int, lines: list[str]) -> None:
    db.sql("select count(distinct lemma) from tokens")


def unigrams(db: lmsql.Warehouse, count: int, lines: list[str]) -> None:
    for _ in range(20):
        db.sql("from unigrams where corpus = 'c1'")


def append(db: lmsql.Warehouse, count: int, lines: list[str]) -> None:
    for number in range(count):
        db.add("diary", _ten_lines(number, lines), append=number > 0)


def compare(db: lmsql.Warehouse, count: int, lines: list[str]) -> None:
    rows = pl.DataFrame({"text": lines[:600], "label": [row % count for row in range(600)]})
    db.compare(rows, group_by="label")


def _ten_lines(number: int, lines: list[str]) -> pl.DataFrame:
    return pl.DataFrame({"text": lines[10 * number : 10 * number + 10]})


def main(name: str, count: str, text: str) -> None:
    job = {each.__name__: each for each in (corpora, tokens, unigrams, append, compare)}[name]
    lines = Path(text).read_text(encoding="utf-8").splitlines()
    # Imports and dictionaries would hide the growth, so a small job loads them first.
    small = lmsql.connect(f"before-{name}")
    small.add("c1" if job is not corpora else "other", _ten_lines(1, lines))
    job(small, 2, lines)
    started = time.process_time()
    job(lmsql.connect("warehouse"), int(count), lines)
    print(json.dumps({"seconds": time.process_time() - started}))


if __name__ == "__main__":
    main(*sys.argv[1:])
