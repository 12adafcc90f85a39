"""Which stretches of a text can hold a match: those around the rarest token that it must have."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lmsql.analysis.search.patterns import (
    Choice,
    Condition,
    Edge,
    Joined,
    Labelled,
    Pattern,
    Repeated,
    Series,
    Test,
    Token,
    lengths,
)

if TYPE_CHECKING:
    from lmsql.corpus.derived.places import Places, Runs
    from lmsql.storage.mapped import Ints


@dataclass(frozen=True)
class Step:
    """From `least` to `most` tokens of a match. With a condition, one token that meets it."""

    least: int
    most: float
    condition: Condition | None = None


def branches(pattern: Pattern) -> list[list[Step]]:
    """Every match follows one of these lists of steps."""
    while isinstance(pattern, Series) and len(pattern.items) == 1:
        pattern = pattern.items[0]
    if isinstance(pattern, Choice):
        return [steps for item in pattern.items for steps in branches(item)]
    return [list(_steps(pattern))]


def _steps(pattern: Pattern) -> Iterator[Step]:
    longest = lengths(pattern)[1]
    match pattern:
        case Token(condition):
            # A token that was not read passes a `Not`, so that can rule nothing out.
            yield Step(1, 1, condition if isinstance(condition, Test | Joined) else None)
        case Series(items):
            for item in items:
                yield from _steps(item)
        case Labelled(item):
            yield from _steps(item)
        case Repeated(item, least, most) if least:
            yield from _steps(item)
            yield Step(0, 0 if most == 1 else longest)
        case Choice(items):
            firsts = [next(filter(None, (e.condition for e in _steps(i))), None) for i in items]
            if all(firsts):
                either = Joined("or", tuple(filter(None, firsts)))
                yield from (Step(0, longest - 1), Step(1, 1, either), Step(0, longest - 1))
            else:
                yield Step(0, longest)
        case Repeated():
            yield Step(0, longest)
        case Edge():
            pass


def possible_runs(
    places: Places,
    ways: Sequence[Sequence[Step]],
    meeting: Mapping[Condition, Ints],
    marks: Ints | None,
    across: bool,
) -> Runs | None:
    """`meeting` has the tokens that may meet each condition. None if the rarest are too common."""
    from lmsql.corpus.derived.places import Beside, Runs

    uses = {condition: places.uses(tokens).sum() for condition, tokens in meeting.items()}
    by_rarity = [
        sorted((uses[e.condition], k, e.condition) for k, e in enumerate(steps) if e.condition)
        for steps in ways
    ]
    if sum(needed[0][0] for needed in by_rarity) > places.most:
        return None
    found = []
    for steps, ((_, anchor, rarest), *others) in zip(ways, by_rarity, strict=True):
        beside = []
        for _, k, condition in others:
            between = steps[min(k, anchor) : max(k, anchor)]
            least, most = sum(e.least for e in between), sum(e.most for e in between)
            beside.append(Beside(meeting[condition], 1 if k > anchor else -1, least, most))
        reach = sum(e.most for e in steps[:anchor]), sum(e.most for e in steps[anchor + 1 :])
        found.append(places.around(meeting[rarest], beside, reach, marks, across))
    return Runs.joined(found)
