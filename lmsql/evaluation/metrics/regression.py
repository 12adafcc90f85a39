"""The `metrics regression` command."""

from collections.abc import Sequence
from typing import Unpack

from lmsql.core.errors import LmsqlError, require
from lmsql.core.frames import DataFrame
from lmsql.core.notices import counted, warn
from lmsql.corpus.load.opening import Input, flattened
from lmsql.engine.relations import relation
from lmsql.engine.session import Session
from lmsql.text.options import TableOptions, listing_table_options

# The fewest that leave two to fit a line to, and one to test it on.
_FEWEST_ROWS = 3


@listing_table_options
def regression(
    session: Session,
    source: Input,
    *,
    gold: str = "gold",
    predicted: str | None = None,
    predictor: str | Sequence[str] = (),
    part_column: str | None = None,
    seed: int = 0,
    points: bool = False,
    **options: Unpack[TableOptions],
) -> DataFrame:
    """The error of a column of predictions, or of a least-squares line on each `predictor`.

    Lines are fitted to the rows that `part_column` calls train, else to a seeded 80%, and tested
    on the test rows. With `points`, the result is those test rows and their predictions.
    """
    import polars as pl

    from lmsql.evaluation.metrics import inputs

    predictors = flattened([predictor or ()])
    fits = bool(predictors)
    require(
        not fits or predicted is None,
        "Give --predicted to score predictions or --predictor to fit a line, but not both.",
    )
    table = inputs.open_table(source, options)
    truth = inputs.finite_numbers(table, gold)
    require(
        fits or predicted is not None or table.find("predicted") is not None,
        "Name a column of predictions with --predicted, or one to fit a line to with --predictor.",
    )
    names = dict.fromkeys(table.column(x).name for x in predictors or [predicted or "predicted"])
    columns = [inputs.finite_numbers(table, name) for name in names]
    parts = [] if part_column is None else [inputs.parts_in(table, part_column)]
    rows = pl.DataFrame(
        {
            "line": table.lines.cast(pl.Int64),
            "gold": truth,
            **{f"x{number}": column for number, column in enumerate(columns, 1)},
            **({"part": parts[0]} if parts else {}),
        }
    ).filter(inputs.complete_rows(table, [truth, *columns, *parts]))
    if parts:
        inputs.check_parts(rows["part"], table, fits)
    elif fits and rows.height < _FEWEST_ROWS:
        raise LmsqlError(
            f"{table.name} has {counted(rows.height, 'complete row')}. "
            f"Give at least {_FEWEST_ROWS}, to fit a line and test it."
        )

    observations = relation(
        "metrics/observations",
        rows=inputs.scratch_table(session, rows.with_row_index("place")),
        predictors=list(names),
        has_parts=bool(parts),
        seed=str(seed) if fits else None,
    )
    lines = relation("metrics/fitted_lines", observations=observations, fits=fits)
    tested = relation("metrics/test_points", observations=observations, lines=lines, fits=fits)
    errors = relation("metrics/regression", points=tested, lines=lines)
    listed = relation("metrics/listed_points", points=tested)
    session.explain(listed if points else errors)
    result = session.engine.frame(errors)
    for name in result.filter(pl.col("mse").is_null())["predictor"]:
        warn(f"'{name}' has one value in all the training rows, so its line is undefined.")
    return session.engine.frame(listed) if points else result
