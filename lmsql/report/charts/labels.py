"""Labels cut to a width. Vega cuts at the end, which leaves two editions of a book one name."""

import re
from collections.abc import Iterable
from itertools import takewhile
from operator import eq

# Characters kept from the start of a name whose middle is cut.
_HEAD = 4


def text_width(label: str, font_size: float = 13) -> float:
    """About as many pixels as the label takes."""
    ems = (0.3 if c in "fijlrt'’() " else 0.85 if c in "mw" else 0.57 for c in label)
    wide = sum(0.45 for c in label if c >= "\u2e80")
    return (sum(ems) + wide) * font_size


def fitted(names: Iterable[str], pixels: float) -> dict[str, str]:
    """A label for each name that fits and differs from the others', by a number if need be."""
    distinct = list(dict.fromkeys(names))
    labels = [_telling(name, distinct, pixels) for name in distinct]
    if len(set(labels)) < len(labels):
        labels = [_cut(f"{number}. {name}", pixels) for number, name in enumerate(distinct, 1)]
    return dict(zip(distinct, labels, strict=True))


def _cut(name: str, pixels: float) -> str:
    if text_width(name) <= pixels:
        return name
    # No character is so narrow that more of them could fit.
    name = name[: int(pixels) // 3]
    while name and text_width(name + "m") > pixels:
        name = name[:-1]
    return name + "…"


def _telling(name: str, names: list[str], pixels: float) -> str:
    """Cut at the end, unless that would lose the word in which it leaves the likest other name."""
    if (label := _cut(name, pixels)) == name:
        return name
    shared = max((_shared(name, each) for each in names if each != name), default=0)
    start = len(re.sub(r"[^\W_]{0,6}$", "", name[:shared]))
    end = len(name) - len(re.sub(r"^[^\W_]{0,6}", "", name[shared:]))
    if end < len(label) or start <= _HEAD + 1:
        return label
    return _cut(f"{name[:_HEAD]}…{name[start:]}", pixels)


def _shared(one: str, other: str) -> int:
    """How many characters they start with alike."""
    return len(list(takewhile(bool, map(eq, one, other))))
