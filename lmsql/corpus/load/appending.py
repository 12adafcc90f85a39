"""Appending to a stored corpus, and merging the small files that appends leave."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import polars as pl

from lmsql.core.errors import DamageError, LmsqlError
from lmsql.core.notices import notice, warn
from lmsql.corpus.texts import Text
from lmsql.engine.relations import relation
from lmsql.engine.session import Session
from lmsql.storage.entries import Corpus, DataFile
from lmsql.storage.folders import Folder
from lmsql.storage.manifest import Manifest

# Neighbouring files are merged up to this size, once that would rid a table of this many.
MERGED_BYTES = 1_000_000
SPARE_FILES = 8

_PLAIN_TABLES = (
    "documents",
    "metadata",
    "records",
    "sentences",
    "tokens",
    "vocabulary",
    "layers",
    "conllu",
    "spoken",
)

Runs = list[list[DataFile]]


def last_row(session: Session, corpus: Corpus) -> int:
    """The number from which appended rows without an id are numbered on."""
    query = relation(
        "corpus/last_row_number", documents=Text.of(session, corpus).table("documents")
    )
    return int(session.duckdb.row(query)["number"])


def commit_append(session: Session, earlier: Corpus, start: Corpus, longer: Corpus) -> None:
    """`start` is `earlier` with its files merged, and `longer` has the new text too."""
    session.commit(lambda manifest: _appended(manifest, earlier, longer))
    if "metadata" in longer.tables:
        _mention_widened(session, start, longer)
    if earlier.parts:
        notice(f"The new text is in no part of '{longer.name}'. Split it again to include it.")


def _appended(manifest: Manifest, earlier: Corpus, longer: Corpus) -> Manifest:
    """Parts, layers, derived tables and saved scores that were added meanwhile stay."""
    current = manifest.require_unchanged(earlier)
    if current.sizes != earlier.sizes:
        raise LmsqlError(f"Another command appended to '{earlier.name}' meanwhile. Run this again.")
    grown = {
        name: files for name, files in longer.tables.items() if files != earlier.tables.get(name)
    }
    if "layers" in grown:
        if current.tables.get("layers") != earlier.tables.get("layers"):
            raise LmsqlError(f"'{earlier.name}' was annotated meanwhile. Run this again.")
        current = replace(current, layers=longer.layers)
    current = replace(current, option_files=longer.option_files)
    return manifest.with_entry(
        replace(current, sizes=longer.sizes, tables={**current.tables, **grown}), replace=True
    )


def _mention_widened(session: Session, earlier: Corpus, longer: Corpus) -> None:
    def types(corpus: Corpus) -> pl.Schema:
        documents = Text.of(session, corpus).documents()
        return session.duckdb.frame(relation("engine/no_rows", rows=documents)).schema

    try:
        before, after = types(earlier), types(longer)
    except DamageError as error:  # The append is stored, so a failure would invite a second one.
        warn(f"The new text is stored, but {error.message}")
        return
    for column, kind in before.items():
        if (kind.is_numeric() or kind.is_temporal()) and after[column].to_python() is str:
            what = "number" if kind.is_numeric() else "date"
            warn(f"'{column}' is now text, since a new value is no {what}. Compare it by try_cast.")


def merged(session: Session, corpus: Corpus, folder: Folder) -> Corpus:
    """The same rows, in order, in fewer files if that is due. Each file slows a command."""
    tables = corpus.tables
    plan = {name: _runs(tables.get(name, [])) for name in _PLAIN_TABLES}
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

    def columns(file: DataFile) -> object:
        with (session.store.root / file.path).open("rb") as opened:
            return list(pl.read_parquet_schema(opened).items())

    # A file that stands alone has not been verified, so it is not read.
    return [list(alike) for _, alike in groupby(run, columns)] if len(run) > 1 else [run]


def _joined(session: Session, run: list[DataFile], folder: Folder, table: str) -> DataFile:
    if len(run) == 1:
        return run[0]
    paths = [session.store.root / file.path for file in run]
    scans = [pl.scan_parquet(path, glob=False, hive_partitioning=False) for path in paths]
    return folder.for_an_attempt().write(pl.concat(scans, how="vertical_relaxed"), table, 0)
