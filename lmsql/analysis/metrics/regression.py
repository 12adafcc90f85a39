"""The errors of predicted numbers, or of least-squares lines that are fitted to a table."""

from collections.abc import Sequence

import polars as pl

from lmsql.analysis.metrics.inputs import complete_rows, finite_numbers, refuse_first, scratch_table
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import counted, guessed
from lmsql.engine.relations import Relation, relation
from lmsql.engine.session import Session
from lmsql.readers.tables.numbers import present
from lmsql.readers.tables.table import Table, as_text

# The fewest that leave two to fit a line to, and one to test it on.
_FEWEST_ROWS = 3
_PARTS = {"training": "train", "testing": "test", "validation": "dev", "valid": "dev", "val": "dev"}


def observations(
    session: Session,
    table: Table,
    gold: str,
    predicted: str | None,
    predictors: Sequence[str],
    part_column: str | None,
    seed: int,
) -> Relation:
    """One row per predictor and complete row of the table, with its part: train or test."""
    truth, fits = finite_numbers(table, gold), bool(predictors)
    require(
        fits or predicted is not None or table.find("predicted") is not None,
        f"Name a column of predictions with {option('predicted')}, or one to fit a line to with "
        f"{option('predictor')}.",
    )
    names = dict.fromkeys(table.column(x).name for x in predictors or [predicted or "predicted"])
    columns = {f"x{k}": finite_numbers(table, name) for k, name in enumerate(names, 1)}
    if part_column is not None:
        columns["part"] = _parts_in(table, part_column)
    rows = pl.DataFrame({"line": table.lines.cast(pl.Int64), "gold": truth, **columns})
    rows = rows.filter(complete_rows(table, [truth, *columns.values()]))
    if "part" in rows:
        _check_parts(rows["part"], table, fits)
    elif fits and rows.height < _FEWEST_ROWS:
        raise LmsqlError(
            f"{table.name} has {counted(rows.height, 'complete row')}. "
            f"Give at least {_FEWEST_ROWS}, to fit a line and test it."
        )
    return relation(
        "analysis/metrics/observations",
        rows=scratch_table(session, rows.with_row_index("place")),
        predictors=list(names),
        has_parts="part" in rows,
        seed=str(seed) if fits else None,
    )


def errors_and_points(observed: Relation, fits: bool) -> tuple[Relation, Relation]:
    """Each predictor's errors, and the test rows. Unless it `fits` a line, x is the prediction."""
    lines = relation("analysis/metrics/fitted_lines", observations=observed, fits=fits)
    points = relation("analysis/metrics/test_points", observations=observed, lines=lines, fits=fits)
    return relation("analysis/metrics/regression", points=points, lines=lines), points


def _parts_in(table: Table, column: str) -> pl.Series:
    cells = table.column(column)
    parts = present(as_text(cells)).str.to_lowercase().replace(_PARTS)
    unknown = ~parts.is_in(["train", "dev", "test"])
    refuse_first(table, unknown, cells, "is not a part. Use train, dev or test")
    return parts


def _check_parts(parts: pl.Series, table: Table, fits: bool) -> None:
    needed = ["train", "test"] if fits else ["test"]
    for part in needed:
        if part not in parts:
            raise LmsqlError(
                f"No complete row of {table.name} is in the part '{part}'. Mark some, or leave "
                f"{option('part_column')} out."
            )
    if unused := int((~parts.is_in(needed)).sum()):
        guessed(f"Left out {counted(unused, 'row')} outside {' and '.join(needed)}.")
