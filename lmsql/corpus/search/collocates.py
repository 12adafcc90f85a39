"""The `collocates` command: the words that occur near a word."""

from typing import Unpack

from lmsql.core.choices import Association, Side
from lmsql.core.errors import require
from lmsql.core.frames import DataFrame
from lmsql.core.notices import notice
from lmsql.core.options import Location
from lmsql.core.settings import Reading, choose
from lmsql.corpus.load.opening import Input, open_text
from lmsql.corpus.query_tokens import stop_list
from lmsql.corpus.search.phrase_search import Search
from lmsql.engine.relations import Relation, relation
from lmsql.engine.session import Session, check_top
from lmsql.text.options import LoadOptions

WIDEST_WINDOW = 50


def collocates(
    session: Session,
    text: Input,
    word: str,
    *,
    window: int = 5,
    side: str = "both",
    measure: str = "log_dice",
    top: int = 20,
    min_count: int = 1,
    stopwords: Location | None = None,
    unit: str = "word",
    punctuation: str = "drop",
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """The words within `window` words of a word in its sentence, ranked by `measure`.

    `measure` is log_dice, pmi, g2, t_score or count, and `side` is left, right or both.
    """
    check_top(top)
    require(
        1 <= window <= WIDEST_WINDOW, f"--window must be from 1 to {WIDEST_WINDOW}, not {window}."
    )
    require(min_count >= 1, f"--min-count must be 1 or more, not {min_count}.")
    way, ranking = choose(Side, side), choose(Association, measure)
    reading = Reading.of(unit, punctuation)
    source = open_text(session, text, options)
    search = Search.typed(source, reading, word)
    require(
        len(search.phrases[0]) == 1,
        f"'{word}' is {len(search.phrases[0])} tokens, and collocates takes one. "
        "To make a phrase one token, add the text with --phrases.",
    )

    def windows() -> Relation:
        """A new relation for each use, so that it streams: a shared one is held in memory."""
        neighbours = search.neighbours(window, window, reading.punctuation)
        return relation("collocates/windows", neighbours=neighbours, window=window)

    pairs = relation(
        "collocates/pairs", windows=windows(), slots=search.slots, side=way, window=window
    )
    measures = relation(
        "collocates/measures",
        pairs=session.reused(pairs),
        margins=relation("collocates/margins", windows=windows(), side=way),
        slots=search.slots,
        alphabet=search.alphabet,
        min_count=min_count,
        stopwords=stop_list(stopwords, [source], reading) if stopwords else None,
    )
    found = session.answer_ranked(measures, f"round({ranking}, 9) desc, count desc, word", top)
    if found.is_empty() and search.count():
        notice(f"'{word}' has no collocates here. Try a wider --window, or fewer filters.")
    elif found.is_empty():
        search.report_absence()
    return found
