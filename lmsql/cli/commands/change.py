"""Commands that follow words through a text, and group texts by style."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, Typer

from lmsql.cli.completion import text_names
from lmsql.cli.options import (
    PATTERN_HELP,
    Cql,
    GroupBy,
    PunctuationOption,
    Stopwords,
    TextName,
    UnitOption,
)
from lmsql.cli.shared import TextCommand, forwarded, run_or_draw, table_screen
from lmsql.core.choices import ClusterSection, DeltaMeasure
from lmsql.core.frames import DataFrame
from lmsql.core.settings import Punctuation, Unit
from lmsql.report.citations import as_cited, period_citations
from lmsql.report.terminal.screen import Screen

app = Typer()


@app.command(cls=TextCommand)
def trends(
    ctx: Context,
    text: TextName,
    patterns: Annotated[list[str] | None, Argument(metavar="PATTERN...", help=PATTERN_HELP)] = None,
    by: Annotated[
        str,
        Option(
            metavar="position|COLUMN", help="Through the text, or by a column or SQL expression."
        ),
    ] = "position",
    bins: Annotated[
        int | None, Option(help="How many equal parts, by position. [default: 20]")
    ] = None,
    bin: Annotated[
        str | None,
        Option(metavar="N|month|year|decade", help="Join a column's values into periods."),
    ] = None,
    dictionary: Annotated[
        Path | None,
        Option(metavar="FILE", help="Follow the categories of a table of category and term."),
    ] = None,
    cql: Cql = False,
    top: Annotated[
        int, Option(help="With no pattern, how many words to list; 0 is all, and implies --all.")
    ] = 20,
    all: Annotated[
        bool, Option("--all", help="Also list words whose trend may be chance.")
    ] = False,
    min_count: Annotated[int, Option(help="Leave out words seen less often.")] = 1,
    stopwords: Stopwords = None,
    unit: UnitOption = Unit.WORD,
    punctuation: PunctuationOption = Punctuation.BREAK,
) -> None:
    """Follow words through a text or over time.

    With no pattern, list those that rise and fall.

    --output FILE.svg, .png or .html draws the chart.

    Example: lmsql trends frankenstein elizabeth clerval --bins 10
    """
    shown = _cited if table_screen(ctx) else lambda table: table
    run_or_draw(
        ctx,
        lambda db, chart: shown(db.trends(text, patterns or [], chart=chart, **forwarded(ctx))),
        _plot,
    )


def _cited(table: DataFrame) -> DataFrame:
    """Our number for a chapter goes last, where the plot still finds it."""
    if not period_citations(table):
        return table
    return table[[*as_cited(table, "period").columns, "period"]]


def _plot(table: DataFrame) -> str:
    from lmsql.report.terminal.trends import small_plot

    return small_plot(table, Screen.of(sys.stdout))


@app.command(cls=TextCommand)
def cluster(
    ctx: Context,
    texts: Annotated[
        list[str],
        Argument(
            metavar="TEXT...",
            autocompletion=text_names,
            help="Corpora, parts or files. With --group-by corpus, each corpus is one leaf.",
        ),
    ],
    group_by: GroupBy = None,
    label: Annotated[
        str | None, Option(metavar="COLUMN", help="What to name and colour by, such as author.")
    ] = None,
    section: Annotated[ClusterSection, Option(help="Which table.")] = ClusterSection.NEAREST,
    words: Annotated[int, Option(help="How many of the commonest words to compare.")] = 500,
    measure: Annotated[DeltaMeasure, Option(help="Which Delta.")] = DeltaMeasure.COSINE,
    cull: Annotated[
        float, Option(metavar="PERCENT", help="Only words that this share of the documents have.")
    ] = 0,
    stopwords: Stopwords = None,
    counts: Annotated[bool, Option("--counts", help="Counts in the matrix, not rates.")] = False,
    unit: UnitOption = Unit.WORD,
    punctuation: PunctuationOption = Punctuation.DROP,
) -> None:
    """Find which documents are alike in style.

    --output FILE.svg, .png or .html draws the tree, or with --section map the map.

    Example: lmsql cluster frankenstein.txt --chapters --words 100
    """
    shown = as_cited if table_screen(ctx) and section != "matrix" else lambda table: table
    run_or_draw(ctx, lambda db, chart: shown(db.cluster(texts, chart=chart, **forwarded(ctx))))
