"""What a command may ask of either engine, and how the user chooses one."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from lmsql.core.choices import EngineName, choose
from lmsql.core.errors import option, require
from lmsql.core.parameters import DataFrame
from lmsql.engine.relations import Files, Relation, Source
from lmsql.storage.entries import DataFile
from lmsql.storage.folders import Folder

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Row = dict[str, Any]
# Stores rows as a table, or as one shard of it, and returns them as stored.
WriteShard = Callable[[Relation, str], Files]
# Writes one shard of some tables, or for None all their shards at once.
ShardWork = Callable[[int | None, WriteShard], None]


class Engine(ABC):
    """Commands say what work there is, and the engine decides how to divide it."""

    # Whether a scan gives its rows in their stored order, which a window can then stream.
    keeps_row_order: bool
    # How much of a file one task reads. None if a single process reads it all.
    task_bytes: int | None

    @property
    def takes_local_rows(self) -> bool:
        """Whether a query may read rows that this process has worked out, as from an index."""
        return False

    @abstractmethod
    def pieces(self, shards: int) -> int:
        """How many queries to make of work on that many shards: one each, or one for all."""

    def reused(self, rows: Relation) -> Source:
        """A relation that several queries read."""
        return self.stage(rows)

    def combined(self, pieces: Sequence[Relation], description: str) -> Source:
        """As `reused`, for the rows of one or more queries, such as one for each shard."""
        return self.reused(pieces[0]) if len(pieces) == 1 else self.gather(pieces, description)

    @abstractmethod
    def rows(self, relation: Relation) -> list[Row]:
        """A small result, for Python to decide on."""

    def row(self, relation: Relation) -> Row:
        (only,) = self.rows(relation)
        return only

    @abstractmethod
    def frame(self, relation: Relation) -> DataFrame:
        """A result for the user."""

    @abstractmethod
    def stage(self, relation: Relation) -> Source:
        """Compute a relation once, into a table that spills to disk and lasts for the command."""

    @abstractmethod
    def gather(self, pieces: Sequence[Relation], description: str) -> Files:
        """Run several queries in parallel, and return all their rows as one table."""

    @abstractmethod
    def store(self, relation: Relation, folder: Folder, table: str, shard: int) -> list[DataFile]:
        """Write rows as a table, or as one shard of it."""

    @abstractmethod
    def store_shards(
        self, relation: Relation, folder: Folder, table: str, count: int
    ) -> list[DataFile]:
        """Write rows as a table of `count` shards, by their column `shard`."""

    @abstractmethod
    def write_ngrams(
        self, folder: Folder, shards: int, work: ShardWork, description: str
    ) -> dict[str, list[DataFile]]:
        """The tables that `work` writes, sharded by the last word of each row's history."""

    @abstractmethod
    def distribute(
        self, work: Callable[[Item], Outcome], items: Sequence[Item], description: str
    ) -> list[Outcome]:
        """Run Python on each item, which may be on another machine and more than once.

        `work` must pickle, so it cannot hold the session.
        """

    @abstractmethod
    def close(self) -> None: ...


@dataclass(frozen=True)
class Cluster:
    """The Spark to run on. With neither a master nor a session, its own configuration decides."""

    master: str | None = None
    session: SparkSession | None = None

    @classmethod
    def of(
        cls, engine: str | None, master: str | None, session: SparkSession | None
    ) -> Cluster | None:
        """None stands for DuckDB. Naming a master or a session is enough to choose Spark."""
        named = master is not None or session is not None
        chosen = choose(EngineName, engine or ("spark" if named else "duckdb"))
        if chosen is EngineName.DUCKDB:
            require(
                not named,
                f"{option('spark_master')} goes with {option('engine', 'spark')}, not duckdb.",
            )
            return None
        require(master is None or session is None, "Give spark_master or spark_session, not both.")
        return cls(master, session)
