"""A statement in DuckDB's dialect as a Spark plan. SQLGlot translates it, a step at a time."""

import itertools
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import pyarrow.parquet
import sqlglot
from pyspark.sql import DataFrame, DataFrameWriter, SparkSession
from pyspark.sql import functions as spark_sql
from sqlglot import exp

from lmsql.engine.relations import Files, Sql
from lmsql.storage.folders import Folder

_COSTLY = (exp.Join, exp.Group, exp.Window, exp.Distinct)


class Tables:
    def __init__(self, spark: SparkSession, scratch: Callable[[], Folder]) -> None:
        self._spark = spark
        self._scratch = scratch
        self._views: dict[tuple[Path, ...], Sql] = {}

    def view(self, files: Files) -> Sql:
        """A name for files, which can follow `from`."""
        if tuple(files.paths) not in self._views:
            self._name(files, self._spark.read.parquet(*map(_pattern, files.paths)))
        return self._views[tuple(files.paths)]

    def written(self, rows: DataFrame) -> Files:
        """Rows in scratch files, which outlast any executor. A sort runs on from file to file."""
        folder = self._scratch().path / "rows"
        _writer(rows, folder).parquet(_url(folder))
        files = Files(_parts(folder))
        self._name(files, self._spark.read.schema(rows.schema).parquet(_pattern(folder)))
        return files

    def written_by_shard(self, rows: DataFrame, count: int) -> list[list[Path]]:
        """The files of each value of the column `shard`. Spark splits a large shard among tasks."""
        folder = self._scratch().path / "rows"
        balanced = rows.hint("rebalance", count, "shard")
        _writer(balanced, folder).partitionBy("shard").parquet(_url(folder))
        shards = [_parts(folder / f"shard={shard}") for shard in range(count)]
        if not all(shards):
            nothing = rows.drop("shard").limit(0).toArrow()
            for shard, paths in enumerate(shards):
                if not paths:
                    paths.append(folder / f"empty-{shard}.parquet")
                    pyarrow.parquet.write_table(nothing, paths[0])
        return shards

    def numbered(self, in_order: DataFrame, column: str) -> DataFrame:
        """A row's number is its place in its file, after the rows of the files before."""
        paths = self.written(in_order).paths
        sizes = [pyarrow.parquet.read_metadata(path).num_rows for path in paths]
        firsts = zip(paths, itertools.accumulate(sizes, initial=1), strict=False)
        listed = spark_sql.array(
            *(
                spark_sql.struct(spark_sql.lit(p.name), spark_sql.lit(n).cast("long"))
                for p, n in firsts
            )
        )
        starts = self._spark.range(1).select(spark_sql.inline(listed)).toDF("_file", "_first")
        rows = self._spark.read.schema(in_order.schema).parquet(_pattern(paths[0].parent))
        placed = rows.selectExpr("*", "_metadata.file_name as _file", "_metadata.row_index as _row")
        return placed.join(spark_sql.broadcast(starts), "_file").select(
            *in_order.columns, spark_sql.expr("_first + _row").alias(column)
        )

    def _name(self, files: Files, rows: DataFrame) -> None:
        name = self._views[tuple(files.paths)] = Sql(f"files_{len(self._views)}")
        rows.createOrReplaceTempView(name)


def _writer(rows: DataFrame, folder: Path) -> DataFrameWriter:
    """The driver and the executors write in each other's folders, perhaps as different users."""
    umask = ~folder.parent.stat().st_mode & 0o077
    # Hadoop's cached file system would keep the umask that it began with.
    options = {"fs.permissions.umask-mode": f"{umask:03o}", "fs.file.impl.disable.cache": "true"}
    return rows.write.options(**options)


def _url(path: Path) -> str:
    """Without the scheme, a cluster's default file system is meant. Hadoop quotes the rest."""
    return f"file:///{path.as_posix().lstrip('/')}"


def _pattern(path: Path) -> str:
    """Spark reads a path as a glob."""
    return re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", _url(path))


def _parts(folder: Path) -> list[Path]:
    return sorted(folder.glob("part-*.parquet"), key=lambda path: int(path.name.split("-")[1]))


def planned(statement: str, spark: SparkSession, tables: Tables) -> DataFrame:
    """Spark would compute a step anew for each reader, so costly shared ones are run here."""
    query = sqlglot.parse_one(statement, read="duckdb")
    assert isinstance(query, exp.Query)
    steps = {step.alias: step.this for step in query.ctes}
    query.set("with_", None)
    readers = Counter(_reads(query, steps))
    for name in reversed(steps):
        if readers[name]:
            readers.update(_reads(steps[name], steps))

    costly: set[str] = set()
    for name, step in steps.items():
        if not readers[name]:
            continue
        rows = _rows(step, spark, tables)
        if (step.find(*_COSTLY) and not _whole_window(step)) or costly & {*_reads(step, steps)}:
            if readers[name] > 1:
                rows = spark.table(tables.view(tables.written(rows)))
            else:
                costly.add(name)
        rows.createOrReplaceTempView(name)
    return _rows(query, spark, tables)


def _reads(step: exp.Query, steps: dict[str, exp.Query]) -> list[str]:
    return [table.name for table in step.find_all(exp.Table) if table.name in steps]


def _rows(step: exp.Query, spark: SparkSession, tables: Tables) -> DataFrame:
    window = _whole_window(step)
    if window is None:
        return spark.sql(_translated(step))
    # Spark would give the whole table to one task. This is sql/engine/numbered.sql.
    assert isinstance(window.this, exp.RowNumber), f"A window over a whole table: {window}"
    assert isinstance(step, exp.Select)
    in_order = step.select("*", append=False).order_by(*window.args["order"].expressions)
    return tables.numbered(spark.sql(_translated(in_order)), step.selects[-1].alias)


def _whole_window(step: exp.Query) -> exp.Window | None:
    """A window with no partition. One that has only a name is defined elsewhere in the step."""
    windows = (each for each in step.find_all(exp.Window) if not each.alias)
    return next((each for each in windows if not each.args.get("partition_by")), None)


def _translated(step: exp.Query) -> str:
    return step.transform(_thinned).sql(
        "spark", comments=False, unsupported_level=sqlglot.ErrorLevel.RAISE
    )


def _thinned(node: exp.Expr) -> exp.Expr:
    """Make the right side of a semi join distinct: Spark cannot split a skewed key there."""
    if isinstance(node, exp.Join) and node.kind == "SEMI":
        keys = [key.copy() for key in node.args["using"]]
        node.set("this", sqlglot.select(*keys).distinct().from_(node.this).subquery("wanted_keys"))
    return node
