"""Merges the small files that appends leave, since every command pays for each file of a table."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from lmsql.engine.session import Session
from lmsql.storage.entries import Corpus, DataFile
from lmsql.storage.folders import Folder

# Neighbouring files are merged up to this size, once that would rid a table of this many.
MERGED_BYTES = 1_000_000
SPARE_FILES = 8

_PLAIN_TABLES = ("documents", "metadata", "records", "sentences", "tokens", "layers", "conllu")

Runs = list[list[DataFile]]


def merged(session: Session, corpus: Corpus, folder: Folder) -> Corpus:
    """The same rows in the same order, in fewer files if that is due."""
    tables = corpus.tables
    plan = {name: _runs(tables.get(name, [])) for name in _PLAIN_TABLES}
    # `lemmas` has a file for each of the vocabulary's first files, and must go on doing so.
    lemmas, vocabulary = tables.get("lemmas", []), tables["vocabulary"]
    with_lemmas, each_lemma_file = _runs(vocabulary[: len(lemmas)]), iter(lemmas)
    plan["vocabulary"] = with_lemmas + _runs(vocabulary[len(lemmas) :])
    plan["lemmas"] = [[next(each_lemma_file) for _ in run] for run in with_lemmas]

    if all(sum(map(len, runs)) - len(runs) < SPARE_FILES for runs in plan.values()):
        return corpus
    # A new checksum must not cover up damage.
    read = (file for runs in plan.values() for run in runs if len(run) > 1 for file in run)
    if any(map(session.store.fault_in, read)):
        return corpus
    plan["metadata"] = [alike for run in plan["metadata"] for alike in _by_columns(session, run)]
    fewer = {
        name: [_joined(session, run, folder, name) for run in runs]
        for name, runs in plan.items()
        if runs
    }
    return replace(corpus, tables={**tables, **fewer})


def _runs(files: Sequence[DataFile]) -> Runs:
    runs: Runs = []
    size = 0
    for file in files:
        if not runs or size + file.size > MERGED_BYTES:
            runs.append([])
            size = 0
        runs[-1].append(file)
        size += file.size
    return runs


def _by_columns(session: Session, run: list[DataFile]) -> Runs:
    """Files that differ in their columns stay apart, since it is DuckDB that reconciles those."""
    import polars as pl

    def columns(file: DataFile) -> object:
        with (session.store.root / file.path).open("rb") as opened:
            return list(pl.read_parquet_schema(opened).items())

    # A file that stands alone has not been verified, so it is not read.
    return [list(alike) for _, alike in groupby(run, columns)] if len(run) > 1 else [run]


def _joined(session: Session, run: list[DataFile], folder: Folder, table: str) -> DataFile:
    import polars as pl

    if len(run) == 1:
        return run[0]
    paths = [session.store.root / file.path for file in run]
    scans = [pl.scan_parquet(path, glob=False, hive_partitioning=False) for path in paths]
    return folder.for_an_attempt().write(pl.concat(scans, how="vertical_relaxed"), table, 0)
