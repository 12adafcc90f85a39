"""Runs relations on an in-memory DuckDB."""

import itertools
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import duckdb

from lmsql.core.errors import option
from lmsql.core.limits import Limits
from lmsql.core.parameters import DataFrame
from lmsql.core.progress import progress
from lmsql.core.threads import in_order, interruptibly, preload
from lmsql.engine import databases
from lmsql.engine.base import Engine, Item, Outcome, Row, ShardWork
from lmsql.engine.failures import from_stream, reworded
from lmsql.engine.relations import Files, Relation, Source, Staged, relation
from lmsql.engine.render import literal, statement
from lmsql.storage.entries import DataFile
from lmsql.storage.folders import Folder

# Version 2 packs integers by their differences, which leaves a compressor little to find.
_INTEGERS = "format parquet, parquet_version v2, compression uncompressed, dictionary_size_limit 0"
_MEMORY_PER_WORKER = 200_000_000
# How many outcomes a worker may hold back while an earlier, slower one is awaited.
_AHEAD = 4
_STAGED = "staged_"


def _frame_of(cursor: duckdb.DuckDBPyConnection, sql: str) -> DataFrame:
    """DuckDB's own `pl()` imports PyArrow and NumPy, which is a fifth of a short command."""
    import polars as pl

    try:
        return pl.DataFrame(cursor.sql(sql))
    except pl.exceptions.ComputeError as error:
        raise from_stream(str(error)) from error


class DuckEngine(Engine):
    keeps_row_order = True
    task_bytes = None

    def __init__(
        self,
        limits: Limits,
        scratch: Callable[[], Folder],
        log: list[str],
        *,
        stands_alone: bool = False,
    ) -> None:
        self._limits = limits
        self._scratch = scratch
        self._log = log
        self._stands_alone = stands_alone
        # The relation that gave each staged table or written file, in the order that they ran.
        self.origins: dict[Staged | Path, Relation] = {}
        self._local = threading.local()
        self._table_numbers = itertools.count(1)
        self.workers = max(1, min(limits.threads, limits.memory // _MEMORY_PER_WORKER))
        # Whatever changes the database's settings clears this, unless it restores them.
        self.is_reusable = True
        self._database = databases.take(limits, scratch().path)
        self.connection = self._database.cursor()
        self.connection.execute("set enable_progress_bar = false")
        preload("polars")

    def close(self) -> None:
        self.connection.close()
        if self.is_reusable:
            databases.give_back(self._limits, self._database)
        else:
            self._database.close()

    @contextmanager
    def standing_alone(self) -> Iterator[None]:
        """Relations that are built meanwhile read only stored files, so their SQL runs anywhere."""
        earlier, self._stands_alone = self._stands_alone, True
        try:
            yield
        finally:
            self._stands_alone = earlier

    @property
    def takes_local_rows(self) -> bool:
        return not self._stands_alone

    def pieces(self, shards: int) -> int:
        return 1 if self._stands_alone else shards

    def reused(self, rows: Relation) -> Source:
        return rows if self._stands_alone else self.stage(rows)

    def rows(self, relation: Relation) -> list[Row]:
        with self._running(statement(relation)) as (cursor, sql):
            found = cursor.execute(sql).fetchall()
            names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in found]

    def frame(self, relation: Relation) -> DataFrame:
        with self._running(statement(relation)) as (cursor, sql):
            run = partial(interruptibly, partial(_frame_of, cursor, sql), cursor.interrupt)
            # Another command's staged table may have the same name.
            return run() if _STAGED in sql else databases.cached(sql, run)

    def write_text(self, relation: Relation, path: Path) -> None:
        """For rows of repeated strings, which the encoding for integers would leave large."""
        self._copy(relation, path, "format parquet, compression zstd")

    def store(self, relation: Relation, folder: Folder, table: str, shard: int) -> list[DataFile]:
        path = folder.file(table, shard)
        self._copy(relation, path, _INTEGERS)
        return [folder.seal(path, shard)]

    def store_shards(
        self, relation: Relation, folder: Folder, table: str, count: int
    ) -> list[DataFile]:
        shards = self.every_shard(relation, count).items()
        return [file for shard, rows in shards for file in self.store(rows, folder, table, shard)]

    def write_ngrams(
        self, folder: Folder, shards: int, work: ShardWork, description: str
    ) -> dict[str, list[DataFile]]:
        count = self.pieces(shards)

        def written(shard: int) -> dict[str, list[DataFile]]:
            tables = {}

            def write(rows: Relation, table: str) -> Files:
                tables[table] = self.store(rows, folder, table, shard)
                return Files([folder.file(table, shard)])

            work(shard if count > 1 else None, write)
            return tables

        done = self.each(written, range(count), description)
        return {table: [file for each in done for file in each[table]] for table in done[0]}

    def distribute(
        self, work: Callable[[Item], Outcome], items: Sequence[Item], description: str
    ) -> list[Outcome]:
        return [work(item) for item in items]

    def stage(self, relation: Relation) -> Staged:
        table = self.new_table(relation)
        self._execute(f"create table {table} as\n{statement(relation)}")
        return table

    def new_table(self, relation: Relation) -> Staged:
        """A name for the table that is to hold a relation's rows."""
        table = Staged(f"{_STAGED}{relation.name}_{next(self._table_numbers)}")
        self.origins[table] = relation
        return table

    def scatter(self, pieces: Sequence[Relation], description: str) -> dict[int, Files]:
        """Partition the rows of all the queries by their column `shard`, omitting empty shards."""
        folder = self._scratch().path
        parts = [folder / str(number) for number in range(len(pieces))]
        self._copy_each(pieces, parts, f"{_INTEGERS}, partition_by (shard)", description)
        shards: dict[int, list[Path]] = {}
        for path in sorted(folder.glob("*/shard=*/*.parquet")):
            shards.setdefault(int(path.parent.name.partition("=")[2]), []).append(path)
        return {shard: Files(paths) for shard, paths in sorted(shards.items())}

    def every_shard(self, rows: Relation, count: int) -> dict[int, Relation]:
        """As `scatter`, with the empty shards too."""
        filled = self.scatter([rows], "Sharding")
        nothing = relation("engine/no_rows", rows=relation("engine/unsharded", rows=rows))
        return {
            shard: relation("engine/stored", files=filled[shard]) if shard in filled else nothing
            for shard in range(count)
        }

    def gather(self, pieces: Sequence[Relation], description: str) -> Files:
        folder = self._scratch()
        paths = [folder.file("piece", number) for number in range(len(pieces))]
        with self._without_reading_ahead():
            self._copy_each(pieces, paths, _INTEGERS, description)
        return Files(paths)

    def each(
        self, work: Callable[[Item], Outcome], items: Sequence[Item], description: str
    ) -> list[Outcome]:
        """Work on items in parallel, a thread each: small hash tables are faster than shared."""
        return list(self.in_turn(work, items, description))

    def in_turn(
        self, work: Callable[[Item], Outcome], items: Sequence[Item], description: str
    ) -> Generator[Outcome, None, None]:
        """As `each`, but yields every outcome as soon as those before it are done."""
        if len(items) == 1 or hasattr(self._local, "cursor"):
            yield from map(work, items)
            return
        cursors: list[duckdb.DuckDBPyConnection] = []

        def connect() -> None:
            self._local.cursor = self.connection.cursor()
            cursors.append(self._local.cursor)

        def run(number: int) -> Outcome:
            # The items differ only in their files, so only the first one's SQL is logged.
            self._local.unlogged = number > 0
            outcome = work(items[number])
            advance(1)
            return outcome

        # The files of sql/ are written in the order that they should join, and the optimiser's
        # own choice, from its guesses at their sizes, takes half as long again. Nor can a filter
        # pushed into a scan skip anything, since a shard's rows are in no order.
        was_reusable, self.is_reusable = self.is_reusable, False
        self.connection.execute(
            "set threads = 1; set disabled_optimizers = 'join_order,join_filter_pushdown'"
        )
        pool = ThreadPoolExecutor(self.workers, initializer=connect)
        try:
            with progress(description, len(items)) as advance:
                running = (pool.submit(run, number) for number in range(len(items)))
                yield from in_order(running, _AHEAD * self.workers)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for cursor in cursors:
                cursor.interrupt()
            pool.shutdown()
            for cursor in cursors:
                cursor.close()
            self.connection.execute(f"set threads = {self._limits.threads}")
            self.connection.execute("reset disabled_optimizers")
            self.is_reusable = was_reusable

    @contextmanager
    def _without_reading_ahead(self) -> Iterator[None]:
        """Threads that read ahead only contend with queries that read much and write little."""
        if hasattr(self._local, "cursor"):  # A worker must leave the shared connection alone.
            yield
            return
        self.connection.execute("set async_threads = 0")
        try:
            yield
        finally:
            self.connection.execute("reset async_threads")

    def _copy_each(
        self, pieces: Sequence[Relation], paths: Sequence[Path], options: str, description: str
    ) -> None:
        pairs = list(zip(pieces, paths, strict=True))
        self.each(lambda pair: self._copy(*pair, options), pairs, description)

    def _copy(self, relation: Relation, path: Path, options: str) -> None:
        self._execute(f"copy (\n{statement(relation)}\n) to {literal(str(path))} ({options})")
        if self._is_logged:
            self.origins[path] = relation

    def _execute(self, command: str) -> None:
        with self._running(command) as (cursor, sql):
            cursor.execute(sql).fetchall()

    @property
    def _is_logged(self) -> bool:
        return not getattr(self._local, "unlogged", False)

    @contextmanager
    def _running(self, sql: str) -> Iterator[tuple[duckdb.DuckDBPyConnection, str]]:
        if self._is_logged:
            self._log.append(sql)
        with reworded(f"{option('show_sql')} prints the query."):
            yield getattr(self._local, "cursor", self.connection), sql
