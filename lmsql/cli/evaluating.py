"""Commands that measure how well models do."""

from typing import Annotated

from typer import Argument, Context, Option, Typer

from lmsql.cli.options import Seed
from lmsql.cli.shared import TextCommand, file_options, on_either_engine, run

app = Typer()


@app.command(cls=on_either_engine(TextCommand))
def perplexity(
    ctx: Context,
    names: Annotated[
        list[str],
        Argument(metavar="MODEL... TEXT...", help="Models, then corpora, parts or files."),
    ],
    interval: Annotated[
        bool, Option("--interval", help="Add 95% bounds, and differences from the first model.")
    ] = False,
    accuracy: Annotated[
        bool, Option("--accuracy", help="Add top-1 and top-5 next-word accuracy.")
    ] = False,
    seed: Seed = 0,
) -> None:
    """Measure how well models predict texts.

    Example: lmsql perplexity kn3 frankenstein:test monte-cristo
    """
    run(
        ctx,
        lambda db: db.perplexity(
            names, interval=interval, accuracy=accuracy, seed=seed, **file_options(ctx)
        ),
    )
