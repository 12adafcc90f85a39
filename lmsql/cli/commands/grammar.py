"""Commands that tag a corpus, and those that need its tags."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, Typer

from lmsql.cli.completion import text_names
from lmsql.cli.options import TextName, Top, UnitOption
from lmsql.cli.shared import Command, TextCommand, forwarded, run
from lmsql.core.choices import NameType
from lmsql.core.escaping import one_line
from lmsql.core.frames import DataFrame
from lmsql.core.settings import Unit
from lmsql.report.charts.drawing import Chart

app = Typer()


@app.command(cls=Command)
def annotate(
    ctx: Context,
    corpus: Annotated[
        str, Argument(metavar="CORPUS", autocompletion=text_names, help="A stored corpus.")
    ],
    model: Annotated[
        str | None,
        Option(
            metavar="NAME|DIR",
            help="A spaCy pipeline. [default: the language's small one, such as en_core_web_sm]",
        ),
    ] = None,
    replace: Annotated[
        bool, Option("--replace", help="Tag everything again, and not only what is missing.")
    ] = False,
) -> None:
    """Tag and parse a corpus, and find its names, with spaCy.

    Example: lmsql annotate frankenstein --model en_core_web_sm
    """
    run(ctx, lambda db: db.annotate(corpus, **forwarded(ctx)))


@app.command(cls=TextCommand)
def sketch(
    ctx: Context,
    text: TextName,
    word: Annotated[str, Argument(metavar="WORD", help="One word, in any of its inflections.")],
    pos: Annotated[
        str | None, Option(metavar="TAG", help="Only its uses as one part of speech, such as NOUN.")
    ] = None,
    relation: Annotated[
        str | None,
        Option(metavar="NAMES", help="Only these relations. Adjectives are modifier,predicate."),
    ] = None,
    against: Annotated[
        str | None,
        Option(
            metavar="TEXT", autocompletion=text_names, help="Set another text's uses beside them."
        ),
    ] = None,
    top: Annotated[int, Option(help="How many rows to show for each relation; 0 is all.")] = 5,
    min_count: Annotated[int, Option(help="Leave out companions seen less often.")] = 1,
    unit: UnitOption = Unit.LEMMA,
) -> None:
    """List a word's modifiers, subjects, objects and the like.

    Example: lmsql sketch frankenstein creature --pos NOUN
    """
    run(ctx, lambda db: db.sketch(text, word, **forwarded(ctx)))


@app.command(cls=TextCommand)
def entities(
    ctx: Context,
    text: TextName,
    type: Annotated[
        NameType | None, Option(case_sensitive=False, help="Only names of this type.")
    ] = None,
    aliases: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="A table of name, alias and perhaps type, to count names as one."
        ),
    ] = None,
    network: Annotated[
        bool,
        Option("--network", help="Pairs that share a paragraph. --output FILE.svg draws them."),
    ] = False,
    top: Top = 20,
    min_count: Annotated[int, Option(help="Leave out what is seen less often.")] = 1,
) -> None:
    """List the people, places and organizations that a text names.

    Example: lmsql entities frankenstein --type person --top 10
    """

    def chart(pairs: DataFrame) -> Chart:
        from lmsql.report.charts.network import network_chart

        subtitle = f"The {pairs.height:,} pairs of names that share most paragraphs in {text}."
        return network_chart(pairs, one_line(subtitle))

    run(ctx, lambda db: db.entities(text, **forwarded(ctx)), chart=chart if network else None)
