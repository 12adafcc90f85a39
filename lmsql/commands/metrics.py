"""Scoring predictions that were made elsewhere."""

from collections.abc import Sequence
from typing import Annotated, Unpack

from lmsql.analysis.metrics import labels, segments
from lmsql.analysis.metrics.inputs import open_table, scratch_table
from lmsql.analysis.metrics.regression import errors_and_points, observations
from lmsql.analysis.metrics.segments import paired
from lmsql.commands.declaration import command
from lmsql.commands.shared import Seed
from lmsql.core.choices import BleuTokenizer, EditUnit, choose
from lmsql.core.errors import option, require
from lmsql.core.notices import warn
from lmsql.core.options import ChartOptions, TableOptions
from lmsql.core.parameters import Argument, DataFrame, Input, Option, flattened
from lmsql.engine.relations import relation
from lmsql.engine.session import Session
from lmsql.output.charts.figure import Figure

_Table = Annotated[
    Input, Argument("A table, such as .csv, .xlsx or .parquet; - is standard input.", "FILE")
]
_Gold = Annotated[str, Option("The column of true values.", "COLUMN")]
_ExactLabels = Annotated[bool, Option("Keep a and A, or 1 and 1.0, as different labels.")]
_Reference = Annotated[Input | Sequence[str], Argument("The right text, a segment a line.")]
_Hypothesis = Annotated[Input | Sequence[str], Argument("The text to judge, line for line.")]


class _RegressionOptions(ChartOptions, TableOptions, total=False):
    """Of a regression."""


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
    table = open_table(source, options)
    pairs, chosen = labels.label_pairs(table, gold, predicted, positive, exact_labels)
    matrix = relation("analysis/metrics/confusion", pairs=scratch_table(session, pairs))
    return session.answer(matrix) if confusion else labels.label_scores(session, matrix, chosen)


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
    tags = labels.read_tags(source, options)
    return labels.span_scores(session, tags if exact_labels else labels.unified(tags))


@command()
def metrics_regression(
    session: Session,
    source: _Table,
    *,
    gold: _Gold = "gold",
    predicted: Annotated[str | None, Option("A column of predictions to score.", "COLUMN")] = None,
    predictor: Annotated[
        str | Sequence[str],
        Option("A column to fit a line to. There may be several.", "COLUMN", repeats=True),
    ] = (),
    part_column: Annotated[
        str | None,
        Option("The column that says train or test.", "COLUMN", unset="a seeded 80/20 split"),
    ] = None,
    seed: Seed = 0,
    points: Annotated[bool, Option("List each test row's prediction.")] = False,
    **options: Unpack[_RegressionOptions],
) -> DataFrame:
    """Give the error of predictions, or of least-squares lines.

    `chart` plots the test rows, as .svg, .png, .pdf, .html or .vl.json.

    >>> db.metrics_regression("penguins.csv", gold="bill_length_mm", predictor="body_mass_g")
    """
    predictors, figure = flattened([predictor or ()]), Figure.taken_from(session, options)
    fits = bool(predictors)
    require(
        not fits or predicted is None,
        f"Give {option('predicted')} to score predictions or {option('predictor')} to fit a "
        "line, but not both.",
    )
    table = open_table(source, options)
    rows = observations(session, table, gold, predicted, predictors, part_column, seed)
    errors, tested = errors_and_points(rows, fits)
    session.explain(tested if points else errors)
    result = session.engine.frame(errors)
    for name in result.filter(result["mse"].is_null())["predictor"]:
        warn(f"'{name}' has one value in all the training rows, so its line is undefined.")
    if figure:
        from lmsql.output.charts.predictions import regression_chart

        figure.draw(regression_chart(session.engine.frame(tested), gold))
    return session.engine.frame(tested) if points else result


@command()
def metrics_bleu(
    session: Session,
    reference: _Reference,
    hypothesis: _Hypothesis,
    *,
    tokenize: Annotated[
        str | None,
        Option(
            "sacreBLEU's tokenizer.",
            choices=BleuTokenizer,
            unset="13a, or zh or char for unspaced text",
        ),
    ] = None,
    lowercase: Annotated[bool, Option("Ignore case.")] = False,
    **options: Unpack[TableOptions],
) -> DataFrame:
    """Give corpus BLEU from 0 to 100, by sacreBLEU.

    In Python, each text may also be a list of segments, or a table.

    >>> db.metrics_bleu("reference.txt", "translation.txt")
    """
    tokenizer = None if tokenize is None else choose(BleuTokenizer, tokenize)
    row = segments.corpus_bleu(paired(reference, hypothesis, options), tokenizer, lowercase)
    return session.answer_known(segments.BLEU_COLUMNS, [row])


@command()
def metrics_edit_distance(
    session: Session,
    reference: _Reference,
    hypothesis: _Hypothesis,
    *,
    by: Annotated[
        str | None,
        Option(
            "What one edit changes.", choices=EditUnit, unset="word, or character for unspaced text"
        ),
    ] = None,
    per_line: Annotated[bool, Option("Give a row for each line.")] = False,
    alignment: Annotated[bool, Option("Give a row for each run of matches or edits.")] = False,
    **options: Unpack[TableOptions],
) -> DataFrame:
    """Give the Levenshtein distance, and the error rate.

    In Python, each text may also be a list of segments, or a table.

    >>> db.metrics_edit_distance("reference.txt", "translation.txt", alignment=True)
    """
    unit = None if by is None else choose(EditUnit, by)
    require(
        not (per_line and alignment),
        f"Give {option('per_line', True)} or {option('alignment', True)}, but not both.",
    )
    runs = segments.edit_runs(session, paired(reference, hypothesis, options), unit)
    if alignment:
        return session.answer(relation("analysis/metrics/alignment", runs=runs))
    return session.answer(relation("analysis/metrics/edit_distance", runs=runs, per_line=per_line))
