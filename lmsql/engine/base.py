"""What a command may ask of either engine."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from lmsql.engine.relations import Files, Relation, Source
from lmsql.storage.entries import DataFile
from lmsql.storage.folders import Folder

if TYPE_CHECKING:
    import polars as pl

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Row = dict[str, Any]


class Engine(ABC):
    @abstractmethod
    def rows(self, relation: Relation) -> list[Row]:
        """A small result, for Python to decide on."""

    def row(self, relation: Relation) -> Row:
        (only,) = self.rows(relation)
        return only

    @abstractmethod
    def frame(self, relation: Relation) -> pl.DataFrame:
        """A result for the user."""

    @abstractmethod
    def stage(self, relation: Relation) -> Source:
        """Compute a relation once, into a table that spills to disk and lasts for the command."""

    @abstractmethod
    def gather(self, pieces: Sequence[Relation], description: str) -> Files:
        """Compute pieces side by side, and return all their rows as one table."""

    @abstractmethod
    def store(self, relation: Relation, folder: Folder, table: str, shard: int) -> list[DataFile]:
        """Write rows as a table, or as one shard of it."""

    @abstractmethod
    def distribute(
        self, work: Callable[[Item], Outcome], items: Sequence[Item], description: str
    ) -> list[Outcome]:
        """Run Python on each item, which may be on another machine and more than once.

        `work` must pickle, so it cannot hold the session.
        """

    @abstractmethod
    def close(self) -> None: ...
