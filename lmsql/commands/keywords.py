"""The words that are typical of a text."""

from typing import Annotated, Unpack

from lmsql.analysis.comparison.caveats import warn_of_stops
from lmsql.analysis.keywords import (
    FEWEST_PARTS,
    LEVEL,
    RANKING,
    SMALLEST_BLOCK,
    Keyness,
    why_none_holds,
)
from lmsql.analysis.sides import groups_of, open_sides, warn_if_overlapping
from lmsql.analysis.styles.labels import Labelling
from lmsql.commands.declaration import command
from lmsql.commands.shared import TEXT_HELP, GroupBy, Marks, Stopwords, TokenUnit
from lmsql.core.choices import Punctuation, TokenSelection
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import notice, some, warn
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import Argument, DataFrame, Input, Option, Stored
from lmsql.corpus.ngrams import Counting
from lmsql.corpus.opening import open_text
from lmsql.corpus.query_tokens import stop_list
from lmsql.engine.relations import relation
from lmsql.engine.session import Session, ranked

MOST_GROUPS = 1000
_TOO_SHORT = (
    f"Any difference may be chance: a side needs {2 * SMALLEST_BLOCK} tokens or {FEWEST_PARTS} "
    "documents."
)


@command()
def keywords(
    session: Session,
    a: Annotated[Input, Argument(TEXT_HELP, stored=Stored.TEXT)],
    b: Annotated[Input | None, Argument("The text to set it against.", stored=Stored.TEXT)] = None,
    n: Annotated[int, Option("How many words in a row.")] = 1,
    *,
    group_by: GroupBy = None,
    top: Annotated[
        int, Option("How many rows, half from each side; 0 is all, and implies `all`.", least=0)
    ] = 20,
    all: Annotated[
        bool, Option("Include words that are not significant (q_value from 0.05), as names are.")
    ] = False,
    min_count: Annotated[int, Option("Leave out what both together have less often.", least=1)] = 1,
    stopwords: Stopwords = None,
    unit: TokenUnit = "word",
    punctuation: Marks = "break",
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """List the words typical of each of two texts.

    Those of the first are positive, and those of the second negative. With `group_by`, each group
    of one text is set against the rest.

    >>> db.keywords("frankenstein", "monte-cristo", top=10)
    """
    selection = TokenSelection.of(unit, punctuation)
    require(
        (b is None) != (group_by is None),
        f"Name two texts to set against each other, or one with {option('group_by')}.",
    )
    texts = (
        [open_text(session, a, options)]
        if b is None
        else [*open_sides(session, [a, b], None, options).values()]
    )
    for text in texts:
        if not (
            text.sizes.tokens if selection.punctuation is Punctuation.KEEP else text.sizes.words
        ):
            raise LmsqlError(
                f"'{text.label}' has no words. For marks, use {option('punctuation', 'keep')}."
            )
    warn_if_overlapping(texts)
    stopped = stop_list(stopwords, texts, selection) if stopwords else None
    counting = Counting(n, selection, stopwords=stopped, min_count=min_count)
    level, noun = LEVEL if top and not all else None, "word" if n == 1 else "n-gram"
    if group_by is not None:
        return _by_group(
            groups_of(texts[0], group_by, MOST_GROUPS, "keywords"), counting, level, top, noun
        )
    keyness = Keyness(texts, counting, keep=session.reused)
    rows = session.reused(keyness.listed(level, or_untested=True))
    shown = relation("analysis/keywords/balanced", keywords=rows, top=top) if top else rows
    table = session.answer(ranked(shown, RANKING, 0))
    if top:
        warn_of_stops(zip(table["word"], table["g2"] > 0, strict=True))
    tally = session.engine.row(relation("analysis/keywords/tally", keywords=rows))
    if tally["listed"] and not tally["tested"]:
        warn(f"The texts are too short to test, so q_value is empty. {_TOO_SHORT}")
    if not tally["listed"]:
        _explain_empty(keyness, level, noun)
    elif (listed := tally["listed"]) > table.height and level and tally["tested"]:
        notice(
            f"Showing {table.height:,} of the {listed:,} {noun}s that hold up (q_value under "
            f"{level}). {option('top', listed)} shows them. {option('all', True)} adds those "
            "that come in bursts, as names do."
        )
    elif listed > table.height:
        notice(
            f"Showing {table.height:,} of {listed:,} {noun}s. {option('top', 0)} shows them all."
        )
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
            "analysis/keywords/by_group",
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
            f"No {noun} holds up as typical of {some(without)}. {option('all', True)} lists the "
            "strongest anyway."
        )
    if top and top in table["label"].unique_counts():
        notice(f"Showing the top {top:,} of each group. {option('top', 0)} shows them all.")
    return table


def _explain_empty(keyness: Keyness, level: float | None, noun: str) -> None:
    if level:
        evidence = keyness.texts[0].session.engine.row(keyness.evidence())
        notice(
            f"{why_none_holds(evidence, noun)} {option('all', True)} lists the largest "
            "differences anyway."
        )
    else:
        notice(
            f"There is no {noun} to list. Try a smaller {option('n')} or {option('min_count')}, "
            f"or no {option('stopwords')}."
        )
