"""The query language of Corpus Workbench and Sketch Engine, read into a pattern."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

import lark

from lmsql.core.errors import UsageError, require, suggest
from lmsql.corpus.search import patterns
from lmsql.corpus.search.patterns import (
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
    literal,
)
from lmsql.text.language.codes import DOTLESS_LANGUAGES

MOST_CHARACTERS, DEEPEST, LARGEST = 10_000, 30, 200
EXAMPLE = """'[pos="ADJ"]+ "monster|fiend"'"""

_GRAMMAR = r"""
start: choice _WITHIN? ";"?
choice: series ("|" series)*
series: item+
item: [LABEL] atom [REPEAT]
?atom: "[" [any] "]" -> token
     | value -> word
     | "(" choice ")"
     | EDGE -> edge
any: all ("|" all)*
all: one ("&" one)*
?one: "!" one -> negated
    | "(" any ")"
    | NAME OPERATOR value -> test
value: STRING [FLAGS]

_WITHIN.2: /within\s+(s|<s\s*\/>)/i
LABEL: /\w+\s*:/
NAME: /\w+/
OPERATOR: /!?==?/
REPEAT: /[?*+]|\{\s*(\d{1,9}\s*(,\s*\d{0,9})?|,\s*\d{1,9})\s*\}/
EDGE: /<\/?s>/i
STRING: /"(\\.|[^"\\])*"|'(\\.|[^'\\])*'/s
FLAGS: /%[cdl]+/
%ignore /\s+/
"""
_ATTRIBUTES = (*patterns.OF_THE_FORM, *patterns.OF_THE_LAYERS)
_IN_LOWER_CASE = ("word", "lemma", "stem", "head_lemma")
_OTHER_NAMES = {"upos": "pos", "xpos": "tag", "feats": "morph", "deprel": "dep", "ner": "entity"}
_REPEATS = {"?": (0, 1), "*": (0, None), "+": (1, None)}


def parse(typed: str, language: str) -> Pattern:
    require(
        len(typed) <= MOST_CHARACTERS,
        f"The pattern has {len(typed):,} characters. Shorten it to {MOST_CHARACTERS:,} or fewer.",
    )
    try:
        tree = _parser().parse(typed)
    except lark.UnexpectedInput as error:
        raise _unreadable(typed, error) from None
    require(
        _depth(tree) <= DEEPEST,
        f"The pattern nests more than {DEEPEST} deep. Use fewer brackets and negations.",
    )
    try:
        pattern: Pattern = _Reader(language).transform(tree)
    except lark.exceptions.VisitError as error:
        raise error.orig_exc from None
    require(
        patterns.size(pattern) <= LARGEST,
        f"With its repetitions written out, the pattern has over {LARGEST} tokens. Use * or + in "
        "place of a large count.",
    )
    require(
        any(isinstance(part, Token) for part in patterns.parts(pattern)),
        f"The pattern has no token to find. Give one, as in {EXAMPLE}.",
    )
    return pattern


@cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, parser="lalr", maybe_placeholders=True)


def _depth(tree: lark.Tree[lark.Token]) -> int:
    depths: dict[int, int] = {}
    for node in tree.iter_subtrees():
        below = max((depths.get(id(child), 0) for child in node.children), default=0)
        depths[id(node)] = below + (node.data in ("choice", "any", "negated"))
    return depths[id(tree)]


def _unreadable(typed: str, error: lark.UnexpectedInput) -> UsageError:
    ends_early = isinstance(error, lark.UnexpectedToken) and error.token.type == "$END"
    at = len(typed) if ends_early else error.pos_in_stream or 0
    shown = " ".join(f"{typed[max(at - 40, 0) : at]}▶{typed[at : at + 20]}".split())
    hint = ""
    if typed[at : at + 1] in tuple("“”‘’„«»"):
        hint = " Use straight quotes."
    elif '"' not in typed and "'" not in typed:
        hint = " Values need double quotes, and the shell needs single ones around the whole."
    where = "ends too soon" if ends_early else f"cannot be read at character {at + 1}"
    return UsageError(f"The pattern {where}: {shown}\nAn example is {EXAMPLE}.{hint}")


class _Reader(lark.Transformer[lark.Token, Pattern]):
    """Each method takes the parts of the grammar's rule of its name."""

    def __init__(self, language: str) -> None:
        super().__init__(visit_tokens=False)
        self._language = language

    def start(self, given: Sequence[Pattern]) -> Pattern:
        return given[0]

    def choice(self, given: Sequence[Pattern]) -> Pattern:
        return Choice(tuple(given)) if len(given) > 1 else given[0]

    def series(self, given: Sequence[Pattern]) -> Pattern:
        return Series(tuple(given)) if len(given) > 1 else given[0]

    def item(self, given: Sequence[Any]) -> Pattern:
        label, pattern, repeat = given
        if repeat:
            least, most = _counts(repeat)
            require(
                most in (0, 1) or not any(isinstance(e, Labelled) for e in patterns.parts(pattern)),
                f"A label inside a group with {repeat} would name several places. Put it before "
                "the group.",
            )
            pattern = Repeated(pattern, least, most)
        return Labelled(pattern) if label else pattern

    def token(self, given: Sequence[Condition | None]) -> Pattern:
        return Token(given[0])

    def word(self, given: Sequence[Any]) -> Pattern:
        return Token(self.test(["word", "=", given[0]]))

    def edge(self, given: Sequence[str]) -> Pattern:
        return Edge("/" not in given[0])

    def any(self, given: Sequence[Condition]) -> Condition:
        return Joined("or", tuple(given)) if len(given) > 1 else given[0]

    def all(self, given: Sequence[Condition]) -> Condition:
        return Joined("and", tuple(given)) if len(given) > 1 else given[0]

    def negated(self, given: Sequence[Condition]) -> Condition:
        return Not(given[0])

    def value(self, given: Sequence[str | None]) -> tuple[str, str]:
        quoted, flags = given
        assert quoted is not None
        unescaped = re.sub(r"\\(.)", lambda m: m[1] if m[1] in "\"'" else m[0], quoted[1:-1])
        return unicodedata.normalize("NFC", unescaped), flags or ""

    def test(self, given: Sequence[Any]) -> Condition:
        name, operator, (regex, flags) = given
        attribute = _attribute(name)
        if "l" in flags or operator.endswith("=="):
            regex = literal(regex)
        if is_folded := attribute in _IN_LOWER_CASE:
            regex = re.sub("[’ʼ]", "'", regex)
            if self._language in DOTLESS_LANGUAGES:
                regex = re.sub(r"(?<!\\)I", "ı", regex).replace("İ", "i")
        test = Test(attribute, (), regex, is_folded or "c" in flags, "d" in flags)
        return Not(test) if operator.startswith("!") else test


def _attribute(name: str) -> str:
    known = name.lower()
    near = _OTHER_NAMES.get(known, name)
    require(
        known in _ATTRIBUTES,
        f"A token has no attribute '{name}'.{suggest(near, _ATTRIBUTES)} "
        f"It has {', '.join(_ATTRIBUTES)}.",
    )
    return known


def _counts(repeat: str) -> tuple[int, int | None]:
    if repeat in _REPEATS:
        return _REPEATS[repeat]
    first, comma, last = (each.strip() for each in repeat[1:-1].partition(","))
    least, most = int(first or 0), (int(last) if last else None) if comma else int(first)
    require(most is None or least <= most, f"{repeat} counts down. Put the smaller number first.")
    return least, most
