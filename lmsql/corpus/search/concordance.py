"""A phrase in its original context."""

import re
from collections.abc import Sequence
from typing import Unpack

from lmsql.core.choices import Sort
from lmsql.core.errors import require
from lmsql.core.frames import DataFrame
from lmsql.core.notices import notice
from lmsql.core.settings import Reading, choose
from lmsql.corpus.load.opening import Input, open_text
from lmsql.corpus.search.phrase_search import SORT_WORDS, Search, Slot
from lmsql.corpus.search.quoting import quoted_lines
from lmsql.corpus.texts import Text
from lmsql.engine.relations import relation
from lmsql.engine.session import Session, check_top, ranked
from lmsql.text.options import LoadOptions

WIDTH = 60
_WIDEST = 1_000_000
_SENTENCE_END = re.compile(r"[.!?…。！？؟।]\W*[\w*]")


def concordance(
    session: Session,
    text: Input,
    phrase: str,
    *,
    sort: str = "position",
    width: int = WIDTH,
    top: int = 50,
    unit: str = "word",
    punctuation: str = "break",
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """Each use of a phrase as it was written, with up to `width` characters on either side.

    `*` stands for a word or part of one. `sort` is position, left or right.
    """
    check_top(top)
    require(
        0 <= width <= _WIDEST,
        f"--width must be 0 (the whole sentence) or up to {_WIDEST:,} characters, not {width}.",
    )
    order, reading = choose(Sort, sort), Reading.of(unit, punctuation)
    search = Search.typed(open_text(session, text, options), reading, phrase)
    matches = session.reused(search.matches(order))
    keys = [] if order is Sort.POSITION else [f"key{k + 1}" for k in range(SORT_WORDS)]
    order_by = ", ".join([*keys, "sentence", "opens"])
    shown = relation(
        "concordance/first_matches", ranked=ranked(matches, order_by, top), order_by=order_by
    )
    lines = session.answer(quoted_lines(search.text, shown, width))
    total = session.engine.row(relation("common/row_count", rows=matches))["row_count"]
    if not total:
        search.report_absence()
    elif total > lines.height:
        notice(f"Showing {lines.height:,} of {total:,} matches. --top 0 shows them all.")
    if total and _SENTENCE_END.search(phrase):
        search.mention_across()
    search.mention_abbreviated()
    return lines


def contexts(
    text: Text, phrases: Sequence[Sequence[str]], reading: Reading, most: int
) -> DataFrame:
    """Up to `most` uses of each phrase, spread through the text. Its words are taken literally."""
    distinct = list(dict.fromkeys(map(tuple, phrases)))
    search = Search(text, reading, [[Slot(word) for word in phrase] for phrase in distinct])
    shown = relation("concordance/spread_matches", matches=search.matches(), most=most)
    labels = [" ".join(phrase) for phrase in distinct] or [""]
    return text.session.engine.frame(quoted_lines(text, shown, WIDTH, labels))
