"""Commands that count, and show words in context."""

from typing import Annotated

from typer import Context, Option, Typer

from lmsql.cli.options import (
    Cql,
    PatternArgument,
    PunctuationOption,
    Seed,
    Stopwords,
    TextName,
    Top,
    UnitOption,
)
from lmsql.cli.shared import (
    TextCommand,
    connected,
    forwarded,
    on_either_engine,
    run,
    table_screen,
    with_textbook,
)
from lmsql.core.choices import Association, Side, Sort
from lmsql.core.settings import Punctuation, Unit
from lmsql.report.citations import as_cited
from lmsql.report.output import print_text

app = Typer()


@app.command(cls=with_textbook(on_either_engine(TextCommand)))
def ngrams(
    ctx: Context,
    text: TextName,
    n: Annotated[
        int | None,
        Option("-n", help="How many words in a row. [default: one more than --after has]"),
    ] = None,
    after: Annotated[
        str | None, Option(metavar="WORDS", help="Only n-grams that start with these words.")
    ] = None,
    top: Top = 20,
    min_count: Annotated[int, Option(help="Leave out n-grams seen less often.")] = 1,
    stopwords: Stopwords = None,
    boundaries: Annotated[
        bool, Option("--boundaries", help="Count <BOS> and <EOS> too, as a model does.")
    ] = False,
    unit: UnitOption = Unit.WORD,
    punctuation: PunctuationOption = Punctuation.BREAK,
) -> None:
    """List the commonest words or n-grams.

    Example: lmsql ngrams frankenstein -n 2 --after the --top 5
    """
    run(ctx, lambda db: db.ngrams(text, **forwarded(ctx)))


@app.command(cls=TextCommand)
def concordance(
    ctx: Context,
    text: TextName,
    phrase: PatternArgument,
    cql: Cql = False,
    sort: Annotated[
        Sort,
        Option(
            parser=str,
            metavar="position|left|right|COLUMN",
            help="In reading order, by the words to one side, or by a column of the documents.",
        ),
    ] = Sort.POSITION,
    width: Annotated[
        int, Option(help="Characters of context on each side; 0 is the whole sentence.")
    ] = 60,
    top: Top = 50,
    columns: Annotated[
        str | None,
        Option(metavar="NAME,...", help="Add columns of the documents, such as title,heading."),
    ] = None,
    sample: Annotated[int | None, Option(metavar="N", help="Draw this many at random.")] = None,
    seed: Seed = 0,
    across: Annotated[
        bool, Option("--across", help="Let the context, and a phrase, run over sentence ends.")
    ] = False,
    only: Annotated[
        str | None, Option(metavar="COLUMN=VALUE", help="Search only the documents with a value.")
    ] = None,
    skip: Annotated[int, Option(metavar="N", help="Leave out the first lines.")] = 0,
    numbered: Annotated[
        bool, Option("--numbered", help="Add each line's number, and the count of all matches.")
    ] = False,
    unit: UnitOption = Unit.WORD,
    punctuation: PunctuationOption = Punctuation.BREAK,
) -> None:
    """Show a phrase or pattern in its original context.

    Example: lmsql concordance frankenstein "the cottage" --sort right
    """
    # Whole sentences need a table's wrapping.
    if width and (screen := table_screen(ctx)):
        lines = connected(ctx).concordance(text, phrase, **forwarded(ctx))

        from lmsql.report.terminal.concordance import aligned_lines

        print_text(aligned_lines(lines, screen))
    elif table_screen(ctx):
        run(
            ctx,
            lambda db: as_cited(
                db.concordance(text, phrase, **forwarded(ctx)), "document", "chapter"
            ),
        )
    else:
        run(ctx, lambda db: db.concordance(text, phrase, **forwarded(ctx)))


@app.command(cls=TextCommand)
def read(
    ctx: Context,
    text: TextName,
    sentence: Annotated[int, Option(metavar="N", help="Start at this sentence.")] = 1,
    document: Annotated[
        int | None, Option(metavar="N", help="Start at this document instead.")
    ] = None,
    top: Top = 20,
    mark: Annotated[
        str | None, Option(metavar="PATTERN", help="Add the characters that each match spans.")
    ] = None,
    cql: Cql = False,
    unit: UnitOption = Unit.WORD,
    punctuation: PunctuationOption = Punctuation.BREAK,
) -> None:
    """Read on from a sentence, such as one that a concordance names.

    Example: lmsql read frankenstein --sentence 700 --top 5
    """
    shown = as_cited if table_screen(ctx) else lambda table: table
    run(ctx, lambda db: shown(db.read(text, **forwarded(ctx))))


@app.command(cls=TextCommand)
def collocates(
    ctx: Context,
    text: TextName,
    word: PatternArgument,
    cql: Cql = False,
    pos: Annotated[
        str | None, Option(metavar="TAG", help="Keep one part of speech, such as ADJ.")
    ] = None,
    window: Annotated[int, Option(help="How many words to each side, within the sentence.")] = 5,
    side: Annotated[Side, Option(help="Where to look.")] = Side.BOTH,
    measure: Annotated[Association, Option(help="What to rank by.")] = Association.LOG_DICE,
    top: Top = 20,
    min_count: Annotated[int, Option(help="Leave out words seen less often in the window.")] = 1,
    stopwords: Stopwords = None,
    unit: UnitOption = Unit.WORD,
    punctuation: PunctuationOption = Punctuation.DROP,
) -> None:
    """List the words that are unusually common near a pattern.

    Example: lmsql collocates frankenstein cottage --window 3 --stopwords en
    """
    run(ctx, lambda db: db.collocates(text, word, **forwarded(ctx)))


@app.command(cls=TextCommand)
def count(
    ctx: Context,
    text: TextName,
    pattern: PatternArgument,
    cql: Cql = False,
    top: Top = 20,
    min_count: Annotated[int, Option(help="Leave out values seen less often.")] = 1,
    unit: UnitOption = Unit.WORD,
    punctuation: PunctuationOption = Punctuation.BREAK,
) -> None:
    """Count what a pattern's matches are, or what fills its label.

    Example: lmsql count frankenstein --cql '"my" x:[] "friend|cousin"'
    """
    run(ctx, lambda db: db.count(text, pattern, **forwarded(ctx)))
