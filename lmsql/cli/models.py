"""Commands that ask a model for probabilities."""

import sys
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer

from lmsql.cli.options import (
    History,
    ModelName,
    Replace,
    Top,
)
from lmsql.cli.shared import (
    Command,
    Common,
    TextCommand,
    connected,
    file_options,
    on_either_engine,
    run,
)
from lmsql.core.choices import ScoreUnit
from lmsql.report.formats import Format
from lmsql.report.output import emit, print_text
from lmsql.report.terminal import Screen

if TYPE_CHECKING:
    import polars as pl

    from lmsql.library.warehouse import Warehouse

app = Typer()

# More would push the table far off the screen.
SHADED_SENTENCES = 20


@app.command(cls=Command)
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
    run(ctx, lambda db: db.prob(model, word, after=after, explain=explain))


@app.command(cls=Command)
def predict(ctx: Context, model: ModelName, after: History = "", top: Top = 10) -> None:
    """List the likeliest next words.

    Example: lmsql predict kn3 --after "of the"
    """
    run(ctx, lambda db: db.predict(model, after=after, top=top))


@app.command(cls=on_either_engine(TextCommand))
def score(
    ctx: Context,
    model: ModelName,
    source: Annotated[
        str | None,
        Argument(metavar="[TEXT]", help="A corpus, a part such as book:test, or a file."),
    ] = None,
    text: Annotated[str | None, Option(metavar="WORDS", help="Score these words.")] = None,
    by: Annotated[ScoreUnit, Option(help="What a row is.")] = ScoreUnit.SENTENCE,
    against: Annotated[
        str | None, Option(metavar="MODEL", help="Add the cross-entropy difference from this one.")
    ] = None,
    save: Annotated[
        str | None,
        Option(
            metavar="COLUMN", help="Keep each document's perplexity, or difference, as metadata."
        ),
    ] = None,
    replace: Replace = False,
    top: Annotated[
        int | None, Option(help="Rows to show, with --by type (default 20) or --save. 0 is all.")
    ] = None,
) -> None:
    """Score text with a model. On a terminal, sentences are also shaded by surprise.

    Example: lmsql score kn3 --text "I beheld the wretch." --by token
    """

    def scores(db: "Warehouse", factors: int = 0) -> "pl.DataFrame":
        options = file_options(ctx)
        return db.score(
            model,
            source,
            text=text,
            by=by,
            against=against,
            save=save,
            replace=replace,
            top=top,
            factors=factors,
            **options,
        )

    screen = _colour_screen(ctx.obj[Common])
    if screen is None or by is not ScoreUnit.SENTENCE:
        run(ctx, scores)
        return
    sentences = scores(connected(ctx), SHADED_SENTENCES)
    emit(sentences.drop("factors"), None, None)

    from lmsql.report.shading import shaded

    print_text([shaded(sentences, screen)])


def _colour_screen(common: Common) -> Screen | None:
    """The terminal, if the result goes there as a table and it may be coloured."""
    if common.show_sql or common.output or common.format not in (None, Format.TABLE):
        return None
    screen = Screen.of(sys.stdout)
    return screen if screen and screen.styled else None
