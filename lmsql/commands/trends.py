"""Following words through a text, or over time."""

from collections.abc import Sequence
from typing import Annotated, Unpack

from lmsql.analysis.trends.movers import Choice, movers
from lmsql.analysis.trends.periods import BINS, POSITION, check_bins, periods_of
from lmsql.analysis.trends.rates import Rates
from lmsql.analysis.trends.timeline import Timeline
from lmsql.commands.choosing import Where, chosen, grouped
from lmsql.commands.declaration import command
from lmsql.commands.shared import (
    PATTERN_HELP,
    Bin,
    Bins,
    Cql,
    GroupBy,
    Marks,
    MinCount,
    SampleBy,
    Stopwords,
    TextName,
    TokenUnit,
)
from lmsql.core.choices import TokenSelection
from lmsql.core.errors import option, require
from lmsql.core.notices import notice
from lmsql.core.options import LoadAndChartOptions
from lmsql.core.parameters import Argument, DataFrame, Location, Option, flattened
from lmsql.corpus.opening import open_text, short_label
from lmsql.corpus.query_tokens import stop_list
from lmsql.engine.session import Session
from lmsql.output.charts.figure import Figure


@command()
def trends(
    session: Session,
    text: TextName,
    *patterns: Annotated[
        str | Sequence[str], Argument(PATTERN_HELP, "PATTERN", unset="the words that rise and fall")
    ],
    by: Annotated[
        str, Option("Through each work, or by a column or SQL expression.", "position|COLUMN")
    ] = "position",
    bins: Bins = None,
    bin: Bin = None,
    dictionary: Annotated[
        Location | None, Option("Follow the categories of a file or a saved table.", "FILE")
    ] = None,
    cql: Cql = False,
    top: Annotated[int, Option("With no pattern, how many words; 0 is all.", least=0)] = 20,
    all: Annotated[bool, Option("Choose the words by tau alone, significant or not.")] = False,
    min_count: MinCount = 1,
    stopwords: Stopwords = None,
    unit: TokenUnit = "word",
    punctuation: Marks = "break",
    where: Where = None,
    group_by: GroupBy = None,
    sample_by: SampleBy = None,
    **options: Unpack[LoadAndChartOptions],
) -> DataFrame:
    """Follow words through a text or over time.

    Each rate has a 95% interval. `chart` draws them, as .svg, .png, .pdf, .html or .vl.json.

    >>> db.trends("frankenstein", "elizabeth", "clerval", bins=10)
    """
    selection, typed = TokenSelection.of(unit, punctuation), flattened(patterns)
    check_bins(by, bin, bins)
    follows = bool(typed) or dictionary is not None
    bins = BINS if bins is None else bins
    require(
        not follows or not (stopwords or all or min_count > 1),
        f"{option('stopwords')}, {option('min_count')} and {option('all', True)} filter the "
        "words that rise and fall. Name no pattern.",
    )
    figure = Figure.taken_from(session, options)
    require(
        follows or not (figure and group_by),
        f"A chart of rising words is of one group. Choose it with {option('where')}.",
    )
    source = chosen(open_text(session, text, options), where)
    periods = None if by == POSITION else periods_of(source, by, bin)
    timeline = Timeline(
        source, selection, periods, bins, grouped(source, group_by), sample_by, follows
    )
    if follows:
        rates = Rates.of(timeline, typed, dictionary, cql=cql)
        table = session.answer(rates.table())
        notice(timeline.describe())
        rates.report_absent(table)
    else:
        stopped = stop_list(stopwords, [source], selection) if stopwords else None
        table = movers(timeline, Choice(top, not all, min_count, stopped))
    if figure:
        from lmsql.output.charts.trends import Axis, movers_chart, rates_chart

        axis = Axis.of(periods, bins)
        if follows:
            shares = None if periods or group_by else session.engine.frame(rates.shares())
            figure.draw(rates_chart(table, axis, short_label(source), shares))
        else:
            figure.draw(movers_chart(table, axis, short_label(source)))
    return table
