"""Commands that score, or choose among, predictions made elsewhere."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option, Typer, echo

from lmsql.cli.options import ModelName, Seed
from lmsql.cli.shared import Command, Common, forwarded, is_for_reading, option_group, run
from lmsql.core.choices import BleuTokenizer, EditUnit
from lmsql.core.frames import DataFrame
from lmsql.report.charts import drawing
from lmsql.report.charts.predictions import confusion_grid, regression_chart
from lmsql.text.options import TableOptions

if TYPE_CHECKING:
    from lmsql.library.warehouse import Warehouse

app = Typer()
metrics = Typer(rich_markup_mode=None)
app.add_typer(metrics, name="metrics")

TableFile = Annotated[
    str, Argument(metavar="FILE", help="A table, such as .csv, .xlsx or .parquet; or -.")
]
Reference = Annotated[str, Argument(metavar="REFERENCE", help="The right text, a segment a line.")]
Hypothesis = Annotated[
    str, Argument(metavar="HYPOTHESIS", help="The text to judge, line for line.")
]
Gold = Annotated[str, Option(metavar="COLUMN", help="The column of true values.")]
ExactLabels = Annotated[
    bool, Option("--exact-labels", help="Keep a and A, or 1 and 1.0, as different labels.")
]


class FileCommand(Command):
    groups = (option_group(TableOptions), *Command.groups)


@metrics.callback(invoke_without_command=True)
def overview(ctx: Context) -> None:
    """Score predictions: labels, entity spans, numbers or text.

    Example: lmsql metrics classification results.csv
    """
    if ctx.invoked_subcommand is None:
        echo(ctx.get_help())


@metrics.command(cls=FileCommand)
def classification(
    ctx: Context,
    file: TableFile,
    gold: Gold = "gold",
    predicted: Annotated[
        str, Option(metavar="COLUMN", help="The column of predicted labels.")
    ] = "predicted",
    positive: Annotated[str | None, Option(metavar="LABEL", help="Score only this label.")] = None,
    confusion: Annotated[bool, Option("--confusion", help="Show the confusion matrix.")] = False,
    exact_labels: ExactLabels = False,
) -> None:
    """Precision, recall and F1 of labels.

    Example: lmsql metrics classification results.csv --gold author --predicted guess
    """

    def command(db: "Warehouse") -> DataFrame:
        result = db.metrics_classification(file, **forwarded(ctx))
        return confusion_grid(result) if confusion and is_for_reading(ctx) else result

    run(ctx, command)


@metrics.command(cls=FileCommand)
def spans(
    ctx: Context,
    file: Annotated[
        str, Argument(metavar="FILE", help="A token a line, ending in its gold and predicted tags.")
    ],
    exact_labels: ExactLabels = False,
) -> None:
    """Score entities tagged in BIO, IOB1 or BIOES.

    Example: lmsql metrics spans tags.conll
    """
    run(ctx, lambda db: db.metrics_spans(file, **forwarded(ctx)))


@metrics.command(cls=FileCommand)
def regression(
    ctx: Context,
    file: TableFile,
    gold: Gold = "gold",
    predicted: Annotated[
        str | None, Option(metavar="COLUMN", help="A column of predictions to score.")
    ] = None,
    predictor: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="A column to fit a line to; repeatable.")
    ] = None,
    part_column: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Says train or test. [default: a seeded 80/20 split]"),
    ] = None,
    seed: Seed = 0,
    points: Annotated[bool, Option("--points", help="List each test row's prediction.")] = False,
) -> None:
    """The error of predictions, or of fitted lines. --output FILE.svg or .png plots them.

    Example: lmsql metrics regression penguins.csv --gold bill_length_mm --predictor body_mass_g
    """
    plots = ctx.obj[Common].suffix in drawing.SUFFIXES
    resolved: dict[str, Any] = {"predictor": predictor or (), "points": points or plots}
    run(
        ctx,
        lambda db: db.metrics_regression(file, **forwarded(ctx) | resolved),
        chart=lambda tested: regression_chart(tested, gold),
    )


@metrics.command(cls=FileCommand)
def bleu(
    ctx: Context,
    reference: Reference,
    hypothesis: Hypothesis,
    tokenize: Annotated[
        BleuTokenizer | None,
        Option(help="sacreBLEU's tokenizer. By default 13a, or zh or char for unspaced text."),
    ] = None,
    lowercase: Annotated[bool, Option("--lowercase", help="Ignore case.")] = False,
) -> None:
    """Corpus BLEU from 0 to 100, by sacreBLEU.

    Example: lmsql metrics bleu reference.txt translation.txt
    """
    run(ctx, lambda db: db.metrics_bleu(reference, hypothesis, **forwarded(ctx)))


@metrics.command("edit-distance", cls=FileCommand)
def edit_distance(
    ctx: Context,
    reference: Reference,
    hypothesis: Hypothesis,
    by: Annotated[
        EditUnit | None,
        Option(help="What one edit changes. By default a word, or a character of unspaced text."),
    ] = None,
    per_line: Annotated[bool, Option("--per-line", help="Give a row for each line.")] = False,
    alignment: Annotated[bool, Option("--alignment", help="Show the edits themselves.")] = False,
) -> None:
    """Levenshtein distance, and the error rate.

    Example: lmsql metrics edit-distance said.txt heard.txt --alignment
    """
    run(ctx, lambda db: db.metrics_edit_distance(reference, hypothesis, **forwarded(ctx)))


@app.command(cls=FileCommand)
def rerank(
    ctx: Context,
    model: ModelName,
    file: Annotated[
        str,
        Argument(
            metavar="FILE", help="A table of id, hypothesis, and perhaps score and reference."
        ),
    ],
    weight: Annotated[
        float | None,
        Option(help="The model's share, from 0 to 1. [default: 0.5, or 1 with no score]"),
    ] = None,
    length_bonus: Annotated[
        float, Option(help="Added for each token, since a model favours short hypotheses.")
    ] = 0.0,
    summary: Annotated[
        bool, Option("--summary", help="Give the word error rate and BLEU, before and after.")
    ] = False,
) -> None:
    """Pick the best hypothesis of each n-best list. A higher score is better.

    Example: lmsql rerank kn3 nbest.csv --weight 0.7 --summary
    """
    run(ctx, lambda db: db.rerank(model, file, **forwarded(ctx)))
