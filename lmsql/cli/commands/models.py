"""Commands that ask a model for probabilities, or for text."""

from typing import Annotated

from typer import Argument, Context, Option, Typer

from lmsql.cli.completion import model_names, text_names
from lmsql.cli.options import (
    TEXT_HELP,
    History,
    ModelName,
    Replace,
    Seed,
    Top,
)
from lmsql.cli.shared import (
    Command,
    TextCommand,
    connected,
    forwarded,
    on_either_engine,
    run,
    table_screen,
    with_textbook,
)
from lmsql.core.choices import ScoreUnit
from lmsql.report.output import emit, print_text

app = Typer()

# More would push the table far off the screen.
SHADED_SENTENCES = 20


@app.command(cls=with_textbook(Command))
def prob(
    ctx: Context,
    model: ModelName,
    word: Annotated[str, Argument(metavar="WORD", help="A word, <EOS> or <UNK>.")],
    after: History = "",
    explain: Annotated[
        bool, Option("--explain", help="Show each order's counts and arithmetic.")
    ] = False,
) -> None:
    """Give the probability of a word.

    Example: lmsql prob kn3 man --after "the old"
    """
    run(ctx, lambda db: db.prob(model, word, **forwarded(ctx)))


@app.command(cls=with_textbook(Command))
def predict(ctx: Context, model: ModelName, after: History = "", top: Top = 10) -> None:
    """List the likeliest next words.

    Example: lmsql predict kn3 --after "of the"
    """
    run(ctx, lambda db: db.predict(model, **forwarded(ctx)))


@app.command(cls=Command)
def generate(
    ctx: Context,
    model: ModelName,
    count: Annotated[int, Option(help="How many sentences.")] = 1,
    prompt: Annotated[str, Option(metavar="WORDS", help="What each one starts with.")] = "",
    temperature: Annotated[
        float, Option(help="Below 1 favours likely words, and 0 takes the likeliest.")
    ] = 1.0,
    max_tokens: Annotated[
        int | None, Option(help="The most to add. [default: 50 words, or 200 characters]")
    ] = None,
    seed: Seed = 0,
) -> None:
    """Sample sentences from a model.

    Example: lmsql generate kn3 --count 3 --prompt "My dear"
    """
    run(ctx, lambda db: db.generate(model, **forwarded(ctx)))


@app.command(cls=on_either_engine(TextCommand))
def score(
    ctx: Context,
    model: ModelName,
    source: Annotated[
        str | None, Argument(metavar="TEXT", autocompletion=text_names, help=TEXT_HELP)
    ] = None,
    text: Annotated[str | None, Option(metavar="WORDS", help="Score these words.")] = None,
    by: Annotated[ScoreUnit, Option(help="What a row is.")] = ScoreUnit.SENTENCE,
    against: Annotated[
        str | None,
        Option(
            metavar="MODEL",
            autocompletion=model_names,
            help="Add the cross-entropy difference from this one.",
        ),
    ] = None,
    save: Annotated[
        str | None,
        Option(
            metavar="COLUMN", help="Keep each document's perplexity, or difference, as metadata."
        ),
    ] = None,
    replace: Replace = False,
    top: Annotated[
        int | None,
        Option(
            help="Show only the costliest types, or the best documents; 0 is all. "
            "[default: 20 by type, else all]"
        ),
    ] = None,
) -> None:
    """Score text with a model. On a terminal, sentences are also shaded by surprise.

    Example: lmsql score kn3 --text "I beheld the wretch." --by token
    """
    screen = table_screen(ctx)
    if screen is None or not screen.styled or by is not ScoreUnit.SENTENCE:
        run(ctx, lambda db: db.score(model, source, **forwarded(ctx)))
        return
    sentences = connected(ctx).score(model, source, factors=SHADED_SENTENCES, **forwarded(ctx))
    emit(sentences.drop("factors"), None, None)

    from lmsql.report.terminal.shading import shaded

    print_text([shaded(sentences, screen)])
