"""A pattern over tokens, as a tree. A phrase and the query language both become one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

# Those that follow from a token's form.
OF_THE_FORM = ("word", "form", "lemma", "stem")
# Each of the others, with the layers that it needs.
OF_THE_LAYERS = {
    **{name: (name,) for name in ("pos", "tag", "morph", "dep", "entity")},
    "head_lemma": ("dep",),
    "head_pos": ("dep", "pos"),
}


@dataclass(frozen=True)
class Test:
    """An attribute is one of some `words`, or else a regular expression matches all of it."""

    attribute: str
    words: tuple[str, ...] = ()
    regex: str | None = None
    ignores_case: bool = False
    ignores_accents: bool = False
    # Whether an attribute that is stored in lower case is tested with its capitals.
    is_cased: bool = False
    # The regular expression as the user wrote it.
    typed: str = field(default="", compare=False)


@dataclass(frozen=True)
class Not:
    condition: Condition


@dataclass(frozen=True)
class Joined:
    """Conditions with `and` or `or` between them."""

    operator: str
    conditions: tuple[Condition, ...]


Condition = Test | Not | Joined
IS_MARK = Test("is_punctuation")


@dataclass(frozen=True)
class Token:
    """One that meets the condition; without one, any."""

    condition: Condition | None = None


@dataclass(frozen=True)
class Edge:
    """The start or the end of a sentence."""

    is_start: bool


@dataclass(frozen=True)
class Series:
    items: tuple[Pattern, ...]


@dataclass(frozen=True)
class Choice:
    items: tuple[Pattern, ...]


@dataclass(frozen=True)
class Repeated:
    item: Pattern
    least: int
    most: int | None
    is_lazy: bool = False


@dataclass(frozen=True)
class Labelled:
    item: Pattern
    name: str


Pattern = Token | Edge | Series | Choice | Repeated | Labelled


def parts(pattern: Pattern) -> Iterator[Pattern]:
    """The pattern and all that is in it, from left to right."""
    yield pattern
    if isinstance(pattern, Series | Choice):
        for item in pattern.items:
            yield from parts(item)
    elif isinstance(pattern, Repeated | Labelled):
        yield from parts(pattern.item)


def tests_in(condition: Condition | None) -> Iterator[Test]:
    if isinstance(condition, Test):
        yield condition
    elif isinstance(condition, Not):
        yield from tests_in(condition.condition)
    elif condition:
        for each in condition.conditions:
            yield from tests_in(each)


def tests_of(pattern: Pattern) -> list[Test]:
    tokens = (part for part in parts(pattern) if isinstance(part, Token))
    return list(dict.fromkeys(test for token in tokens for test in tests_in(token.condition)))


def lengths(pattern: Pattern) -> tuple[int, float]:
    """The fewest and the most tokens and edges in a match."""
    match pattern:
        case Series(items):
            each = [lengths(item) for item in items]
            return sum(least for least, _ in each), sum(most for _, most in each)
        case Choice(items):
            each = [lengths(item) for item in items]
            return min(least for least, _ in each), max(most for _, most in each)
        case Repeated(item, least, most):
            shortest, longest = lengths(item)
            return shortest * least, float("inf") if most is None else most and longest * most
        case Labelled(item):
            return lengths(item)
    return 1, 1


def size(pattern: Pattern) -> int:
    """How many tokens it has when its counted repetitions are written out."""
    match pattern:
        case Series(items) | Choice(items):
            return sum(map(size, items))
        case Repeated(item, least, most):
            return size(item) * max(least, most or 1)
        case Labelled(item):
            return size(item)
    return 1


def open_repeats(pattern: Pattern) -> int:
    """How many repetitions without an upper bound one match can pass through."""
    match pattern:
        case Series(items) | Choice(items):
            return sum(map(open_repeats, items))
        case Repeated(item, _, most):
            return 1 if most is None else most * open_repeats(item)
        case Labelled(item):
            return open_repeats(item)
    return 0


def outer_parts(pattern: Pattern, *, first: bool) -> Iterator[Token | Edge]:
    """Those with which a match can begin, or else end."""
    match pattern:
        case Series(items):
            for item in items if first else reversed(items):
                yield from outer_parts(item, first=first)
                if lengths(item)[0]:
                    break
        case Choice(items):
            for item in items:
                yield from outer_parts(item, first=first)
        case Repeated(item) | Labelled(item):
            yield from outer_parts(item, first=first)
        case _:
            yield pattern


def literal(text: str) -> str:
    """As a regular expression. `re.escape` also escapes white space, which RE2 refuses."""
    return re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", text)


def any_of(conditions: Sequence[Condition]) -> Condition | None:
    """One condition for thousands: words join in one list, and expressions in one expression."""
    merged: dict[tuple[str, bool], list[Test]] = {}
    others: list[Condition] = []
    waiting = list(conditions)
    for condition in waiting:
        if isinstance(condition, Test):
            merged.setdefault((condition.attribute, condition.regex is None), []).append(condition)
        elif isinstance(condition, Joined) and condition.operator == "or":
            waiting += condition.conditions
        else:
            others.append(condition)
    for (attribute, are_words), tests in merged.items():
        words = tuple(word for test in tests for word in test.words)
        regex = None if are_words else "|".join(test.regex or "" for test in tests)
        others.append(Test(attribute, words, regex))
    return Joined("or", tuple(others)) if others else None
