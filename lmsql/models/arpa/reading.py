"""From an ARPA file to a model's tables."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import polars as pl

from lmsql.core.progress import progress
from lmsql.corpus.shift import shards_for
from lmsql.engine.relations import Files, Relation, Source, relation
from lmsql.engine.session import Session
from lmsql.models.arpa.entries import entries
from lmsql.models.arpa.layout import Layout
from lmsql.models.arpa.words import Words
from lmsql.storage.entries import DataFile
from lmsql.storage.folders import Folder


def parse(session: Session, layout: Layout) -> tuple[Words, list[Files]]:
    """The file's words, and each order's lines as ids in scratch files."""
    scratch = session.store.scratch()
    paths: dict[int, list[Path]] = {}

    def keep(n: int, rows: pl.DataFrame) -> None:
        path = scratch.file(f"entries_{n}", len(paths.setdefault(n, [])))
        words.numbered(n, rows).write_parquet(path, compression="lz4", statistics=False)
        paths[n].append(path)

    for n, blocks in groupby(_parsed(layout), itemgetter(0)):
        if n == 1:
            unigrams = pl.concat(rows for _, rows in blocks)
            words = Words.of(layout, unigrams)
            keep(1, unigrams)
        else:
            for _, rows in blocks:
                keep(n, rows)
    orders = range(1, len(layout.counts) + 1)
    no_lines = pl.DataFrame(schema={"line": pl.UInt32, "text": pl.String})
    for n in orders:
        if n not in paths:
            keep(n, entries(layout, n, no_lines))
    return words, [Files(paths[n]) for n in orders]


def _parsed(layout: Layout) -> Iterator[tuple[int, pl.DataFrame]]:
    with progress(f"Reading {layout.path.name}") as advance:
        for n, lines in layout.sections():
            yield n, entries(layout, n, lines)
            advance(lines.height)


def write_vocabulary(session: Session, words: pl.DataFrame, folder: Folder) -> list[DataFile]:
    path = session.store.scratch().file("vocabulary")
    words.write_parquet(path)
    return session.write(relation("common/stored", files=Files([path])), folder, "vocabulary")


def write_estimates(
    session: Session, layout: Layout, orders: list[Files], folder: Folder
) -> dict[str, list[DataFile]]:
    unigrams = relation("arpa/unigram_estimates", entries=orders[0])
    tables = {"estimates_1": session.write(unigrams, folder, "estimates_1")}
    for n in range(2, len(orders) + 1):
        tables[f"estimates_{n}"] = _write_order(session, layout, orders, n, folder)
    return tables


def _write_order(
    session: Session, layout: Layout, orders: list[Files], n: int, folder: Folder
) -> list[DataFile]:
    count = shards_for(max(layout.counts))
    followers = _dealt(session, relation("common/stored", files=orders[n - 1]), count)
    weights = _dealt(session, relation("arpa/read_weights", entries=orders[n - 2], n=n), count)

    def write(shard: int) -> list[DataFile]:
        repeats = relation("arpa/first_repeat", entries=followers[shard], n=n)
        for repeat in session.engine.rows(repeats):
            raise layout.fault(repeat["line"], f"it repeats the {n}-gram of line {repeat['first']}")
        rows = relation("arpa/estimates", entries=followers[shard], weights=weights[shard], n=n)
        return session.write(rows, folder, f"estimates_{n}", shard)

    shards = session.duckdb.each(write, range(count), f"Storing {n}-grams")
    return [file for files in shards for file in files]


def _dealt(session: Session, rows: Relation, count: int) -> Mapping[int, Source]:
    """Every shard's rows, empty shards too."""
    if count == 1:
        return {0: rows}
    return session.duckdb.every_shard(relation("counts/with_shard", rows=rows, shards=count), count)
