"""Labels cut to a width. Vega cuts at the end, which leaves two editions of a book one name."""

import os
import re
from collections.abc import Iterable

# Characters kept from the start of a name whose middle is cut.
_HEAD = 4


def text_width(label: str, font_size: float = 13) -> float:
    """About as many pixels as the label takes."""
    ems = (0.3 if c in "fijlrt'’" else 0.85 if c in "mw" else 0.57 for c in label)
    wide = sum(0.45 for c in label if c >= "\u2e80")
    return (sum(ems) + wide) * font_size


def fitted(names: Iterable[str], pixels: float) -> dict[str, str]:
    """A label for each name that fits and differs from the others', by a number if need be."""
    distinct = list(dict.fromkeys(names))
    cut = [_cut(name, pixels) for name in distinct]
    labels = [
        _cut(_from_difference(name, distinct), pixels) if cut.count(label) > 1 else label
        for name, label in zip(distinct, cut, strict=True)
    ]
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


def _from_difference(name: str, names: list[str]) -> str:
    """The name's start, and then its end from the word in which it leaves the likest other."""
    shared = max((os.path.commonprefix([name, each]) for each in names if each != name), key=len)
    start = len(re.sub(r"[^\W_]{0,6}$", "", shared))
    return f"{name[:_HEAD]}…{name[start:]}" if start > _HEAD + 1 else name
