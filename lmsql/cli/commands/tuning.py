"""The commands that compare models on dev text."""

import sys
from typing import Annotated

from typer import Context, Option, Typer

from lmsql.cli.commands.training import TrainCommand
from lmsql.cli.completion import text_names
from lmsql.cli.options import (
    DEV_HELP,
    SMOOTHING_HELP,
    Discount,
    Lambda,
    ModelName,
    OrderWeights,
    Replace,
    Seed,
    TextName,
    Top,
)
from lmsql.cli.shared import forwarded, run
from lmsql.core.choices import Axis, Smoothing
from lmsql.core.escaping import one_line
from lmsql.core.frames import DataFrame
from lmsql.report.charts.curve import Curve, curve_chart
from lmsql.report.terminal.curve import curve_plot
from lmsql.report.terminal.screen import Screen

app = Typer()

Dev = Annotated[
    str, Option(metavar="TEXT", autocompletion=text_names, help=f"{DEV_HELP}, to measure on.")
]
_ROWS_ON_A_SCREEN = 20


@app.command(cls=TrainCommand)
def tune(
    ctx: Context,
    model: ModelName,
    text: TextName,
    dev: Dev,
    order: Annotated[
        str | None,
        Option(metavar="N,...", help="The orders to try, such as 2,4 or 2-6. [default: 2-5]"),
    ] = None,
    smoothing: Annotated[
        str | None,
        Option(
            metavar="NAME,...",
            help="The estimators to try. [default: all but jelinek-mercer and stupid-backoff]",
        ),
    ] = None,
    lambda_: Annotated[
        str | None,
        Option("--lambda", metavar="X,...", help="The lambdas to try. [default: searched]"),
    ] = None,
    discount: Annotated[
        str | None, Option(metavar="X,...", help="The discounts to try. [default: searched]")
    ] = None,
    weights: OrderWeights = None,
    top: Top = 0,
    replace: Replace = False,
) -> None:
    """Find and store the model that does best on dev text.

    It searches the order, the estimator and its parameters.

    Example: lmsql tune tuned frankenstein:train --dev frankenstein:dev --top 10 --replace
    """
    run(
        ctx,
        lambda db: db.tune(model, text, **forwarded(ctx)),
        footer=_winner,
    )


def _winner(candidates: DataFrame) -> str:
    """The first row again, where it has scrolled out of sight."""
    if candidates.height <= _ROWS_ON_A_SCREEN or not sys.stdout.isatty():
        return ""
    n, smoothing, parameters, figure, _ = candidates.row(0)
    settings = ", ".join(filter(None, [f"order {n}", smoothing, one_line(parameters)]))
    return f"\nChosen: {settings}; perplexity_known {figure:,.2f}.\n"


@app.command(cls=TrainCommand)
def curve(
    ctx: Context,
    text: TextName,
    dev: Dev,
    by: Annotated[Axis, Option(help="What to vary.")] = Axis.ORDER,
    values: Annotated[
        str | None,
        Option(metavar="X,...", help="The orders, percentages of the text or lambdas to try."),
    ] = None,
    order: Annotated[
        int | None,
        Option(help="The models' order; by order, the highest. [default: 3; by order, 5]"),
    ] = None,
    smoothing: Annotated[
        Smoothing | None,
        Option(
            metavar="NAME",
            help=f"{SMOOTHING_HELP} [default: modified-kneser-ney; by lambda, add-lambda]",
        ),
    ] = None,
    lambda_: Lambda = None,
    discount: Discount = None,
    seed: Seed = 0,
) -> None:
    """Plot train against dev perplexity, over known words. --output also takes .svg or .png.

    Example: lmsql curve frankenstein:train --dev frankenstein:dev --by size
    """
    subtitle = one_line(f"Trained on {text}, with {dev} held out.")
    run(
        ctx,
        lambda db: db.curve(text, **forwarded(ctx)),
        chart=lambda table: curve_chart(Curve.of(table, by), subtitle),
        footer=lambda table: curve_plot(Curve.of(table, by), Screen.of(sys.stdout)),
    )
