"""Making text fit: labels that are cut and still differ, and titles on several lines."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from operator import eq

# The least height of a row of labels.
ROW = 14
# Characters kept from the start of a name whose middle is left out.
_HEAD = 4
_EMS = {
    **dict.fromkeys("fijltI'’ .,:;!/", 0.28),
    **dict.fromkeys("r()-", 0.34),
    **dict.fromkeys("cksvxyzJ", 0.5),
    **dict.fromkeys("mwжмфшщыюω", 0.82),
    **dict.fromkeys("MW@%…—ЖШЩЫЮ", 1.0),
}


def text_width(label: str, font_size: float = 13) -> float:
    """About as many pixels as the label takes in Arial."""
    ems = (_EMS.get(c, 1.05 if c >= "\u2e80" else 0.73 if c.isupper() else 0.57) for c in label)
    return sum(ems) * font_size


def wrapped(text: str | Sequence[str], pixels: float, font_size: float = 13) -> str | list[str]:
    """The text, or its lines if it needs several. Only a word that fills a line is broken."""
    if isinstance(text, str) and text_width(text, font_size) <= pixels:
        # Vega fails on a bare title that JavaScript's objects inherit, such as "constructor".
        return f"{text} " if text.isidentifier() else text
    lines = []
    for paragraph in [text] if isinstance(text, str) else text:
        lines.append("")
        for word in re.findall(r"\S+\s*", paragraph):
            for piece in word if text_width(word.strip(), font_size) > pixels else [word]:
                if lines[-1] and text_width(lines[-1] + piece.strip(), font_size) > pixels:
                    lines.append("")
                lines[-1] += piece
    return lines


def fitted(names: Iterable[str], pixels: float) -> dict[str, str]:
    """A label for each name that fits and differs from the others', by a number if need be."""
    distinct = list(dict.fromkeys(names))
    labels = [_distinctive(name, distinct, pixels) for name in distinct]
    if len(set(labels)) < len(labels):
        labels = [
            _truncated(f"{number}. {name}", pixels) for number, name in enumerate(distinct, 1)
        ]
    return dict(zip(distinct, labels, strict=True))


def _truncated(name: str, pixels: float) -> str:
    if text_width(name) <= pixels:
        return name
    # No character is so narrow that more of them could fit.
    name = name[: int(pixels) // 3]
    while name and text_width(name + "m") > pixels:
        name = name[:-1]
    return name + "…"


def _distinctive(name: str, names: list[str], pixels: float) -> str:
    """Truncated at the end, unless that would lose what tells it from the most similar name."""
    if (label := _truncated(name, pixels)) == name:
        return name
    shared = max((_shared(name, each) for each in names if each != name), default=0)
    start = len(re.sub(r"[^\W_]{0,6}$", "", name[:shared]))
    end = len(name) - len(re.sub(r"^[^\W_]{0,6}", "", name[shared:]))
    if end < len(label) or start <= _HEAD + 1:
        return label
    return _truncated(f"{name[:_HEAD]}…{name[start:]}", pixels)


def _shared(one: str, other: str) -> int:
    """How many characters they start with alike."""
    return len(list(takewhile(bool, map(eq, one, other))))
