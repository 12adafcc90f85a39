"""`connect`, and the object that it returns."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from lmsql.commands import COMMANDS, Entry
from lmsql.commands.declaration import Declaration
from lmsql.core.choices import EngineName
from lmsql.core.errors import LmsqlError
from lmsql.core.forks import require_polars
from lmsql.core.limits import Limits
from lmsql.core.outputs import guarding
from lmsql.core.parameters import Location, Option
from lmsql.engine.base import Cluster
from lmsql.engine.session import Session

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection
    from pyspark.sql import SparkSession

    from lmsql.commands import (
        add,
        annotate,
        classify,
        cluster,
        compare,
        copies,
        export,
        filter,
        generate,
        grammar,
        history,
        import_,
        index,
        keywords,
        measure,
        metrics,
        mix,
        ngrams,
        parts,
        perplexity,
        phrases,
        predict,
        prune,
        queries,
        rerank,
        score,
        search,
        similar,
        stored,
        topics,
        train,
        trends,
        tuning,
    )


@dataclass(frozen=True)
class Warehouse:
    """A folder of corpora and models. Each method is the command of the same name.

    It holds no file open: every call sees the warehouse as it then is. Threads can share one.
    """

    path: Path
    limits: Limits
    _cluster: Cluster | None = None
    _shown: list[str] | None = None
    _textbook: bool = False
    _opens_addresses = True

    def show_sql(self, command: Callable[["Warehouse"], object], *, textbook: bool = False) -> str:
        """The SQL of a call, as in `db.show_sql(lambda db: db.ngrams("book", 2))`.

        A query is not run. A command that writes is run on scratch files, and stores nothing.
        `textbook` gives the short form of `ngrams`, `prob`, `predict` or `perplexity`.
        """
        from lmsql.engine.session import Explained, not_for_this_command

        statements: list[str] = []
        with suppress(Explained):
            command(replace(self, _shown=statements, _textbook=textbook))
            if textbook:
                raise not_for_this_command()
        return "\n\n".join(f"{each.strip().rstrip(';')};" for each in statements)

    def duckdb(self) -> "DuckDBPyConnection":
        """A DuckDB connection with every view and macro, on the warehouse as it is now.

        Its relations are lazy, and what you create in it lasts until it closes.

        >>> with db.duckdb() as con:
        ...     con.sql("from ngrams('frankenstein', 2)").order("count desc").limit(5).pl()
        """
        from lmsql.catalog.connection import open_connection

        require_polars()
        return open_connection(Session(self.path, self.limits))

    def __repr__(self) -> str:
        """What `list` gives, without the columns that are empty."""
        from lmsql.output.formats import Format
        from lmsql.output.writers import as_text

        try:
            stored = Warehouse(self.path, self.limits).list()
        except LmsqlError as error:
            return f"Warehouse at {self.path}: {error}"
        filled = stored.select(each for each in stored if each.count())
        table = "".join(as_text(filled, Format.TABLE)).rstrip() or "Nothing is stored."
        return f"Warehouse at {self.path}\n{table}"

    def _repr_html_(self) -> str:
        import html

        return f"<pre>{html.escape(repr(self))}</pre>"

    @contextmanager
    def _session(self, on_spark: bool = False) -> Iterator[Session]:
        try:
            with guarding(), closing(self._new_session(on_spark)) as session:
                yield session
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f" ({error.filename})" if error.filename else ""
            raise LmsqlError(
                f"{error.strerror or error}{place}. Check that the warehouse {self.path} can be "
                "read and written, and that its disk has room."
            ) from error

    def _new_session(self, on_spark: bool) -> Session:
        if self._shown is None:
            return Session(self.path, self.limits, self._cluster if on_spark else None)
        from lmsql.engine.session import ShowingSession, TextbookSession

        kind = TextbookSession if self._textbook else ShowingSession
        return kind(self.path, self.limits, self._shown)

    @contextmanager
    def _writing_to(self, output: Path) -> Iterator[None]:
        """Guard a file that the caller will write, against the commands that run in the block."""
        with guarding():
            with closing(self._new_session(on_spark=False)) as session:
                session.output(output)
            yield

    if TYPE_CHECKING:  # For editors and type checkers. At run time these are `_Method`s.
        report = compare.report
        compare = compare.compare
        keywords = keywords.keywords
        trends = trends.trends
        measure = measure.measure
        phrases = phrases.phrases
        topics = topics.topics
        similar = similar.similar
        cluster = cluster.cluster
        classify = classify.classify
        ngrams = ngrams.ngrams
        count = search.count
        collocates = search.collocates
        concordance = search.concordance
        read = search.read
        annotate = annotate.annotate
        sketch = grammar.sketch
        entities = grammar.entities
        train = train.train
        tune = tuning.tune
        mix = mix.mix
        prune = prune.prune
        load = index.load
        index = index.index
        import_ = import_.import_
        prob = predict.prob
        predict = predict.predict
        generate = generate.generate
        score = score.score
        perplexity = perplexity.perplexity
        curve = tuning.curve
        rerank = rerank.rerank
        metrics_classification = metrics.metrics_classification
        metrics_spans = metrics.metrics_spans
        metrics_regression = metrics.metrics_regression
        metrics_bleu = metrics.metrics_bleu
        metrics_edit_distance = metrics.metrics_edit_distance
        filter = filter.filter_
        dedup = copies.dedup
        overlap = copies.overlap
        add = add.add
        split = parts.split
        subset = parts.subset
        list = stored.list_
        show = stored.show
        export = export.export
        drop = stored.drop
        check = stored.check
        history_script = history.history_script
        history = history.history
        sql = queries.sql
        catalog = queries.catalog


class _Method:
    """A command as a method, which imports it on first use."""

    def __init__(self, entry: Entry) -> None:
        self._entry = entry

    def __get__(self, db: Warehouse | None, owner: type) -> object:
        return self._entry.load().__get__(db, owner)


for _entry in COMMANDS:
    setattr(Warehouse, _entry.method, _Method(_entry))


def connect(
    warehouse: Annotated[
        Location | None, Option("The warehouse.", "DIR", unset="$LMSQL_WAREHOUSE, or ./warehouse")
    ] = None,
    *,
    memory_limit: Annotated[
        str | None, Option("Spill to disk past this.", "SIZE", unset="$LMSQL_MEMORY_LIMIT, or 2GB")
    ] = None,
    threads: Annotated[int | None, Option("How many cores to use.", unset="all")] = None,
    engine: Annotated[
        str | None, Option("What runs the SQL.", choices=EngineName, unset="duckdb")
    ] = None,
    spark_master: Annotated[
        str | None, Option("Such as spark://host:7077.", "URL", unset="as Spark is configured")
    ] = None,
    spark_session: "SparkSession | None" = None,
) -> Warehouse:
    """Open a warehouse: by default `LMSQL_WAREHOUSE`, else `./warehouse`. A write creates it.

    With `engine="spark"`, a master's URL or a session of your own, `add`, `split`, `ngrams`,
    `train`, `score`, `perplexity`, `filter` and `dedup` run on Spark. The rest run on DuckDB.

    >>> db = lmsql.connect("warehouse", memory_limit="1GB")
    """
    with CONNECT.explaining_types(warehouse, memory_limit=memory_limit, threads=threads):
        path = Path(warehouse or os.environ.get("LMSQL_WAREHOUSE") or "warehouse")
        cluster = Cluster.of(engine, spark_master, spark_session)
        return Warehouse(path.expanduser().absolute(), Limits.of(memory_limit, threads), cluster)


CONNECT = Declaration(connect)
CONNECT.describe(connect)
