"""Finding a text's themes, without a list of words."""

from typing import TYPE_CHECKING, Annotated, Unpack

from lmsql.analysis.trends.periods import parse_bin, periods_of
from lmsql.commands.choosing import Where, chosen, grouped
from lmsql.commands.declaration import command
from lmsql.commands.shared import GroupBy, Replace, SampleBy, Seed, TextName, TokenUnit
from lmsql.core.choices import Punctuation, TokenSelection, TopicSection, Unit, choose
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import notice
from lmsql.core.options import LoadAndChartOptions
from lmsql.core.parameters import DataFrame, Location, Option
from lmsql.corpus.opening import open_text, short_label
from lmsql.corpus.query_tokens import stop_list, usual_stop_list
from lmsql.engine.session import Session
from lmsql.output.charts.figure import Figure

if TYPE_CHECKING:
    from lmsql.analysis.topics import Passages

MOST_TOPICS = 200
MOST_ROWS = 10_000_000
MOST_QUOTED = 200_000
_USUAL_TOP = {TopicSection.WORDS: 10, TopicSection.PASSAGES: 3, TopicSection.DOCUMENTS: 0}


@command()
def topics(
    session: Session,
    text: TextName,
    *,
    count: Annotated[int, Option("How many topics.", least=2, most=MOST_TOPICS)] = 20,
    passage: Annotated[
        int, Option("About how many words make a passage.", least=10, most=1_000_000)
    ] = 300,
    section: Annotated[str, Option("Which table.", choices=TopicSection)] = "words",
    by: Annotated[
        str | None, Option("Give the shares along a column or SQL expression.", "COLUMN")
    ] = None,
    bin: Annotated[
        str | float | None, Option("Join a column's values into periods.", "N|month|year|decade")
    ] = None,
    top: Annotated[
        int | None,
        Option(
            "How many words or passages of a topic, or topics of a document; 0 is all.",
            least=0,
            unset="10, 3 or all",
        ),
    ] = None,
    save: Annotated[
        str | None, Option("Keep the tables NAME_words and NAME_documents.", "NAME")
    ] = None,
    replace: Replace = False,
    stopwords: Annotated[
        Location | None,
        Option("Leave out these words.", "FILE|LANGUAGE", unset="those of the text's language"),
    ] = None,
    unit: TokenUnit = "word",
    seed: Seed = 0,
    where: Where = None,
    group_by: GroupBy = None,
    sample_by: SampleBy = None,
    **options: Unpack[LoadAndChartOptions],
) -> DataFrame:
    """Find a text's themes, without a list of words.

    `stability` is the share of a topic's first words that come back together in half of the
    passages. `chart` draws the shares, as .svg, .png, .pdf, .html or .vl.json.

    >>> db.topics("monte-cristo", count=10)
    """
    from lmsql.catalog.saved import claim, save_tables

    wanted, counted_as = choose(TopicSection, section), choose(Unit, unit)
    figure = Figure.taken_from(session, options)
    parse_bin(bin)
    require(by is not None or bin is None, f"{option('bin')} goes with {option('by')}.")
    is_divided = wanted is TopicSection.WORDS and (by, group_by) != (None, None)
    require(
        is_divided or sample_by is None,
        f"{option('sample_by')} is for the intervals of {option('by')} or {option('group_by')}.",
    )
    require(
        wanted is TopicSection.WORDS or not (by or figure),
        f"The section {wanted} has no periods and no chart. Leave {option('section')} out.",
    )
    names = [] if save is None else [f"{save}_words", f"{save}_documents"]
    for name in names:
        claim(session, name, replace)
    source = chosen(open_text(session, text, options), where)
    periods = None if by is None else periods_of(source, by, bin)
    groups = grouped(source, group_by)
    labels = groups.rows if groups else None

    from lmsql.analysis.topics import FIRST_WORDS, Passages, Topics

    if stopwords is None:
        stopped = usual_stop_list(source.tokenizer, counted_as)
    else:
        stopped = stop_list(stopwords, [source], TokenSelection(counted_as, Punctuation.DROP))
    passages = Passages(source, passage, counted_as, stopped, seed)
    top = _USUAL_TOP[wanted] if top is None else top
    if wanted is not TopicSection.WORDS:
        _check_rows(passages, wanted, count, top)
    found = Topics.of(passages, count)
    found.mention(count)
    if is_divided:
        rows = found.divided_table(top, periods, labels, sample_by)
    elif wanted is TopicSection.WORDS:
        rows = found.word_table(top)
    elif wanted is TopicSection.PASSAGES:
        rows = found.passage_table(top, labels)
    else:
        rows = found.document_table(top, labels)
    is_quoted = wanted is TopicSection.PASSAGES
    if top and (is_quoted or (wanted is TopicSection.DOCUMENTS and top < count)):
        each = "topic" if is_quoted else "document"
        notice(f"Showing the top {top:,} of each {each}. {option('top', 0)} shows them all.")
    table = session.duckdb.frame(rows)
    if figure:
        from lmsql.output.charts.topics import shares_chart

        figure.draw(shares_chart(table, periods, short_label(source)))
    if names:
        words = found.word_table(top if wanted is TopicSection.WORDS else FIRST_WORDS)
        save_tables(session, {names[0]: words, names[1]: found.document_table(0)}, replace)
        notice(f"Saved the tables {' and '.join(names)}.")
    return table


def _check_rows(passages: "Passages", wanted: TopicSection, count: int, top: int) -> None:
    """Refuse, before the work, a table too long to hold."""
    if wanted is TopicSection.PASSAGES:
        rows, most = count * min(top or MOST_ROWS, passages.listed.height), MOST_QUOTED
    else:
        rows, most = passages.text.sizes.documents * min(top or count, count), MOST_ROWS
    if rows > most:
        raise LmsqlError(
            f"That makes up to {rows:,} rows, and the limit is {most:,}. Lower {option('top')}, "
            f"or keep every document's shares with {option('save', 'NAME')}."
        )
