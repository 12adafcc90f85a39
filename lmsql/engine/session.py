"""What one command works with: a snapshot of the warehouse, and an engine.

For `--show-sql` and `--textbook`, a subclass records the SQL and stores nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from lmsql.core.errors import LmsqlError, UsageError, option
from lmsql.core.limits import Limits
from lmsql.core.notices import notice
from lmsql.core.outputs import refusal, reserve
from lmsql.core.parameters import Call, DataFrame, Location
from lmsql.engine.base import Cluster, Engine
from lmsql.engine.relations import Files, Relation, Source, relation, values
from lmsql.storage.entries import DataFile, Segment
from lmsql.storage.folders import Folder, write_scratch
from lmsql.storage.manifest import Manifest, Named
from lmsql.storage.store import Store
from lmsql.tokenize.subword_definition import Definition

if TYPE_CHECKING:
    from lmsql.engine.duck import DuckEngine
    from lmsql.engine.spark.engine import SparkEngine

Rows = Sequence[Sequence[object]]


class Session:
    """`log` collects the SQL that runs. With a `cluster`, the engine is Spark."""

    # Whether it only shows its SQL, and stores nothing.
    is_dry_run = False
    _is_iterating = False

    def __init__(self, root: Path, limits: Limits, cluster: Cluster | None = None) -> None:
        self.store = Store(root, shared=cluster is not None)
        self.limits = limits
        self._cluster = cluster
        # The derived tables that this command has found whole, or built.
        self.derived: dict[Hashable, list[Segment]] = {}
        # By its first file, the query that gives each of those from its corpus's own tables.
        self.definitions: dict[Path, Callable[[], Relation]] = {}
        # What a neural model gave each text that it has read.
        self.scored: dict[str, Files] = {}
        self._kept: dict[Hashable, Relation | Files] = {}
        # The subwords that it has learned, by their --tokenizer.
        self.learned: dict[str, Definition] = {}
        self.has_read_input = False
        # Whether to derive tables even for a corpus that is quick to scan.
        self.indexes_all = False
        self.log: list[str] = []
        self.call: Call | None = None
        # A user's expression on a corpus as it is to run, with the views that it names defined.
        # The catalog lies above the code that needs this, so a command supplies it.
        self.prepared: Callable[[str, str], str] = lambda expression, corpus: expression

    def close(self) -> None:
        try:
            for started in filter(None, map(vars(self).get, ("_spark", "duckdb"))):
                started.close()
        finally:
            self.store.close()

    @property
    def engine(self) -> Engine:
        return self._spark if self._cluster else self.duckdb

    @property
    def task_bytes(self) -> int | None:
        """`Engine.task_bytes`, without starting DuckDB, which would delay the reading."""
        return self.engine.task_bytes if self._cluster else None

    @property
    def reads_derived(self) -> bool:
        """Spark scans the corpus, and so does SQL that is to be shown or must stand alone."""
        return not self._cluster and self.duckdb.takes_local_rows

    def require_row_order(self, owner: str, reader: str) -> None:
        """Refuse on Spark, before it starts, work that must read each document in order."""
        if self._cluster:
            raise LmsqlError(
                f"{owner}, and Spark cannot run {reader}. Score it with "
                f"{option('engine', 'duckdb')}."
            )

    @cached_property
    def duckdb(self) -> DuckEngine:
        from lmsql.engine.duck import DuckEngine

        return DuckEngine(self.limits, self.store.scratch, self.log, stands_alone=self.is_dry_run)

    @cached_property
    def _spark(self) -> SparkEngine:
        assert self._cluster is not None
        from lmsql.core.extras import require_extra

        require_extra("spark", option("engine", "spark"))
        from lmsql.engine.spark.engine import SparkEngine

        return SparkEngine(self._cluster, self.limits.threads, self.store, lambda: self.duckdb)

    @property
    def manifest(self) -> Manifest:
        return self.store.manifest

    def files(self, owner: str, files: Sequence[DataFile]) -> Files:
        return Files(self.store.paths(owner, files))

    def may_replace(self, replace: bool) -> bool:
        """Whether the command may take a name that is in use."""
        return replace or self.is_dry_run

    def claim(self, name: str, kind: type[Named], replace: bool) -> None:
        """Refuse a name before the work. The commit checks it again."""
        self.manifest.check_free(name, kind, self.may_replace(replace))

    def new_folder(self) -> Folder:
        """A folder for files that the command means to commit."""
        return self.store.scratch() if self.is_dry_run else self.store.stage()

    def output(
        self, file: Location, argument: str = option("output"), *, may_be_folder: bool = False
    ) -> Path:
        """Where to write a file that the user named. Call it before reading any input.

        It refuses the warehouse, a stored source and the command's other outputs. From then on,
        reading the file is refused too.
        """
        from lmsql.storage.sources import made_from

        if self.is_dry_run:
            return self.store.scratch().path / Path(file).name
        path = Path(file).expanduser()
        at_risk = reserve(path, argument, self.store.root, may_be_folder)
        if found := made_from(self.store, at_risk):
            raise refusal(found[0], f"it is the source of '{found[1]}'")
        return path

    def standard_output(self) -> Path | None:
        """A file to write in place of standard output, if that is taken."""
        return self.output("-") if self.is_dry_run else None

    def write(self, rows: Relation, folder: Folder, table: str, shard: int = 0) -> list[DataFile]:
        return self.engine.store(rows, folder, table, shard)

    def commit(self, change: Callable[[Manifest], Manifest]) -> bool:
        """True if the change was stored. The history then has the call that made it."""
        if self.is_dry_run:
            return False
        from lmsql.engine.recording import recorded

        self.store.commit(
            recorded(change, self.call, self.store, self.task_bytes) if self.call else change
        )
        return True

    def amend_call(self, **given: object) -> None:
        """Have the history record other arguments, which do the same on a command line."""
        if self.call:
            self.call.given.update(given)

    def note_query(self, query: str) -> None:
        """The history needs the names and files in a user's SQL."""
        if self.call:
            self.call.queries.append(query)

    def reused(self, rows: Relation) -> Source:
        """Rows that several queries read. The engine decides whether to compute them first."""
        return self.engine.reused(rows)

    def table_of(self, name: str, columns: Mapping[str, str], rows: Rows) -> Source:
        """As `values`, for rows that may be too many to write into a query."""
        if not self.engine.takes_local_rows:
            return values(name, columns, rows)
        return Files([write_scratch(known_frame(columns, rows), self.store.scratch().file(name))])

    def kept(self, key: Hashable, rows: Callable[[], Relation]) -> Relation | Files:
        """Rows in a file, in their order, worked out once for the key. Either engine reads them.

        SQL that must stand alone gets the relation itself.
        """
        is_written = self.duckdb.takes_local_rows
        if (key, is_written) not in self._kept:
            found = rows()
            self._kept[key, is_written] = self.duckdb.gather([found], "") if is_written else found
        return self._kept[key, is_written]

    def forget_derived(self) -> None:
        self.derived.clear()
        self.scored.clear()
        self._kept.clear()

    def explain(self, sql: Relation | str | Callable[[], Relation | None]) -> None:
        """Offer the one query that gives the command's answer. See `ShowingSession`."""

    @contextmanager
    def iterating(self) -> Iterator[None]:
        """Each answer meanwhile is only a part of the command's, so none is offered as its SQL."""
        self._is_iterating = True
        try:
            yield
        finally:
            self._is_iterating = False

    def explain_in_words(self, short_form: Callable[[], str]) -> None:
        """Offer the query that `--textbook` shows."""

    def explain_no_sql(self, instead: str) -> None:
        self.explain(f"-- No SQL runs: {instead}.\nselect null where false")

    def answer(self, result: Relation) -> DataFrame:
        self.explain(result)
        return self.engine.frame(result)

    def answer_ranked(
        self, rows: Source, order_by: str, top: int, *, by_label: bool = False
    ) -> DataFrame:
        """The first `top` rows, of each `label` if asked, with a notice if there are more."""
        self.explain(ranked(rows, order_by, top, by_label))
        frame = self.engine.frame(ranked(rows, order_by, top and top + 1, by_label))
        if not top or frame.height <= top:
            return frame
        first = frame.group_by("label", maintain_order=True).head(top) if by_label else frame[:top]
        if first.height < frame.height:
            which = f"{top:,} of each group" if by_label else f"{top:,}"
            notice(f"Showing the top {which}; there are more. {option('top', 0)} shows them all.")
        return first

    def answer_known(self, columns: Mapping[str, str], rows: Rows) -> DataFrame:
        """Rows that the manifest already holds, so that no engine need start."""
        self.explain(values("known", columns, rows))
        return known_frame(columns, rows)


def ranked(rows: Source, order_by: str, top: int, by_label: bool = False) -> Relation:
    return relation("engine/ranked", rows=rows, order_by=order_by, top=top, by_label=by_label)


def known_frame(columns: Mapping[str, str], rows: Rows) -> DataFrame:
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


class Explained(Exception):
    """Ends a command once it has the query that answers it."""


class ShowingSession(Session):
    """A command that has one query stops at it. Any other runs on scratch files."""

    is_dry_run = True

    def __init__(self, root: Path, limits: Limits, shown: list[str]) -> None:
        super().__init__(root, limits)
        self.log = shown

    def explain(self, sql: Relation | str | Callable[[], Relation | None]) -> None:
        from lmsql.engine.render import statement  # Jinja is slow to import.

        if not self._is_iterating and (query := sql() if callable(sql) else sql) is not None:
            self.log[:] = [query if isinstance(query, str) else statement(query)]
            raise Explained


class TextbookSession(ShowingSession):
    """`--textbook`: a command stops at its short form, or is refused for having none."""

    def explain_in_words(self, short_form: Callable[[], str]) -> None:
        super().explain(short_form())

    def explain(self, sql: Relation | str | Callable[[], Relation | None]) -> None:
        raise not_for_this_command()


def not_for_this_command() -> UsageError:
    return UsageError(
        "Only ngrams, prob, predict and perplexity have a textbook form. Leave textbook out."
    )
