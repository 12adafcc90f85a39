"""Commands that load, list, check, split and remove."""

from typing import Annotated

from typer import Argument, Context, Option, Typer

from lmsql.cli.completion import text_names
from lmsql.cli.options import AnyName, Replace, Seed
from lmsql.cli.shared import Command, TextCommand, forwarded, on_either_engine, run
from lmsql.core.choices import SplitUnit, SubsetUnit
from lmsql.core.errors import LmsqlError

app = Typer()


@app.command(cls=on_either_engine(TextCommand))
def add(
    ctx: Context,
    name: Annotated[str, Argument(metavar="NAME", help="A name for the corpus.")],
    sources: Annotated[
        list[str],
        Argument(
            metavar="SOURCE...",
            help="Files, folders, globs, gutenberg:84, or - for standard input.",
        ),
    ],
    replace: Replace = False,
    append: Annotated[bool, Option("--append", help="Add to a corpus that exists.")] = False,
) -> None:
    """Load text as a corpus.

    It reads plain text, Markdown, HTML, XML and TEI, EPUB, DOCX, ODT, RTF, PDF, subtitles (SRT,
    VTT), CoNLL-U and vertical files (VRT), tables with a document a row (CSV, TSV, XLSX, JSON,
    JSON Lines, Parquet), and any of them compressed or in a zip.

    Example: lmsql add frankenstein frankenstein.txt
    """
    run(ctx, lambda db: db.add(name, sources, **forwarded(ctx)))


@app.command("list", cls=Command)
def list_(ctx: Context) -> None:
    """List the corpora, parts and models.

    Example: lmsql list --format json
    """
    run(ctx, lambda db: db.list())


@app.command(cls=Command)
def show(ctx: Context, name: AnyName) -> None:
    """Describe a corpus, part or model.

    Example: lmsql show frankenstein
    """
    run(ctx, lambda db: db.show(name))


@app.command(cls=Command)
def drop(ctx: Context, name: AnyName) -> None:
    """Remove a corpus, part or model.

    A corpus takes its parts with it. Models that were trained on it stay whole.

    Example: lmsql drop frankenstein:dev
    """
    run(ctx, lambda db: db.drop(name))


@app.command(cls=Command)
def check(ctx: Context) -> None:
    """Verify every file of the warehouse, and name what is damaged.

    Each file is read whole and compared with its checksum. The exit code is 1 if any differs.

    Example: lmsql check
    """
    found = run(ctx, lambda db: db.check())
    if found is None or (damaged := found.filter(status="damaged")).is_empty():
        return
    remedy = "Restore the files from a copy, or `lmsql drop` what is damaged and make it again."
    if set(damaged["kind"]) == {"index"}:
        remedy = "Only indexes are, and `lmsql index MODEL` builds one again."
    if set(damaged["kind"]) == {"backup"}:
        remedy = "No data is lost, and the next command that stores or drops something renews it."
    if set(damaged["kind"]) == {"log"}:
        remedy = "No corpus or model is. Restore the file that is named, or delete it."
    raise LmsqlError(f"Damaged: {', '.join(damaged['name'])}. {remedy}")


@app.command(cls=on_either_engine(Command))
def split(
    ctx: Context,
    text: Annotated[
        str, Argument(metavar="TEXT", autocompletion=text_names, help="A stored corpus or part.")
    ],
    shares: Annotated[
        str, Option(metavar="A/B/C", help="Percentages for train/dev/test, or train/test.")
    ] = "80/10/10",
    by: Annotated[
        SplitUnit, Option(help="What is dealt out. block cuts in reading order.")
    ] = SplitUnit.SENTENCE,
    seed: Seed = 0,
    prefix: Annotated[
        str | None, Option(metavar="NAME", help="Name the parts NAME-train and so on.")
    ] = None,
    replace: Replace = False,
) -> None:
    """Split a corpus into the parts train, dev and test.

    Example: lmsql split frankenstein --shares 90/10 --by paragraph --replace
    """
    run(ctx, lambda db: db.split(text, **forwarded(ctx)))


@app.command(cls=Command)
def subset(
    ctx: Context,
    corpus: Annotated[
        str, Argument(metavar="CORPUS", autocompletion=text_names, help="A stored corpus or part.")
    ],
    part: Annotated[str, Argument(metavar="PART", help="A name for the new part.")],
    where: Annotated[str, Option(metavar="SQL", help="A condition on the columns of documents.")],
    by: Annotated[
        SubsetUnit, Option(help="By sentence, the condition also sees the columns of sentences.")
    ] = SubsetUnit.DOCUMENT,
    replace: Replace = False,
) -> None:
    """Make a part of what meets an SQL condition.

    Example: lmsql subset frankenstein questions --by sentence --where "contains(text, '?')"
    """
    run(ctx, lambda db: db.subset(corpus, part, **forwarded(ctx)))
