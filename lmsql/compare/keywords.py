"""The `keywords` command."""

from typing import Unpack

from lmsql.compare.caveats import warn_of_stops
from lmsql.compare.keyness import FEWEST_PARTS, LEVEL, SMALLEST_BLOCK, Keyness, why_none_holds
from lmsql.compare.sides import groups_of, open_sides, warn_if_overlapping
from lmsql.core.errors import LmsqlError, require
from lmsql.core.frames import DataFrame
from lmsql.core.notices import notice, some, warn
from lmsql.core.options import Location
from lmsql.core.settings import Punctuation, Reading
from lmsql.corpus.load.opening import Input, open_text
from lmsql.corpus.ngrams import Counting
from lmsql.corpus.query_tokens import stop_list
from lmsql.engine.relations import relation
from lmsql.engine.session import Session, check_top, ranked
from lmsql.evaluation.labels import Labelling
from lmsql.text.options import LoadOptions

RANKING = "g2 desc, word"
MOST_GROUPS = 1000
_TOO_SHORT = (
    f"Any difference may be chance: a side needs {2 * SMALLEST_BLOCK} tokens or {FEWEST_PARTS} "
    "documents."
)


def keywords(
    session: Session,
    a: Input,
    b: Input | None = None,
    n: int = 1,
    *,
    group_by: str | None = None,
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
    `top=0` gives every word, whatever its q-value. With `group_by`, a column or an SQL expression,
    each group of `a` is set against the rest, and gets its `top` typical words.
    """
    check_top(top)
    reading = Reading.of(unit, punctuation)
    require(
        (b is None) != (group_by is None),
        "Name two texts to set against each other, or one with --group-by.",
    )
    texts = (
        [open_text(session, a, options)]
        if b is None
        else [*open_sides(session, [a, b], None, options).values()]
    )
    for text in texts:
        if not (text.sizes.tokens if reading.punctuation is Punctuation.KEEP else text.sizes.words):
            raise LmsqlError(f"'{text.label}' has no words. For marks, use --punctuation keep.")
    warn_if_overlapping(texts)
    stopped = stop_list(stopwords, texts, reading) if stopwords else None
    counting = Counting(n, reading, stopwords=stopped, min_count=min_count)
    level, noun = LEVEL if top and not all else None, "word" if n == 1 else "n-gram"
    if group_by is not None:
        return _by_group(
            groups_of(texts[0], group_by, MOST_GROUPS, "keywords"), counting, level, top, noun
        )
    keyness = Keyness(texts, counting, keep=session.reused)
    rows = session.reused(keyness.listed(level, or_untested=True))
    shown = relation("keywords/balanced", keywords=rows, top=top) if top else rows
    table = session.answer(ranked(shown, RANKING, 0))
    if top:
        warn_of_stops(zip(table["word"], table["g2"] > 0, strict=True))
    tally = session.engine.row(relation("keywords/tally", keywords=rows))
    if tally["listed"] and not tally["tested"]:
        warn(f"The texts are too short to test, so q_value is empty. {_TOO_SHORT}")
    if not tally["listed"]:
        _explain_empty(keyness, level, noun)
    elif (listed := tally["listed"]) > table.height and level and tally["tested"]:
        notice(
            f"Showing {table.height:,} of the {listed:,} {noun}s that hold up (q_value under "
            f"{level}). --top {listed} shows them. --all adds those that come in bursts, as "
            "names do."
        )
    elif listed > table.height:
        notice(f"Showing {table.height:,} of {listed:,} {noun}s. --top 0 shows them all.")
    return table


def _by_group(
    groups: Labelling, counting: Counting, level: float | None, top: int, noun: str
) -> DataFrame:
    session, in_order = groups.text.session, groups.in_order
    keyness = Keyness([groups.text], counting, groups.rows, by_side=True, keep=session.reused)
    rows = keyness.listed(level, or_untested=True, only="typical" if top else "notable", top=top)
    places = {label: place for place, label in enumerate(in_order)}
    table = session.answer(
        relation(
            "keywords/by_group",
            keywords=rows,
            labels=groups.labels,
            places=[places[label] for label in groups.labels],
        )
    )
    if (
        untested := table.filter(table["q_value"].is_null())["label"]
        .unique(maintain_order=True)
        .to_list()
    ):
        warn(f"Too short to test, so q_value is empty: {some(untested)}. {_TOO_SHORT}")
    if table.is_empty():
        _explain_empty(keyness, level, noun)
    elif without := [label for label in in_order if label not in table["label"].unique()]:
        notice(
            f"No {noun} holds up as typical of {some(without)}. --all lists the strongest anyway."
        )
    if top and top in table["label"].unique_counts():
        notice(f"Showing the top {top:,} of each group. --top 0 shows them all.")
    return table


def _explain_empty(keyness: Keyness, level: float | None, noun: str) -> None:
    if level:
        evidence = keyness.texts[0].session.engine.row(keyness.evidence())
        notice(f"{why_none_holds(evidence, noun)} --all lists the largest differences anyway.")
    else:
        notice(f"There is no {noun} to list. Try a smaller -n or --min-count, or no --stopwords.")
