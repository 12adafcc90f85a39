"""Reading n-best lists."""

import polars as pl

from lmsql.analysis.metrics import inputs
from lmsql.core.notices import guessed, warn
from lmsql.readers.tables.table import Table, as_text


def read_lists(table: Table) -> pl.DataFrame:
    """A row a hypothesis: `place`, `line`, `id`, `hypothesis`; `score` and `reference` if given."""
    ids = inputs.trimmed(table.column("id"))
    columns = {
        "line": table.lines,
        "id": ids,
        "hypothesis": as_text(table.column("hypothesis")).str.strip_chars().fill_null(""),
    }
    if (columns["hypothesis"] == "").all():
        warn(f"Every hypothesis in {table.name} is empty.")
    needed = [ids]
    if table.find("score"):
        scores = inputs.finite_numbers(table, "score")
        if scores.count():
            columns["score"] = scores
            needed.append(scores)
        else:
            guessed(f"The column '{scores.name}' of {table.name} is empty, so it is not used.")
    if table.find("reference"):
        columns["reference"] = _references(table, ids)
    return pl.DataFrame(columns).filter(inputs.complete_rows(table, needed)).with_row_index("place")


def _references(table: Table, ids: pl.Series) -> pl.Series:
    """For each row, the reference of its n-best list, which any one row may give."""
    given = inputs.trimmed(table.column("reference"))
    rows = pl.DataFrame({"id": ids, "reference": given})
    first = rows.select(pl.col("reference").drop_nulls().first().over("id")).to_series()
    inputs.refuse_first(
        table,
        (given != first) & ids.is_not_null(),
        given,
        "differs from an earlier reference with the same id. Give each list its own id",
    )
    return first
