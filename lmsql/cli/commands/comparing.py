"""Commands that say how texts differ."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer

from lmsql.cli.completion import text_names
from lmsql.cli.options import (
    TEXT_HELP,
    GroupBy,
    Order,
    PunctuationOption,
    Seed,
    Stopwords,
    UnitOption,
)
from lmsql.cli.shared import Common, TextCommand, connected, forwarded, is_for_reading, run
from lmsql.core.choices import Section
from lmsql.core.errors import require
from lmsql.core.frames import DataFrame, Result
from lmsql.core.notices import notice
from lmsql.core.options import PUNCTUATION_HELP
from lmsql.core.settings import Punctuation, Unit
from lmsql.report.charts import drawing
from lmsql.report.formats import PAGE_SUFFIXES
from lmsql.report.output import check_drawing

if TYPE_CHECKING:
    from lmsql.compare.comparison import Comparison
    from lmsql.library.warehouse import Warehouse

from lmsql.cli.shared import table_screen
from lmsql.report.citations import as_cited

app = Typer()


@app.command(cls=TextCommand)
def keywords(
    ctx: Context,
    a: Annotated[str, Argument(metavar="A", autocompletion=text_names, help=TEXT_HELP)],
    b: Annotated[
        str | None,
        Argument(metavar="B", autocompletion=text_names, help="The text to set it against."),
    ] = None,
    group_by: GroupBy = None,
    n: Annotated[int, Option("-n", help="How many words in a row.")] = 1,
    top: Annotated[
        int, Option(help="How many rows to show, half from each side; 0 is all, and implies --all.")
    ] = 20,
    all: Annotated[
        bool,
        Option(
            "--all", help="Also list words that come in bursts, such as names (q_value from 0.05)."
        ),
    ] = False,
    min_count: Annotated[
        int, Option(help="Leave out n-grams seen less often in A and B together.")
    ] = 1,
    stopwords: Stopwords = None,
    unit: UnitOption = Unit.WORD,
    punctuation: PunctuationOption = Punctuation.BREAK,
) -> None:
    """List the words typical of each of two texts. A's are positive, and B's negative.

    With --group-by, each group of one text is set against the rest.

    Example: lmsql keywords frankenstein monte-cristo --top 10
    """
    run(ctx, lambda db: db.keywords(a, b, **forwarded(ctx)))


@app.command(cls=TextCommand)
def compare(
    ctx: Context,
    texts: Annotated[
        list[str],
        Argument(metavar="TEXT...", autocompletion=text_names, help="Corpora, parts or files."),
    ],
    group_by: GroupBy = None,
    section: Annotated[
        Section | None,
        Option(metavar="NAME", help=f"Give one table, or its chart: {', '.join(Section)}."),
    ] = None,
    after: Annotated[
        str | None,
        Option(
            metavar="WORDS",
            help="The history for next words. [default: the, or a language's commonest word]",
        ),
    ] = None,
    top: Annotated[int, Option(help="How many rows to show in each list; 0 is all.")] = 10,
    terms: Annotated[
        list[str] | None,
        Option(metavar="WORD,...", help="Words or phrases to follow through each text."),
    ] = None,
    stopwords: Stopwords = None,
    order: Order = 3,
    seed: Seed = 0,
    unit: UnitOption = Unit.WORD,
    punctuation: Annotated[
        Punctuation | None,
        Option(help=f"{PUNCTUATION_HELP} [default: break for word lists, keep for models]"),
    ] = None,
) -> None:
    """Compare texts: words, style and how each predicts the rest.

    --output FILE.html writes the whole report. With --section, FILE.svg or .png is its chart.

    Example: lmsql compare frankenstein monte-cristo --output report.html
    """
    common: Common = ctx.obj[Common]

    def command(db: "Warehouse") -> Result:
        comparison = db.compare(texts, **forwarded(ctx))
        tables: dict[str, DataFrame] = comparison
        if is_for_reading(ctx):
            from lmsql.report.readable_comparison import digest

            tables = digest(comparison)
        if section and table_screen(ctx):
            return as_cited(tables[section])
        return tables[section] if section else tables

    if (
        common.output
        and common.suffix in (*PAGE_SUFFIXES, *drawing.SUFFIXES)
        and not common.show_sql
    ):
        _check_drawable(common.suffix, section)
        check_drawing(common.format, common.output)
        comparison = connected(ctx).compare(texts, lookup=not section, **forwarded(ctx))
        _draw(comparison, section, common.output)
        return
    run(ctx, command)
    if is_for_reading(ctx) and not (section or common.output or common.show_sql):
        notice("--output report.html writes the whole report, and --section NAME one full table.")


def _check_drawable(suffix: str, section: Section | None) -> None:
    if suffix in PAGE_SUFFIXES:
        require(
            section is None,
            "The page holds every section. Leave --section out, or write its chart as .svg.",
        )
    else:
        require(
            section is not None,
            "A chart shows one section. Add one, such as --section keywords, or write the whole "
            "report with --output report.html.",
        )


def _draw(comparison: "Comparison", section: Section | None, file: Path) -> None:
    if section:
        from lmsql.report.charts.comparison import section_chart

        drawing.write_chart(section_chart(comparison, section), file)
    else:
        from lmsql.report.page.writing import write_page

        write_page(comparison, file)
        notice(f"Wrote {file}. Open it in a browser.")
