"""Making text fit: titles on several lines, labels that are cut and still differ or kept apart."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from operator import eq
from typing import Any

from lmsql.output.charts.drawing import Chart, layer, quantity, segments
from lmsql.output.citations import shortened

# Its centre, half its width and half its height.
Box = tuple[float, float, float, float]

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
        pixels = max(pixels, 60)
        labels = [
            _truncated(f"{number}. {name}", pixels) for number, name in enumerate(distinct, 1)
        ]
    return dict(zip(distinct, labels, strict=True))


def fitted_citations(names: Sequence[str], pixels: float) -> dict[str, str]:
    """The same, but those that begin alike keep a chapter's number, or their end."""
    labels = {name: _truncated(name, pixels) for name in names}
    uses = Counter(labels.values())
    for name in (name for name in names if uses[_truncated(name, pixels)] > 1):
        labels[name] = shortened(name, max(int(len(name) * pixels / (text_width(name) or 1)), 6))
    return labels if len(set(labels.values())) == len(labels) else fitted(names, pixels)


def _truncated(name: str, pixels: float) -> str:
    if text_width(name) <= pixels:
        return name
    # No character is so narrow that more of them could fit.
    name = name[: int(pixels) // 3]
    while name and text_width(name + "m") > pixels:
        name = name[:-1]
    return name.rstrip() + "…"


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


# For positions that are given in pixels from the top left of the plot.
IN_PIXELS = {name: quantity(name, scale=None, axis=None) for name in "xy"}
_DIRECTIONS = [(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)]
_REACHES = (0, 10, 22, 36)


@dataclass
class PointLabels:
    """Each label takes the first free place by its point; one that finds none is left out.

    Vega's own label transform needs a canvas, which vl-convert lacks.
    """

    width: float
    height: float
    font_size: float
    taken: list[Box] = field(default_factory=list)
    rows: list[dict[str, Any]] = field(default_factory=list)
    leaders: list[tuple[float, float, float, float]] = field(default_factory=list)

    def is_free(self, box: Box) -> bool:
        x, y, across, down = box
        return not any(
            abs(x - a) < across + c and abs(y - b) < down + d for a, b, c, d in self.taken
        )

    def put(self, label: str, centres: Iterable[tuple[float, float]], **more: object) -> bool:
        across, down = text_width(label, self.font_size) / 2 + 1, self.font_size / 2 + 0.5
        for x, y in centres:
            is_inside = across <= x <= self.width - across and down <= y <= self.height - down
            if is_inside and self.is_free(box := (x, y, across, down)):
                self.taken.append(box)
                self.rows.append({"label": label, "left": round(x, 1), "down": round(y, 1), **more})
                return True
        return False

    def put_near(self, label: str, x: float, y: float, radius: float) -> None:
        """Beside the point, or else further off at the end of a line."""
        across, down = text_width(label, self.font_size) / 2 + 1, self.font_size / 2 + 0.5
        for reach in _REACHES:
            for right, below in _DIRECTIONS:
                end = x + right * (radius + 1 + reach), y + below * (radius + 1 + reach)
                line = [(end[0] - right * k, end[1] - below * k, 1, 1) for k in range(0, reach, 4)]
                centre = end[0] + right * across, end[1] + below * down
                if all(map(self.is_free, line)) and self.put(label, [centre]):
                    self.taken += line
                    self.leaders += [(x, y, *end)] if reach else []
                    return

    def lines(self) -> Chart:
        look = {"color": "#555", "strokeWidth": 0.5, "aria": False}
        return segments(self.leaders, look, **IN_PIXELS)

    def backing(self) -> Chart:
        """White behind each label, over the lines that cross it."""
        strips = []
        for row in self.rows:
            half = text_width(row["label"], self.font_size) / 2
            strips.append((row["left"] - half, row["down"], row["left"] + half, row["down"]))
        look = {"color": "white", "strokeWidth": self.font_size, "opacity": 0.7, "aria": False}
        return segments(strips, look, **IN_PIXELS)

    def text(self, look: Chart, **encoding: Chart) -> Chart:
        return layer(
            self.rows,
            {"type": "text", "fontSize": self.font_size, "color": "#222", **look},
            x={**IN_PIXELS["x"], "field": "left"},
            y={**IN_PIXELS["y"], "field": "down"},
            text={"field": "label"},
            **encoding,
        )


def unnamed(named: int, total: int, things: str) -> Chart:
    """The keys of a view that had no room for some names."""
    note = f"There is room to name {named:,} of the {total:,} {things}."
    return {"usermeta": {"note": note}} if named < total else {}
