"""Runs relations on Spark."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from logging.handlers import BufferingHandler
from pathlib import Path

import polars as pl
from pyspark.sql import DataFrame, SparkSession

from lmsql.core.errors import LmsqlError, require
from lmsql.core.notices import guessed, is_warning, logger, message_of, notice, warn
from lmsql.core.progress import progress
from lmsql.core.threads import interrupt_reads
from lmsql.engine.base import Cluster, Engine, Item, Outcome, Row, ShardWork
from lmsql.engine.relations import Files, Relation, Source, relation, stacked
from lmsql.engine.render import statement
from lmsql.engine.spark.failures import for_the_driver, reworded
from lmsql.engine.spark.starting import require_ready, started
from lmsql.engine.spark.translating import Tables, planned
from lmsql.storage.entries import DataFile
from lmsql.storage.folders import Folder, new_id
from lmsql.storage.store import Store

# Settings that the results depend on, which the user cannot override.
_FIXED = {
    "spark.sql.ansi.enabled": "true",
    "spark.sql.caseSensitive": "false",
    # Otherwise ${…} in a user's word would be read as a variable.
    "spark.sql.variable.substitute": "false",
    "spark.sql.parser.escapedStringLiterals": "false",
    "spark.sql.files.ignoreCorruptFiles": "false",
    "spark.sql.files.ignoreMissingFiles": "false",
    "spark.sql.files.maxRecordsPerFile": "0",
}
# Defaults, which the user's own configuration overrides.
_PREFERRED = {
    "spark.sql.adaptive.forceOptimizeSkewedJoin": "true",
    # Packed ids grow several times over in memory, and a broadcast passes through the driver.
    "spark.sql.sources.fileCompressionFactor": "8",
    "spark.sql.files.maxPartitionBytes": "32m",
}
# It reads a few sums many times, which costs Spark seconds a time. DuckDB runs it on the driver
# while its input is below this size.
_LIGHT = "models/smoothing/fitting/jelinek_mercer_step"
LIGHT_BYTES = 32_000_000
_MOST_NOTICES = 1000
# A task's notices and warnings, each with the function that gives it.
Notices = list[tuple[Callable[[str], None], str]]


class SparkEngine(Engine):
    keeps_row_order = False
    task_bytes = 8_000_000

    def __init__(
        self, cluster: Cluster, threads: int, store: Store, local: Callable[[], Engine]
    ) -> None:
        interrupt_reads()
        given = cluster.session or started(cluster.master, threads)
        require(
            hasattr(given, "_jsc"), "lmsql needs a classic SparkSession, not one of Spark Connect."
        )
        self._local, self._root = local, store.root
        self._context, self._tag = given.sparkContext, new_id()
        try:
            with self._running("Starting"):
                self._spark = _own_session(given)
                require_ready(self._context, store.scratch().path, store.root, self._tag)
        except BaseException:
            self.close()
            raise
        self._tables = Tables(self._spark, store.scratch)

    def close(self) -> None:
        with suppress(Exception):
            self._context.cancelJobsWithTag(self._tag)
            self._context.removeJobTag(self._tag)

    def pieces(self, shards: int) -> int:
        return 1

    def rows(self, relation: Relation) -> list[Row]:
        if light := self._light(relation):
            return self._local().rows(light)
        with self._running(relation.name):
            return [row.asDict() for row in self._planned(relation).collect()]

    def frame(self, relation: Relation) -> pl.DataFrame:
        with self._running(relation.name):
            return pl.DataFrame(self._planned(relation).toArrow())

    def stage(self, relation: Relation) -> Files:
        with self._running(relation.name):
            return self._tables.written(self._planned(relation))

    def gather(self, pieces: Sequence[Relation], description: str) -> Files:
        return self.stage(stacked("pieces", pieces))

    def store(self, relation: Relation, folder: Folder, table: str, shard: int) -> list[DataFile]:
        return self._kept([(path, shard) for path in self.stage(relation).paths], folder, table)

    def store_shards(
        self, relation: Relation, folder: Folder, table: str, count: int
    ) -> list[DataFile]:
        with self._running(table):
            shards = self._tables.written_by_shard(self._planned(relation), count)
        files = [(path, shard) for shard, paths in enumerate(shards) for path in paths]
        return self._kept(files, folder, table)

    def write_ngrams(
        self, folder: Folder, shards: int, work: ShardWork, description: str
    ) -> dict[str, list[DataFile]]:
        tables = {}

        def write(rows: Relation, table: str) -> Files:
            marked = relation("corpus/counts/with_shard", rows=rows, shards=shards)
            tables[table] = self.store_shards(marked, folder, table, shards)
            return Files([self._root / file.path for file in tables[table]])

        work(None, write)
        return tables

    def distribute(
        self, work: Callable[[Item], Outcome], items: Sequence[Item], description: str
    ) -> list[Outcome]:
        return self._distributed(work, items, len(items), description)

    def _distributed(
        self, work: Callable[[Item], Outcome], items: Sequence[Item], tasks: int, description: str
    ) -> list[Outcome]:
        """The outcomes in order. The tasks' notices and warnings are given here, once."""
        if not items:
            return []
        with self._running(description):
            done = (
                self._context.parallelize(items, tasks).map(partial(_with_notices, work)).collect()
            )
        for give, message in dict.fromkeys(each for _, notices in done for each in notices):
            give(message)
        return [outcome for outcome, _ in done]

    def _kept(self, files: list[tuple[Path, int]], folder: Folder, table: str) -> list[DataFile]:
        """The driver only renames. The executors read the files for their checksums."""
        moved = [
            (path.replace(folder.file(table, number)), shard)
            for number, (path, shard) in enumerate(files)
        ]
        tasks = min(len(moved), self._context.defaultParallelism)
        return self._distributed(partial(_sealed, folder.portable()), moved, tasks, "Checksums")

    def _planned(self, relation: Relation) -> DataFrame:
        return planned(statement(relation, self._in_place_of), self._spark, self._tables)

    def _in_place_of(self, source: Source) -> Source:
        if isinstance(source, Files):
            return self._tables.view(source)
        if isinstance(source, Relation) and (light := self._light(source)):
            return self._tables.view(self._local().gather([light], source.name))
        return source

    def _light(self, relation: Relation) -> Relation | None:
        """The relation with its inputs computed, if DuckDB should run it on the driver."""
        if relation.template != _LIGHT:
            return None
        inputs = {
            key: self.stage(each) if isinstance(each, Relation) else each
            for key, each in relation.arguments.items()
        }
        paths = [path for each in inputs.values() if isinstance(each, Files) for path in each.paths]
        is_small = sum(map(os.path.getsize, paths)) < LIGHT_BYTES
        return replace(relation, arguments=inputs) if is_small else None

    @contextmanager
    def _running(self, description: str) -> Iterator[None]:
        with reworded(), progress(f"Spark: {description}"):
            self._context.addJobTag(self._tag)
            yield


def _own_session(given: SparkSession) -> SparkSession:
    """A new Spark session with the caller's settings, so that lmsql changes none of theirs."""
    spark, theirs = given.newSession(), given.conf.getAll
    for key, value in {**_PREFERRED, **theirs, **_FIXED}.items():
        if key.startswith("spark.sql.") and spark.conf.isModifiable(key):
            spark.conf.set(key, value)
    return spark


def _sealed(folder: Folder, file: tuple[Path, int]) -> DataFile:
    return folder.seal(*file)


def _with_notices(work: Callable[[Item], Outcome], item: Item) -> tuple[Outcome, Notices]:
    listener = BufferingHandler(_MOST_NOTICES)
    logger.setLevel(logging.INFO)
    logger.addHandler(listener)
    try:
        outcome = work(item)
    except LmsqlError as error:
        raise for_the_driver(error) from None
    finally:
        logger.removeHandler(listener)
    return outcome, [(_given_by(each), message_of(each)) for each in listener.buffer]


def _given_by(record: logging.LogRecord) -> Callable[[str], None]:
    return warn if is_warning(record) else guessed if record.levelno > logging.INFO else notice
