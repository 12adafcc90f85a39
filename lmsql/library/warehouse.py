"""`connect` and the object that it returns."""

import functools
import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

from lmsql.catalog import file
from lmsql.compare import compare, keywords
from lmsql.core.errors import LmsqlError
from lmsql.core.forks import require_polars
from lmsql.core.limits import Limits
from lmsql.core.outputs import guarding
from lmsql.corpus import ngrams, split
from lmsql.corpus.layers import annotate
from lmsql.corpus.load import add
from lmsql.corpus.search import collocates, concordance, count, entities, read, sketch
from lmsql.engine.cluster import Cluster
from lmsql.engine.session import Session
from lmsql.evaluation import classify, perplexity, rerank
from lmsql.evaluation.metrics import bleu, classification, edit_distance, regression, spans
from lmsql.evaluation.overlap import dedup, overlap
from lmsql.evaluation.tuning import curve, tune
from lmsql.library import check, cluster, export, import_, inventory, report, sql, subset, trends
from lmsql.library.argument_types import explaining_types
from lmsql.models import predict, prob, score
from lmsql.models.filter.filter import filter_
from lmsql.models.generate import generate
from lmsql.models.index import index
from lmsql.models.mixture import mix
from lmsql.models.ngram import train
from lmsql.models.pruning import prune

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def _command(
    function: Callable[Concatenate[Session, Arguments], Result], *, either_engine: bool = False
) -> Callable[Concatenate["Warehouse", Arguments], Result]:
    """A method that runs the function in a session of its own."""

    def method(self: "Warehouse", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if function is not index.load:
            require_polars()
        try:
            with (
                explaining_types(function, args, kwargs),
                guarding(),
                closing(self._session(either_engine)) as session,
            ):
                return function(session, *args, **kwargs)
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f" ({error.filename})" if error.filename else ""
            raise LmsqlError(
                f"{error.strerror or error}{place}. Check that the warehouse {self.path} can be "
                "read and written, and that its disk has room."
            ) from error

    return functools.update_wrapper(method, function)


@dataclass(frozen=True)
class Warehouse:
    """A folder of corpora and models. Each method is the command of the same name.

    It holds no file open: every call sees the warehouse as it then is. Threads can share one.
    """

    path: Path
    limits: Limits
    _cluster: Cluster | None = field(default=None, repr=False)
    _shown: list[str] | None = field(default=None, repr=False)
    _textbook: bool = field(default=False, repr=False)

    def show_sql(self, command: Callable[["Warehouse"], object], *, textbook: bool = False) -> str:
        """The SQL of a call, as in `db.show_sql(lambda db: db.ngrams("book", 2))`.

        A query is not run. A command that writes is run on scratch files, and stores nothing.
        `textbook` gives the short form of `ngrams`, `prob`, `predict` or `perplexity`.
        """
        from lmsql.engine.showing import Explained, not_for_this_command

        statements: list[str] = []
        with suppress(Explained):
            command(replace(self, _shown=statements, _textbook=textbook))
            if textbook:
                raise not_for_this_command()
        return "\n\n".join(f"{each.strip().rstrip(';')};" for each in statements)

    @contextmanager
    def _writing_to(self, output: Path) -> Iterator[None]:
        """Guard a file that the caller will write, against the commands that run in the block."""
        with guarding():
            with closing(Session(self.path, self.limits)) as session:
                session.output(output)
            yield

    def _session(self, either_engine: bool) -> Session:
        if self._shown is None:
            return Session(self.path, self.limits, self._cluster if either_engine else None)
        from lmsql.engine.showing import ShowingSession, TextbookSession

        kind = TextbookSession if self._textbook else ShowingSession
        return kind(self.path, self.limits, self._shown)

    add = _command(add.add, either_engine=True)
    show = _command(inventory.show)
    drop = _command(inventory.drop)
    check = _command(check.check)
    split = _command(split.split, either_engine=True)
    subset = _command(subset.subset)
    export = _command(export.export)
    sql = _command(sql.sql)
    catalog = _command(file.catalog)
    ngrams = _command(ngrams.ngrams, either_engine=True)
    concordance = _command(concordance.concordance)
    read = _command(read.read)
    collocates = _command(collocates.collocates)
    count = _command(count.count)
    annotate = _command(annotate.annotate)
    sketch = _command(sketch.sketch)
    entities = _command(entities.entities)
    keywords = _command(keywords.keywords)
    compare = _command(compare.compare)
    trends = _command(trends.trends)
    cluster = _command(cluster.cluster)
    report = _command(report.report)
    train = _command(train.train, either_engine=True)
    import_ = _command(import_.import_)
    mix = _command(mix.mix)
    prune = _command(prune.prune)
    load = _command(index.load)
    index = _command(index.index)
    prob = _command(prob.prob)
    predict = _command(predict.predict)
    generate = _command(generate.generate)
    score = _command(score.score, either_engine=True)
    filter = _command(filter_, either_engine=True)
    perplexity = _command(perplexity.perplexity, either_engine=True)
    tune = _command(tune.tune)
    curve = _command(curve.curve)
    overlap = _command(overlap.overlap)
    dedup = _command(dedup.dedup, either_engine=True)
    classify = _command(classify.classify)
    rerank = _command(rerank.rerank)
    metrics_classification = _command(classification.classification)
    metrics_spans = _command(spans.spans)
    metrics_regression = _command(regression.regression)
    metrics_bleu = _command(bleu.bleu)
    metrics_edit_distance = _command(edit_distance.edit_distance)
    list = _command(inventory.list_)


def connect(
    warehouse: str | os.PathLike[str] | None = None,
    *,
    memory_limit: str | None = None,
    threads: int | None = None,
    engine: str | None = None,
    spark_master: str | None = None,
    spark_session: "SparkSession | None" = None,
) -> Warehouse:
    """Open a warehouse: by default `LMSQL_WAREHOUSE`, else `./warehouse`. A write creates it.

    With `engine="spark"`, a master's URL or a session of your own, `add`, `split`, `ngrams`,
    `train`, `score`, `perplexity`, `filter` and `dedup` run on Spark. The rest run on DuckDB.
    """
    given = {"memory_limit": memory_limit, "threads": threads}
    with explaining_types(connect, [warehouse], given):
        path = Path(warehouse or os.environ.get("LMSQL_WAREHOUSE") or "warehouse")
        cluster = Cluster.of(engine, spark_master, spark_session)
        return Warehouse(path.expanduser().absolute(), Limits.of(memory_limit, threads), cluster)
