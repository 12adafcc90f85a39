"""Tokens back to text that reads naturally."""

import re
from collections.abc import Sequence
from functools import lru_cache

from lmsql.tokenize.languages import language_rules
from lmsql.tokenize.patterns import APOSTROPHE_LIKE
from lmsql.tokenize.phrases import Phrases, loosely
from lmsql.tokenize.spaces import UNSPACED

_OPENING = set("([{“‘«„¿¡$£€#")
_CLOSING = set(")]}”’».,;:!?%…。、，！？")
_JOINING = set("-‐—–/")
# These open and close by turns.
_PAIRED = set("\"'_*")
# With their full-width punctuation, which brings its own room.
_WIDE = "\u3001-\u303f\u30fb\uff01-\uff65"
_NO_GAP = re.compile(f"[{UNSPACED}]{{2}}|[{_WIDE}].|.[{_WIDE}]|[{UNSPACED}][“‘]|[”’…][{UNSPACED}]")


def with_spaced_phrases(tokens: Sequence[str], phrases: Phrases) -> list[str]:
    spaced = _spaced_phrases(phrases)
    return [each.replace("_", " ") if loosely(each) in spaced else each for each in tokens]


def as_prose(opening: str, tokens: Sequence[str], language: str) -> str:
    """The opening as it was typed, and then the tokens, with no space before a comma."""
    text, elided = opening.strip(), language_rules(language).elided
    is_open = {mark: mark != "'" and text.count(mark) % 2 == 1 for mark in _PAIRED}
    attaches = not text or text[-1] in _OPENING | _JOINING or is_open.get(text[-1], False)
    for token in tokens:
        marks = set(token)
        if token in _PAIRED:
            is_open[token] = not is_open[token]
            leans_left, leans_right = not is_open[token], is_open[token]
        else:
            leans_left = marks <= _CLOSING | _JOINING
            leans_right = marks <= _OPENING | _JOINING
        touches = attaches or leans_left or _NO_GAP.match(text[-1:] + token[:1])
        text += token if touches or _ends_elided(text, elided) else f" {token}"
        attaches = leans_right
    return text


def _ends_elided(text: str, elided: str) -> bool:
    if not elided or not text.endswith((*"'’ʼ", *APOSTROPHE_LIKE)):
        return False
    return re.search(rf"(?i)\b(?:{elided}).$", text[-20:]) is not None


@lru_cache(maxsize=4)
def _spaced_phrases(phrases: Phrases) -> frozenset[str]:
    """Only in these does `_` stand for a space; an address keeps its own."""
    spellings = (canonical or expression for expression, canonical in phrases)
    return frozenset(loosely(each.replace(" ", "_")) for each in spellings if " " in each)
