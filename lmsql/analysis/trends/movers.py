"""The words that rise and fall most steadily, by Kendall's tau."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from lmsql.analysis.keyness import FEWEST_USES, LEVEL
from lmsql.analysis.trends.timeline import Timeline
from lmsql.core.errors import LmsqlError, invocation, option, require
from lmsql.core.notices import counted, notice, some
from lmsql.core.parameters import DataFrame
from lmsql.engine.relations import Relation, Source, relation, stacked

MOST_GROUPS = 200


@dataclass(frozen=True)
class Choice:
    """Which of the tested words are shown."""

    top: int
    prefers_significant: bool
    min_count: int
    stopwords: Source | None

    def of(self, tests: Mapping[str | None, Source], top: int) -> Relation:
        filters = {**vars(self), "top": top, "level": LEVEL}
        chosen = [
            relation("analysis/trends/movers", tests=rows, label=label, **filters)
            for label, rows in tests.items()
        ]
        if None in tests:
            return chosen[0]
        return stacked(
            "by_group", chosen, "try_cast(label as double), label, round(tau, 9) desc, term"
        )


def movers(whole: Timeline, choice: Choice) -> DataFrame:
    session, periods = whole.text.session, whole.periods
    if periods and periods.kind == "text":
        raise LmsqlError(
            f"The values of '{periods.name}' have no order, so nothing can rise or fall. Name a "
            f"pattern to follow, or use {invocation('keywords', group_by=None)}."
        )
    timelines = _by_group(whole)
    tests = {label: found for label, each in timelines.items() if (found := _tests(each))}
    needed = "A trend needs 3 samples in 2 periods"
    if not tests:
        which = "" if None in timelines else "each group of "
        raise LmsqlError(
            f"{needed}, and {which}'{whole.text.label}' has fewer. Use smaller bins, or another "
            f"{option('by' if whole.sample_by is None else 'sample_by')}."
        )
    table = session.answer(choice.of(tests, choice.top))
    if small := [str(label) for label in timelines if label not in tests]:
        notice(f"{needed}, so these groups were left out: {some(small)}.")
    for label in tests:
        notice(timelines[label].describe())
    tally = relation("analysis/trends/mover_tally", movers=choice.of(tests, 0))
    _mention_others(table, **session.engine.row(tally))
    return table


def _by_group(whole: Timeline) -> dict[str | None, Timeline]:
    """Without groups, the one timeline has the label None."""
    if not (groups := whole.groups):
        return {None: whole}
    require(
        len(groups.labels) <= MOST_GROUPS,
        f"Rising words are sought in up to {MOST_GROUPS} groups, not {len(groups.labels):,}. "
        f"Choose some with {option('where')}.",
    )
    return {
        label: replace(whole, text=replace(groups.text_of(label), label=label), groups=None)
        for label in groups.in_order
    }


def _tests(timeline: Timeline) -> Source | None:
    """One row per word: term, count, tau and q_value. None if the samples are too few."""
    session, blocks = timeline.text.session, timeline.blocks
    points = session.reused(
        relation("analysis/trends/points", pieces=timeline.pieces, by_position=bool(blocks))
    )
    samples = relation("analysis/trends/point_sizes", points=points)
    found = session.engine.row(relation("analysis/trends/point_tally", samples=samples))
    if found["places"] < 2 or found["points"] < 3:
        return None
    tokens = timeline.text.tokens(timeline.selection.unit)
    rates = relation(
        "analysis/trends/word_rates",
        tokens=blocks.placed(tokens.rows) if blocks else tokens.by_document,
        by_position=bool(blocks),
        spellings=tokens.spellings,
        punctuation=timeline.selection.punctuation,
        points=points,
        samples=samples,
        fewest_uses=FEWEST_USES,
    )
    taus = relation("analysis/trends/kendall", word_rates=rates, samples=samples)
    return session.reused(relation("engine/q_values", tests=taus, family=None))


def _mention_others(table: DataFrame, tested: int, passed: int) -> None:
    shown, rest = int(table["significant"].sum()), f"{option('top', 0)} shows them all."
    if not tested:
        notice(f"No word is used {FEWEST_USES} times, with rates that differ, so none was tested.")
    elif passed > shown:
        notice(
            f"Showing {shown:,} of the {passed:,} significant words (q_value under {LEVEL}). {rest}"
        )
    elif table.height < tested:
        notice(
            f"Of {counted(tested, 'word')}, {f'only {passed:,}' if passed else 'none'} rose or "
            f"fell significantly. The strongest others are marked as not significant, and {rest}"
            if passed < table.height
            else f"Showing the top {table.height:,} of {tested:,} words. {rest}"
        )
