"""Commands that make a model."""

from typing import Annotated

from typer import Argument, Context, Option, Typer

from lmsql.cli.completion import model_names, text_names
from lmsql.cli.options import (
    DEV_HELP,
    SMOOTHING_HELP,
    TEXT_HELP,
    Discount,
    Lambda,
    ModelName,
    Order,
    OrderWeights,
    Replace,
)
from lmsql.cli.shared import Command, TextCommand, forwarded, on_either_engine, option_group, run
from lmsql.core.choices import Smoothing
from lmsql.core.options import CountOptions

app = Typer()


class TrainCommand(Command):
    """A command that counts a text for a model."""

    groups = (option_group(CountOptions), *TextCommand.groups)


@app.command(cls=on_either_engine(TrainCommand))
def train(
    ctx: Context,
    model: ModelName,
    text: Annotated[
        list[str], Argument(metavar="TEXT...", autocompletion=text_names, help=TEXT_HELP)
    ],
    order: Order = 3,
    smoothing: Annotated[
        Smoothing, Option(metavar="NAME", help=SMOOTHING_HELP)
    ] = Smoothing.MODIFIED_KNESER_NEY,
    lambda_: Lambda = None,
    weights: OrderWeights = None,
    discount: Discount = None,
    dev: Annotated[
        str | None,
        Option(
            metavar="TEXT", autocompletion=text_names, help=f"{DEV_HELP}, to fit jelinek-mercer on."
        ),
    ] = None,
    prune: Annotated[
        str | None,
        Option(metavar="N,...", help="Drop n-grams seen at most this often, from order 1 up."),
    ] = None,
    replace: Replace = False,
) -> None:
    """Train an n-gram model, on one text or on several together.

    Example: lmsql train kn3 frankenstein:train --order 3 --replace
    """
    run(ctx, lambda db: db.train(model, text, **forwarded(ctx)))


@app.command(cls=TextCommand)
def mix(
    ctx: Context,
    model: ModelName,
    components: Annotated[
        list[str],
        Argument(metavar="COMPONENT...", autocompletion=model_names, help="The models to mix."),
    ],
    weights: Annotated[
        str | None,
        Option(metavar="W,...", help="One for each component, summing to 1. [default: equal]"),
    ] = None,
    dev: Annotated[
        str | None,
        Option(
            metavar="TEXT", autocompletion=text_names, help=f"{DEV_HELP}, to fit the weights on."
        ),
    ] = None,
    cache: Annotated[
        bool, Option("--cache", help="Add four components that predict from the text just read.")
    ] = False,
    replace: Replace = False,
) -> None:
    """Store a weighted sum of models as a model.

    Example: lmsql mix cached kn3 --cache --dev frankenstein:dev --replace
    """
    run(ctx, lambda db: db.mix(model, components, **forwarded(ctx)))


@app.command(cls=Command)
def prune(
    ctx: Context,
    new: Annotated[str, Argument(metavar="NEW", help="The smaller model's name.")],
    model: Annotated[
        str,
        Argument(
            metavar="MODEL", autocompletion=model_names, help="A trained, imported or mixed model."
        ),
    ],
    size: Annotated[
        int | None, Option(metavar="N", help="Keep at most this many n-grams, unigrams included.")
    ] = None,
    threshold: Annotated[
        float | None,
        Option(
            help="Drop each n-gram that lowers perplexity by less than this part, such as 1e-7."
        ),
    ] = None,
    replace: Replace = False,
) -> None:
    """Store a smaller model, without the n-grams that matter least.

    Example: lmsql prune small kn3 --size 20000 --replace
    """
    run(ctx, lambda db: db.prune(new, model, **forwarded(ctx)))


@app.command(cls=Command)
def index(
    ctx: Context,
    model: ModelName,
    drop: Annotated[bool, Option("--drop", help="Remove the index.")] = False,
) -> None:
    """Build a model's lookup index, for fast scoring.

    score, perplexity, rerank and generate then use it, and give the same answers.

    Example: lmsql index kn3
    """
    run(ctx, lambda db: db.index(model, drop=drop))
