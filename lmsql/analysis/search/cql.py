"""The query language of Corpus Workbench and Sketch Engine, read into a pattern."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

import lark

from lmsql.analysis.search import patterns
from lmsql.analysis.search.patterns import (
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
from lmsql.core.errors import UsageError, in_a_shell, require, suggest
from lmsql.tokenize.languages import language_rules

MOST_CHARACTERS, DEEPEST, LARGEST = 10_000, 30, 200
_QUOTE = in_a_shell("'")
EXAMPLE = f'{_QUOTE}[pos="ADJ"]+ "monster|fiend"{_QUOTE}'
_AROUND_THE_WHOLE = ", and the shell needs single ones around the whole"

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
REPEAT: /([?*+]|\{\s*(\d{1,9}\s*(,\s*\d{0,9})?|,\s*\d{1,9})\s*\})\??/
EDGE: /<\/?s>/i
STRING: /"(\\.|[^"\\])*"|'(\\.|[^'\\])*'/s
FLAGS: /%[cdl]+/
%ignore /\s+/
"""
_ATTRIBUTES = (*patterns.OF_THE_FORM, "lc", *patterns.OF_THE_LAYERS)
_IN_LOWER_CASE = ("word", "lemma", "stem", "head_lemma")
_OTHER_NAMES = {"upos": "pos", "xpos": "tag", "feats": "morph", "deprel": "dep", "ner": "entity"}
_REPEATS = {"?": (0, 1), "*": (0, None), "+": (1, None)}

# The parts of a regular expression: an escape, a class in brackets, a group's name or flags, or
# one character.
_ESCAPE = r"\\Q.*?(?:\\E|$)|\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\."
_CLASS_ITEM = re.compile(rf"{_ESCAPE}|\[:\^?\w+:\]|.", re.DOTALL)
_REGEX_PART = re.compile(
    rf"{_ESCAPE}|\[\^?+\]?+(?:\\.|\[:\^?\w+:\]|[^\]])*+\]|\(\?(?:P?<\w+>|[\w-]*:?)|.", re.DOTALL
)
# RE2's own classes are ASCII. These follow annex C of Unicode's report 18.
_CLASSES = [
    # The POSIX name, the escape's letter, the members, and all other characters.
    ("word", "w", r"\pL\pM\pN\p{Pc}", r"\pS\pZ\pC\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Po}"),
    ("digit", "d", r"\p{Nd}", r"\P{Nd}"),
    ("space", "s", r"\s\pZ", r"\PZ"),
    ("alpha", "", r"\pL\pM", r"\pN\pP\pS\pZ\pC"),
    ("alnum", "", r"\pL\pM\pN", r"\pP\pS\pZ\pC"),
    ("punct", "", r"\pP\pS", r"\pL\pM\pN\pZ\pC"),
    ("upper", "", r"\p{Lu}", r"\P{Lu}"),
    ("lower", "", r"\p{Ll}", r"\P{Ll}"),
]
_UNICODE_CLASSES = {
    written: members
    for name, letter, inside, outside in _CLASSES
    for posix, escape, members in ((name, letter, inside), (f"^{name}", letter.upper(), outside))
    for written in (f"[:{posix}:]", escape and f"\\{escape}")
}
_CLASS_OF_ONE_CASE = re.compile(r"\\[pP]\{\^?L[ult]\}|\[:\^?(?:upper|lower):\]")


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
        hint = f" Values need double quotes{in_a_shell(_AROUND_THE_WHOLE)}."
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
            is_lazy = len(repeat) > 1 and repeat.endswith("?")
            least, most = _counts(repeat[:-1] if is_lazy else repeat)
            require(
                most in (0, 1) or not any(isinstance(e, Labelled) for e in patterns.parts(pattern)),
                f"A label inside a group with {repeat} would name several places. Put it before "
                "the group.",
            )
            pattern = Repeated(pattern, least, most, is_lazy)
        return Labelled(pattern, label[:-1].strip()) if label else pattern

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
        typed, ignores_case = regex, "c" in flags or attribute == "lc"
        attribute = "word" if attribute == "lc" else attribute
        is_cased = False
        if attribute in _IN_LOWER_CASE:
            regex = re.sub("[’ʼ]", "'", regex)
            is_cased = not ignores_case and _has_case(regex)
            ignores_case = not is_cased
            if ignores_case and language_rules(self._language).has_dotless_i:
                regex = re.sub(r"(?<!\\)I", "ı", regex).replace("İ", "i")
        regex = _REGEX_PART.sub(_in_unicode, regex)
        test = Test(attribute, (), regex, ignores_case, "d" in flags, is_cased, typed)
        return Not(test) if operator.startswith("!") else test


def alternatives(regex: str) -> list[tuple[str, str]]:
    """Each branch between bars, as typed and with `…` for whatever is not plain text."""
    found = [("", "")]
    for part in _REGEX_PART.findall(regex):
        if part == "|":
            found.append(("", ""))
        elif part[0] not in "()^$":
            is_plain = re.fullmatch(r"[^.*+?{}]|\\\W", part)
            found[-1] = (found[-1][0] + part, found[-1][1] + (part[-1] if is_plain else "…"))
    return found


def _is_class(part: str) -> bool:
    return part[0] == "[" and len(part) > 1


def _in_unicode(part: re.Match[str]) -> str:
    if _is_class(part[0]):
        inside = _CLASS_ITEM.sub(lambda e: _UNICODE_CLASSES.get(e[0], e[0]), part[0][1:-1])
        return f"[{inside}]"
    return f"[{_UNICODE_CLASSES[part[0]]}]" if part[0] in _UNICODE_CLASSES else part[0]


def _has_case(regex: str) -> bool:
    """Whether it has a capital, or a class of one case such as [a-z]. An escape is no capital."""
    for part in _REGEX_PART.findall(regex):
        items = _CLASS_ITEM.findall(part[1:-1]) if _is_class(part) else [part]
        if any(map(_CLASS_OF_ONE_CASE.fullmatch, items)):
            return True
        plain = "".join(item if len(item) == 1 else " " for item in items)
        plain = part[2:].removesuffix(r"\E") if part.startswith(r"\Q") else plain
        if plain != plain.lower() or any(e.islower() for e in re.findall("(.)-.", plain)):
            return True
    return False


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
