"""The `keywords` command."""

from typing import Unpack

from lmsql.compare.keyness import FEWEST_PARTS, LEVEL, SMALLEST_BLOCK, Keyness
from lmsql.compare.sides import open_sides, warn_if_overlapping
from lmsql.core.errors import LmsqlError
from lmsql.core.frames import DataFrame
from lmsql.core.notices import notice, warn
from lmsql.core.options import Location
from lmsql.core.settings import Punctuation, Reading
from lmsql.corpus.load.opening import Input
from lmsql.corpus.ngrams import Counting
from lmsql.corpus.query_tokens import stop_list
from lmsql.engine.relations import relation
from lmsql.engine.session import Session, check_top, ranked
from lmsql.text.options import LoadOptions

RANKING = "g2 desc, word"


def keywords(
    session: Session,
    a: Input,
    b: Input,
    n: int = 1,
    *,
    top: int = 20,
    all: bool = False,
    min_count: int = 1,
    stopwords: Location | None = None,
    unit: str = "word",
    punctuation: str = "break",
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """The words or n-grams typical of each of two texts, from the most like `a` to the least.

    The `top` rows are shared between the sides, and have a q-value under 0.05 unless `all` is set.
    `top=0` gives every word, whatever its q-value.
    """
    check_top(top)
    reading = Reading.of(unit, punctuation)
    texts = list(open_sides(session, [a, b], None, options).values())
    for text in texts:
        if not (text.sizes.tokens if reading.punctuation is Punctuation.KEEP else text.sizes.words):
            raise LmsqlError(f"'{text.label}' has no words. For marks, use --punctuation keep.")
    warn_if_overlapping(texts)
    stopped = stop_list(stopwords, texts, reading) if stopwords else None
    keyness = Keyness(texts, Counting(n, reading, stopwords=stopped, min_count=min_count))
    level = LEVEL if top and not all else None
    rows = session.reused(keyness.listed(keyness.measures(), level, or_untested=True))
    shown = relation("keywords/balanced", keywords=rows, top=top) if top else rows
    table = session.answer(ranked(shown, RANKING, 0))
    tally = session.engine.row(relation("keywords/tally", keywords=rows))
    _describe(table.height, tally["listed"], tally["tested"], level, "word" if n == 1 else "n-gram")
    return table


def _describe(shown: int, listed: int, tested: int, level: float | None, noun: str) -> None:
    if listed and not tested:
        warn(
            "The texts are too short to test, so q_value is empty and any difference may be "
            f"chance. Each needs {2 * SMALLEST_BLOCK} tokens or {FEWEST_PARTS} documents."
        )
    if not listed and level:
        notice(
            f"No {noun}'s difference holds up (q_value under {level}): the texts are too alike or "
            "too short. --all lists the largest differences anyway."
        )
    elif not listed:
        notice(f"There is no {noun} to list. Try a smaller -n or --min-count, or no --stopwords.")
    elif listed > shown and level and tested:
        notice(
            f"Showing {shown:,} of the {listed:,} {noun}s that hold up (q_value under {level}). "
            f"--top {listed} shows them. --all adds those that come in bursts, as names do."
        )
    elif listed > shown:
        notice(f"Showing {shown:,} of {listed:,} {noun}s. --top 0 shows them all.")
