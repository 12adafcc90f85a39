"""The `trends` command."""

from collections.abc import Sequence
from typing import Unpack

from lmsql.core.errors import require
from lmsql.core.frames import DataFrame
from lmsql.core.notices import notice
from lmsql.core.options import Location
from lmsql.core.settings import Reading
from lmsql.corpus.load.opening import Input, flattened, open_text, short_label
from lmsql.corpus.query_tokens import stop_list
from lmsql.engine.session import Session, check_top
from lmsql.report.output import chart_path
from lmsql.text.options import LoadOptions

POSITION = "position"
MOST_BINS = 10_000


def trends(
    session: Session,
    text: Input,
    *patterns: str | Sequence[str],
    by: str = POSITION,
    bins: int | None = None,
    bin: str | float | None = None,
    dictionary: Location | None = None,
    cql: bool = False,
    top: int = 20,
    all: bool = False,
    min_count: int = 1,
    stopwords: Location | None = None,
    chart: Location | None = None,
    unit: str = "word",
    punctuation: str = "break",
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """The rates of phrases, patterns or a dictionary's categories, with 95% intervals.

    `by` is position, in `bins` equal parts, or a column or SQL expression, whose values `bin`
    joins: a number, month, year or decade. With nothing to follow, it lists the `top` words that
    rise and fall. `chart` names a .svg, .png or .html file to draw it in.
    """
    from lmsql.compare.trends.movers import movers
    from lmsql.compare.trends.periods import parse_bin, periods_of
    from lmsql.compare.trends.rates import Rates
    from lmsql.compare.trends.samples import BINS, Samples
    from lmsql.compare.trends.terms import terms_of
    from lmsql.report.charts import drawing
    from lmsql.report.charts.trends import Axis, movers_chart, rates_chart

    check_top(top)
    reading, typed, size = Reading.of(unit, punctuation), flattened(patterns), parse_bin(bin)
    follows = bool(typed) or dictionary is not None
    require(by == POSITION or bins is None, "--bins divides by position. For a column, use --bin.")
    require(
        by != POSITION or bin is None, "--bin joins a column's values. Add --by, or use --bins."
    )
    bins = BINS if bins is None else bins
    require(1 <= bins <= MOST_BINS, f"--bins must be from 1 to {MOST_BINS:,}, not {bins}.")
    require(
        not follows or not (stopwords or all or min_count > 1),
        "--stopwords, --min-count and --all filter the words that rise and fall. Name no pattern.",
    )
    file, source = chart_path(session, chart), open_text(session, text, options)
    periods = None if by == POSITION else periods_of(source, by, size)
    axis = Axis.of(periods, bins)
    if follows:
        terms = terms_of(source, typed, dictionary, reading, cql=cql)
        rates = Rates(Samples.for_intervals(source, reading, periods, bins), terms)
        table = session.answer(rates.table())
        if periods and rates.samples.blocks > 1:
            notice("Each period is one document, so its interval comes from the document's parts.")
        for term in terms:
            if not table.filter(term=term.name)["count"].sum():
                term.report_absence(source)
    else:
        stopped = stop_list(stopwords, [source], reading) if stopwords else None
        samples = Samples(source, reading, periods, 1 if periods else bins, 1)
        table = movers(samples, top=top, all=all, min_count=min_count, stopwords=stopped)
    if file and follows:
        shares = None if periods else session.engine.frame(rates.shares())
        drawing.write_chart(rates_chart(table, axis, short_label(source), shares), file)
    elif file:
        drawing.write_chart(movers_chart(table, axis, short_label(source)), file)
    return table
