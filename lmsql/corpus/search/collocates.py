"""The `collocates` command: the words that occur near a word, phrase or pattern."""

from dataclasses import replace
from typing import Unpack

from lmsql.core.choices import Association, Side
from lmsql.core.errors import require
from lmsql.core.frames import DataFrame
from lmsql.core.notices import notice
from lmsql.core.options import Location
from lmsql.core.settings import Punctuation, Reading, choose
from lmsql.corpus.load.opening import Input, open_text
from lmsql.corpus.query_tokens import stop_list
from lmsql.corpus.search.neighbours import Neighbours
from lmsql.corpus.search.phrases import drops_marks
from lmsql.corpus.search.queries import Query, check_pos
from lmsql.engine.relations import Relation, relation
from lmsql.engine.session import Session, check_top
from lmsql.text.options import LoadOptions

WIDEST_WINDOW = 50


def collocates(
    session: Session,
    text: Input,
    word: str,
    *,
    cql: bool = False,
    pos: str | None = None,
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
    """The words within `window` words of a word or phrase in its sentence, ranked by `measure`.

    With `cql`, `word` is a pattern in the query language. `pos` keeps one part of speech.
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
    # A pattern, or a word such as C++, names its marks itself. Only the windows pass over them.
    node = replace(reading, punctuation=Punctuation.KEEP) if cql else reading
    if drops_marks(source, node, word):
        node = replace(reading, punctuation=Punctuation.BREAK)
    query = Query.of(source, word, node, cql=cql)
    pos = pos and check_pos(source, pos)
    neighbours = Neighbours(source, reading, by_pos=bool(pos))
    matches = found = session.reused(query.search.matches())
    if reading.punctuation is not Punctuation.KEEP and node.punctuation is not Punctuation.DROP:
        tokens = source.tokens()
        matches = relation(
            "collocates/word_ends", matches=found, tokens=tokens.stream, spellings=tokens.spellings
        )

    def windows() -> Relation:
        rows = neighbours.rows(window, window)
        return relation("collocates/windows", neighbours=rows, window=window)

    sides = relation(
        "collocates/sides", windows=windows(), matches=matches, side=way, window=window
    )
    measures = relation(
        "collocates/measures",
        pairs=session.reused(relation("collocates/pairs", sides=sides)),
        margins=relation("collocates/margins", windows=windows(), side=way),
        matches=matches,
        alphabet=neighbours.alphabet,
        pos=pos,
        min_count=min_count,
        stopwords=stop_list(stopwords, [source], reading) if stopwords else None,
    )
    table = session.answer_ranked(measures, f"round({ranking}, 9) desc, count desc, word", top)
    if query.report(found) and table.is_empty():
        notice(f"'{word}' has no collocates here. Try a wider --window, or fewer filters.")
    return table
