"""What one command works with: a snapshot of the warehouse, and an engine."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from lmsql.core.errors import require
from lmsql.core.limits import Limits
from lmsql.core.notices import notice
from lmsql.engine.cluster import Cluster, require_extra
from lmsql.engine.relations import Files, Relation, Source, relation, values
from lmsql.storage.entries import Corpus, DataFile, Model
from lmsql.storage.folders import Folder
from lmsql.storage.manifest import Manifest
from lmsql.storage.store import Store

if TYPE_CHECKING:
    import polars as pl

    from lmsql.engine.base import Engine
    from lmsql.engine.duck import DuckEngine
    from lmsql.engine.spark.engine import SparkEngine


class Explained(Exception):
    """Ends a command that was asked for its SQL, once it has the query that answers it."""


class Session:
    """Given a list for the SQL that is `shown`, it explains, and leaves the warehouse alone."""

    def __init__(
        self,
        root: Path,
        limits: Limits,
        shown: list[str] | None = None,
        cluster: Cluster | None = None,
    ) -> None:
        self.store = Store(root, shared=cluster is not None and shown is None)
        self.limits = limits
        self.explaining = shown is not None
        self._cluster = None if self.explaining else cluster
        # Tables worked out during this command, by the id of their corpus.
        self.derived: dict[str, Files] = {}
        self.has_read_input = False
        self.log = [] if shown is None else shown

    def close(self) -> None:
        try:
            for started in filter(None, map(vars(self).get, ("spark", "duckdb"))):
                started.close()
        finally:
            self.store.close()

    @property
    def is_distributed(self) -> bool:
        """Whether the engine is Spark, which divides the work itself."""
        return self._cluster is not None

    @property
    def engine(self) -> Engine:
        return self.spark if self.is_distributed else self.duckdb

    @cached_property
    def duckdb(self) -> DuckEngine:
        from lmsql.engine.duck import DuckEngine

        return DuckEngine(self.limits, self.store.scratch, self.log)

    @cached_property
    def spark(self) -> SparkEngine:
        assert self._cluster is not None
        require_extra()
        from lmsql.engine.spark.engine import SparkEngine

        return SparkEngine(self._cluster, self.limits.threads, self.store, lambda: self.duckdb)

    @property
    def manifest(self) -> Manifest:
        return self.store.manifest

    def files(self, owner: str, files: Sequence[DataFile]) -> Files:
        return Files(self.store.paths(owner, files))

    def claim(self, name: str, kind: type[Corpus | Model], replace: bool) -> None:
        """Refuse a name before the work. The commit checks it again."""
        self.manifest.check_free(name, kind, replace or self.explaining)

    def new_folder(self) -> Folder:
        """A folder for files that the command means to commit."""
        return self.store.scratch() if self.explaining else self.store.stage()

    def write(self, rows: Relation, folder: Folder, table: str, shard: int = 0) -> list[DataFile]:
        return self.engine.store(rows, folder, table, shard)

    def commit(self, change: Callable[[Manifest], Manifest]) -> None:
        if not self.explaining:
            self.store.commit(change)

    def reused(self, rows: Relation) -> Source:
        """A relation that several queries read: computed once, unless its SQL is to be shown."""
        return rows if self.explaining else self.engine.stage(rows)

    def explain(self, sql: Relation | str) -> None:
        """If the SQL was asked for, end the command with this as all of it."""
        if self.explaining:
            from lmsql.engine.render import statement

            self.log[:] = [sql if isinstance(sql, str) else statement(sql)]
            raise Explained

    def explain_no_sql(self, instead: str) -> None:
        self.explain(f"-- No SQL runs: {instead}.\nselect null where false")

    def answer(self, result: Relation) -> pl.DataFrame:
        self.explain(result)
        return self.engine.frame(result)

    def answer_ranked(self, rows: Source, order_by: str, top: int) -> pl.DataFrame:
        """The first `top` rows, or all for 0, with a notice if there are more."""
        self.explain(ranked(rows, order_by, top))
        frame = self.engine.frame(ranked(rows, order_by, top and top + 1))
        if top and frame.height > top:
            notice(f"Showing the top {top:,}; there are more. --top 0 shows them all.")
            return frame.head(top)
        return frame

    def answer_known(
        self, columns: Mapping[str, str], rows: Sequence[Sequence[object]]
    ) -> pl.DataFrame:
        """Rows that the manifest already holds, so that no engine need start."""
        self.explain(values("known", columns, rows))
        return known_frame(columns, rows)


def check_top(top: int) -> None:
    require(0 <= top < 2**62, f"--top must be 0 (everything) or a count of rows, not {top}.")


def ranked(rows: Source, order_by: str, top: int) -> Relation:
    check_top(top)
    return relation("common/ranked", rows=rows, order_by=order_by, top=top)


def known_frame(columns: Mapping[str, str], rows: Sequence[Sequence[object]]) -> pl.DataFrame:
    """A frame of rows that Python holds. `columns` maps names to SQL types."""
    import polars as pl

    types: dict[str, pl.DataType] = {
        "varchar": pl.String(),
        "bigint": pl.Int64(),
        "double": pl.Float64(),
        "boolean": pl.Boolean(),
        "double[]": pl.List(pl.Float64),
    }
    schema = {name: types[kind] for name, kind in columns.items()}
    return pl.DataFrame(rows, schema=schema, orient="row")
