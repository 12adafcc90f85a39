"""Scoring predictions that were made elsewhere."""

from collections.abc import Sequence
from typing import Annotated, Unpack

import polars as pl

from lmsql.analysis.metrics import inputs, labels
from lmsql.analysis.metrics import segments as bleu_module
from lmsql.analysis.metrics import segments as edit_distance_module
from lmsql.analysis.metrics.labels import read_tags
from lmsql.analysis.metrics.segments import paired
from lmsql.commands.declaration import command
from lmsql.commands.shared import ChartFile, Seed
from lmsql.core.choices import BleuTokenizer, EditUnit, choose
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import counted, warn
from lmsql.core.options import TableOptions
from lmsql.core.parameters import Argument, DataFrame, Input, Option, flattened
from lmsql.engine.relations import relation
from lmsql.engine.session import Session
from lmsql.output.charts.drawing import write_chart
from lmsql.output.charts.predictions import regression_chart
from lmsql.output.destination import chart_path

_Table = Annotated[Input, Argument("A table, such as .csv, .xlsx or .parquet; or -.", "FILE")]
_Gold = Annotated[str, Option("The column of true values.", "COLUMN")]
_ExactLabels = Annotated[bool, Option("Keep a and A, or 1 and 1.0, as different labels.")]

# The fewest that leave two to fit a line to, and one to test it on.
_FEWEST_ROWS = 3
_Reference = Annotated[Input | Sequence[str], Argument("The right text, a segment a line.")]
_Hypothesis = Annotated[Input | Sequence[str], Argument("The text to judge, line for line.")]


@command()
def metrics_classification(
    session: Session,
    source: _Table,
    *,
    gold: _Gold = "gold",
    predicted: Annotated[str, Option("The column of predicted labels.", "COLUMN")] = "predicted",
    positive: Annotated[str | int | None, Option("Score only this label.", "LABEL")] = None,
    confusion: Annotated[bool, Option("Give the confusion matrix.")] = False,
    exact_labels: _ExactLabels = False,
    **options: Unpack[TableOptions],
) -> DataFrame:
    """Give the precision, recall and F1 of labels.

    Each label has a row, and the macro and micro averages follow.

    >>> db.metrics_classification("results.csv", gold="author", predicted="guess")
    """

    require(
        positive is None or not confusion,
        f"{option('confusion', True)} shows every label. Leave {option('positive')} out.",
    )
    table = inputs.open_table(source, options)
    sides = [labels.labels_in(table.column(name), exact_labels) for name in (gold, predicted)]
    pairs = pl.DataFrame({"gold": sides[0], "predicted": sides[1]})
    pairs = pairs.filter(inputs.complete_rows(table, sides))
    if not exact_labels:
        pairs = labels.unified(pairs)
    chosen = None if positive is None else labels.find_label(str(positive), pairs, exact_labels)
    if not pairs["predicted"].is_in(pairs["gold"].unique().implode()).any():
        warn(
            f"'{sides[0].name}' and '{sides[1].name}' have no label in common. "
            "Check that both hold labels, and not codes or probabilities."
        )
    matrix = relation("analysis/metrics/confusion", pairs=inputs.scratch_table(session, pairs))
    if confusion:
        return session.answer(matrix)

    counts = relation("analysis/metrics/label_counts", confusion=matrix)
    scores = session.answer(
        relation(
            "analysis/metrics/classification",
            label_scores=relation("analysis/metrics/label_scores", counts=counts),
            positive=chosen,
        )
    )
    labels.explain_undefined(scores, averaged=chosen is None)
    return scores


@command()
def metrics_spans(
    session: Session,
    source: Annotated[
        Input, Argument("A token a line, ending in its gold and predicted tags.", "FILE")
    ],
    *,
    exact_labels: _ExactLabels = False,
    **options: Unpack[TableOptions],
) -> DataFrame:
    """Score entities tagged in BIO, IOB1 or BIOES.

    A span counts only if it is exact. Each type has a row, and a last one is for all.

    >>> db.metrics_spans("tags.conll")
    """

    tags = read_tags(source, options)
    stored = inputs.scratch_table(session, tags if exact_labels else labels.unified(tags))
    sides = {
        side: relation("analysis/metrics/tagged_spans", f"{side}_spans", tags=stored, side=side)
        for side in ("gold", "predicted")
    }
    counts = relation("analysis/metrics/span_counts", None, **sides)
    scores = session.answer(
        relation(
            "analysis/metrics/spans",
            label_scores=relation("analysis/metrics/label_scores", counts=counts),
        )
    )
    labels.explain_undefined(scores, averaged=False)
    return scores


@command()
def metrics_regression(
    session: Session,
    source: _Table,
    *,
    gold: _Gold = "gold",
    predicted: Annotated[str | None, Option("A column of predictions to score.", "COLUMN")] = None,
    predictor: Annotated[
        str | Sequence[str], Option("Each column to fit a line to.", "COLUMN", repeats=True)
    ] = (),
    part_column: Annotated[
        str | None, Option("Says train or test.", "COLUMN", unset="a seeded 80/20 split")
    ] = None,
    seed: Seed = 0,
    points: Annotated[bool, Option("List each test row's prediction.")] = False,
    chart: ChartFile = None,
    **options: Unpack[TableOptions],
) -> DataFrame:
    """Give the error of predictions, or of least-squares lines.

    `chart` plots the test rows, as .svg, .png or .html.

    >>> db.metrics_regression("penguins.csv", gold="bill_length_mm", predictor="body_mass_g")
    """

    predictors, file = flattened([predictor or ()]), chart_path(session, chart)
    fits = bool(predictors)
    require(
        not fits or predicted is None,
        f"Give {option('predicted')} to score predictions or {option('predictor')} to fit a "
        "line, but not both.",
    )
    table = inputs.open_table(source, options)
    truth = inputs.finite_numbers(table, gold)
    require(
        fits or predicted is not None or table.find("predicted") is not None,
        f"Name a column of predictions with {option('predicted')}, or one to fit a line to with "
        f"{option('predictor')}.",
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
        "analysis/metrics/observations",
        rows=inputs.scratch_table(session, rows.with_row_index("place")),
        predictors=list(names),
        has_parts=bool(parts),
        seed=str(seed) if fits else None,
    )
    lines = relation("analysis/metrics/fitted_lines", observations=observations, fits=fits)
    tested = relation(
        "analysis/metrics/test_points", observations=observations, lines=lines, fits=fits
    )
    errors = relation("analysis/metrics/regression", points=tested, lines=lines)
    listed = relation("analysis/metrics/listed_points", points=tested)
    session.explain(listed if points else errors)
    result = session.engine.frame(errors)
    for name in result.filter(pl.col("mse").is_null())["predictor"]:
        warn(f"'{name}' has one value in all the training rows, so its line is undefined.")
    if file:
        write_chart(regression_chart(session.engine.frame(listed), gold), file)
    return session.engine.frame(listed) if points else result


@command()
def metrics_bleu(
    session: Session,
    reference: _Reference,
    hypothesis: _Hypothesis,
    *,
    tokenize: Annotated[
        str | None,
        Option("sacreBLEU's tokenizer.", choices=BleuTokenizer, unset="13a, or by the script"),
    ] = None,
    lowercase: Annotated[bool, Option("Ignore case.")] = False,
    **options: Unpack[TableOptions],
) -> DataFrame:
    """Give corpus BLEU from 0 to 100, by sacreBLEU.

    In Python, a side may also be a list of segments, or a table.

    >>> db.metrics_bleu("reference.txt", "translation.txt")
    """

    tokenizer = None if tokenize is None else choose(BleuTokenizer, tokenize)
    row = bleu_module.corpus_bleu(paired(reference, hypothesis, options), tokenizer, lowercase)
    return session.answer_known(bleu_module.COLUMNS, [row])


@command()
def metrics_edit_distance(
    session: Session,
    reference: _Reference,
    hypothesis: _Hypothesis,
    *,
    by: Annotated[
        str | None,
        Option("What one edit changes.", choices=EditUnit, unset="word, or by the script"),
    ] = None,
    per_line: Annotated[bool, Option("Give a row for each line.")] = False,
    alignment: Annotated[bool, Option("Give a row for each run of matches or edits.")] = False,
    **options: Unpack[TableOptions],
) -> DataFrame:
    """Give the Levenshtein distance, and the error rate.

    In Python, a side may also be a list of segments, or a table.

    >>> db.metrics_edit_distance("reference.txt", "translation.txt", alignment=True)
    """

    unit = None if by is None else choose(EditUnit, by)
    require(
        not (per_line and alignment),
        f"Give {option('per_line', True)} or {option('alignment', True)}, but not both.",
    )
    runs = edit_distance_module.edit_runs(session, paired(reference, hypothesis, options), unit)
    if alignment:
        return session.answer(relation("analysis/metrics/alignment", runs=runs))
    return session.answer(relation("analysis/metrics/edit_distance", runs=runs, per_line=per_line))
