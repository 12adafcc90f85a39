"""A statement in DuckDB's dialect as a Spark plan. SQLGlot translates it, a step at a time."""

from collections import Counter

import sqlglot
from pyspark.sql import DataFrame, SparkSession
from sqlglot import exp

from lmsql.engine.spark.tables import Tables

_COSTLY = (exp.Join, exp.Group, exp.Window, exp.Distinct)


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
    # Spark would give the whole table to one task. This is sql/common/numbered.sql.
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
