"""A pattern as a regular expression over tokens, each encoded by the conditions that it meets.

Each condition has a letter and a column. With the two of `[pos="ADJ"]+ "monster"`, an adjective is
`a-`, that word `-b` and any other token `--`, and the expression is `(?:a.)+.b`. What the user
typed reaches only the conditions, as values.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from string import ascii_letters

from lmsql.analysis.search import patterns
from lmsql.analysis.search.patterns import (
    IS_MARK,
    Choice,
    Condition,
    Edge,
    Joined,
    Labelled,
    Not,
    Pattern,
    Repeated,
    Series,
    Test,
    Token,
)
from lmsql.core.errors import require
from lmsql.engine.relations import Sql

MOST_CONDITIONS = 50
# How many tokens a match is sought over, unless the text may have longer ones.
USUAL_REACH = 500
# A phrase takes a join for each token, which past this many is slower than one expression.
_LONGEST_ROW = 4

# The column of a sentence's edges, which stand as tokens before its first and after its last.
_EDGES = "edges"
_UNMET = "-"
_ALWAYS = Joined("and", ())
# What each column must hold.
Letters = dict[Condition | str, str]


@dataclass(frozen=True)
class Label:
    """The numbers of the capturing groups that come before a label's own."""

    name: str
    before: tuple[int, ...]
    group: int


class Compiled:
    """Tokens that meet no condition are never read: they are what lies between the others.

    In a text that `has_gaps` that would be wrong, so there every token meets one.
    """

    def __init__(self, pattern: Pattern, *, skips_marks: bool, has_gaps: bool) -> None:
        self._pattern, self._skips_marks, self._has_gaps = pattern, skips_marks, has_gaps
        self._repeats = [each for each in patterns.parts(pattern) if isinstance(each, Repeated)]
        # A lazy pattern is matched from each start, and any other back from each end.
        self.is_lazy = any(each.is_lazy for each in self._repeats)
        self._columns: list[Condition | str] = [IS_MARK] if skips_marks else []
        leaves = [part for part in patterns.parts(pattern) if isinstance(part, Token | Edge)]
        for leaf in leaves:
            self._letters(leaf)
        require(
            len(self._columns) <= MOST_CONDITIONS + 2,
            f"The pattern has over {MOST_CONDITIONS} different tokens. Join some in one value, as "
            'in "monster|fiend".',
        )
        conditions = (column for column in self._columns if not isinstance(column, str))
        self.tests = list(dict.fromkeys(t for c in conditions for t in patterns.tests_in(c)))
        self.labels: list[Label] = []
        self.groups = 0
        self.regex = self._regex(pattern, ())
        self.has_start = Edge(True) in leaves
        self.has_end = _EDGES in self._columns
        shortest, longest = patterns.lengths(pattern)
        self.reach = USUAL_REACH if skips_marks else int(min(longest, USUAL_REACH))
        self.is_unbounded = longest > (1 if skips_marks else USUAL_REACH)
        # Whether one match can lie inside another.
        self.varies = shortest != longest or skips_marks or Edge(False) in leaves or self.has_start
        # What a match is sought from. None if that may be a token which is never read.
        outer = [self._letters(part) for part in patterns.outer_parts(pattern, first=self.is_lazy)]
        is_read = all(set(each.values()) - {_UNMET} for each in outer)
        self.anchor = "|".join(map(self._encoded, outer)) if is_read else None

    def in_a_row(self, *, reads_all: bool) -> list[Sql]:
        """The condition of each token, if the pattern is a short phrase.

        Where a search `reads_all` of a text, none of them may be one that most tokens meet.
        """
        items = self._pattern.items if isinstance(self._pattern, Series) else (self._pattern,)
        conditions = [item.condition for item in items if isinstance(item, Token)]
        if self._skips_marks or not len(conditions) == len(items) <= _LONGEST_ROW:
            return []
        if reads_all and not all(isinstance(each, Test | Joined) for each in conditions):
            return []
        return [Sql(in_sql(each or _ALWAYS, self.tests)) for each in conditions]

    @property
    def width(self) -> int:
        return len(self._columns)

    @property
    def columns(self) -> list[tuple[str, Sql]]:
        """Each letter, and when a token has it: in terms of `test1`, `test2` and so on."""
        return [
            (letter, Sql("false" if isinstance(column, str) else in_sql(column, self.tests)))
            for letter, column in zip(ascii_letters, self._columns, strict=False)
        ]

    def edge(self, mark: str) -> str:
        """How a sentence's start, `<`, or its end, `>`, is encoded."""
        return "".join(mark if column == _EDGES else _UNMET for column in self._columns)

    @property
    def padding(self) -> str | None:
        """What a match may begin or end with that is no part of it: edges and skipped marks."""
        found = [self._encoded({_EDGES: "[<>]"})] if self.has_end else []
        return "|".join(found + [self._mark] * self._skips_marks) or None

    @property
    def bounds(self) -> dict[str, object]:
        """The arguments of `search/longest.sql`: what limits the length of a match."""
        pattern = self._pattern
        repeated = [e for each in self._repeats if each.most is None for e in patterns.parts(each)]
        size = patterns.size(pattern)
        return {
            "may_open": self._any_in_sql(patterns.outer_parts(pattern, first=True)),
            "may_close": self._any_in_sql(patterns.outer_parts(pattern, first=False)),
            "may_repeat": self._any_in_sql([*repeated, *[Token(IS_MARK)] * self._skips_marks]),
            "size": size,
            "runs": patterns.open_repeats(pattern) + size * self._skips_marks,
        }

    def _any_in_sql(self, parts: Iterable[Pattern]) -> Sql:
        leaves = [part for part in parts if isinstance(part, Token | Edge)]
        each = [(leaf.condition if isinstance(leaf, Token) else None) or _ALWAYS for leaf in leaves]
        return Sql(in_sql(Joined("or", tuple(each)), self.tests))

    @property
    def _mark(self) -> str:
        return self._encoded({IS_MARK: ascii_letters[0]})

    def _letters(self, leaf: Token | Edge) -> Letters:
        if isinstance(leaf, Edge):
            return {self._listed(_EDGES): "<" if leaf.is_start else ">"}
        condition = leaf.condition
        wanted: Letters = {}
        if isinstance(condition, Not):
            wanted[self._listed(condition.condition)] = _UNMET
        if condition is None or isinstance(condition, Not):
            wanted |= self._met(_ALWAYS) if self._has_gaps else {self._listed(_EDGES): _UNMET}
        else:
            wanted |= self._met(condition)
        return wanted | ({IS_MARK: _UNMET} if self._skips_marks else {})

    def _met(self, condition: Condition) -> Letters:
        place = self._columns.index(self._listed(condition))
        return {condition: ascii_letters[place % len(ascii_letters)]}

    def _listed(self, column: Condition | str) -> Condition | str:
        if column not in self._columns:
            self._columns.append(column)
        return column

    def _encoded(self, wanted: Letters) -> str:
        return "".join(wanted.get(column, ".") for column in self._columns)

    def _regex(self, pattern: Pattern, before: tuple[int, ...]) -> str:
        match pattern:
            case Series(items) if any(isinstance(e, Labelled) for e in patterns.parts(pattern)):
                found = ""
                for item in items:
                    self.groups += 1
                    own = self.groups
                    found += f"({self._regex(item, before)})"
                    before = (*before, own)
                return found
            case Series(items):
                return "".join(self._regex(item, before) for item in items)
            case Choice(items):
                if self.is_lazy:  # From a start, RE2 takes the first alternative that fits.
                    items = tuple(sorted(items, key=lambda item: -patterns.lengths(item)[1]))
                return f"(?:{'|'.join(self._regex(item, before) for item in items)})"
            case Repeated(item, least, most, is_lazy):
                counts = f"{{{least},{'' if most is None else most}}}"
                return f"(?:{self._regex(item, before)}){counts}{'?' * is_lazy}"
            case Labelled(item, name):
                self.groups += 1
                self.labels.append(Label(name, before, self.groups))
                return f"({self._regex(item, before)})"
        encoded = self._encoded(self._letters(pattern))
        return f"{encoded}(?:{self._mark})*" if self._skips_marks else encoded


def in_sql(condition: Condition, tests: Sequence[Test]) -> str:
    """In terms of the columns `test1`, `test2` and so on, one for each of the tests."""
    if isinstance(condition, Test):
        return f"test{tests.index(condition) + 1}"
    if isinstance(condition, Not):
        return f"not {in_sql(condition.condition, tests)}"
    joined = f" {condition.operator} ".join(in_sql(each, tests) for each in condition.conditions)
    return f"({joined or 'true'})"
