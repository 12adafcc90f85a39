"""How often each word occurs in one text, against the other text or the mean of the others."""

import math
from collections.abc import Collection
from typing import Any, NamedTuple

import polars as pl

from lmsql.output.charts.drawing import Chart, dots, layer, nominal, quantity
from lmsql.output.charts.labels import text_width
from lmsql.output.charts.panels import CLICKABLE, WIDTH, colour_of, heading, shape_of

Box = tuple[float, float, float, float]

# The dots of all the panels together, which bounds the size of the file.
_DOTS = 1_800
_FONT = 13
_LONGEST_LABEL = 16
_PADDING = 14
_DIAGONAL = {"type": "line", "color": "#888", "strokeDash": [4, 4], "strokeWidth": 1, "aria": False}
_UNLABELLED = {"type": "square", "size": 11, "color": "#aab2b9", "aria": False}


def scatters(table: pl.DataFrame, keywords: Collection[str], width: int = WIDTH) -> list[Chart]:
    """One panel for two texts, or else one for each. Keywords get the first choice of labels."""
    texts = table["text"].unique(maintain_order=True).to_list()
    rate = pl.col("per_million")
    rates = table.select(
        "text", "word", y=rate, x=(rate.sum().over("word") - rate) / max(len(texts) - 1, 1)
    ).filter(pl.col("x") + pl.col("y") > 0)
    if rates.is_empty():
        return []
    # The scale is linear up to about the rarest word's rate, so that zero has a place on it.
    knee = rates.filter(pl.col("y") > 0).group_by("text").agg(pl.min("y"))["y"].to_list()
    scale = _Scale(max(knee), max(rates["y"]))
    ranked = rates.with_columns(
        key=pl.col("word").is_in(list(keywords)), gap=(pl.col("x").sqrt() - pl.col("y").sqrt())
    ).sort("key", pl.col("gap").abs(), descending=True, maintain_order=True)
    shown = texts[:1] if len(texts) == 2 else texts
    return [
        _panel(ranked.filter(text=text).head(_DOTS // len(shown)), texts, text, scale, width)
        for text in shown
    ]


class _Scale(NamedTuple):
    knee: float
    top: float

    def pixels(self, rate: float, length: int) -> float:
        share = math.log1p(rate / self.knee) / math.log1p(self.top / self.knee)
        return _PADDING + share * (length - 2 * _PADDING)

    def channel(self, field: str, name: str, length: int) -> Chart:
        ticks = [0, *(10**power for power in range(7) if self.knee / 2 <= 10**power <= self.top)]
        span = [_PADDING, length - _PADDING]
        return quantity(
            field,
            title=f"per million words in {name}",
            axis={"values": ticks, "format": ",d", "titleLimit": length, "domain": False},
            scale={
                "type": "symlog",
                "constant": self.knee,
                "domain": [0, self.top],
                "range": span if field == "x" else span[::-1],
                "nice": False,
            },
        )


def _panel(words: pl.DataFrame, texts: list[str], text: str, scale: _Scale, width: int) -> Chart:
    height = min(width + 30, 560)
    place, pair = texts.index(text), len(texts) == 2
    other = texts[1] if pair else "the others (mean)"
    opposite = f"in {other}" if pair else "elsewhere"
    labels = _placed(words, scale, width, height)
    colours = [colour_of(place), colour_of(1) if pair else "#777"]
    shapes = [shape_of(place), shape_of(place + 1)]
    fixed = {"type": "quantitative", "scale": None, "axis": None}
    axes = {"x": scale.channel("x", other, width), "y": scale.channel("y", text, height)}
    # Each mark on these axes has its own description or none: Vega-Lite would build one as an
    # expression that holds their titles.
    corner = {"type": "text", "fontSize": _FONT, "fontStyle": "italic", "limit": width * 0.6}

    def note(where: str, x: int, y: int, align: str, colour: str) -> Chart:
        return layer(
            [{"note": f"commoner {where}"}],
            {**corner, "x": x, "y": y, "align": align, "color": colour},
            text={"field": "note"},
        )

    return {
        "title": heading(f"{text} against {other}", "On the diagonal, equally common"),
        "width": width,
        "height": height,
        "layer": [
            layer([{"x": end, "y": end} for end in (0, scale.top)], _DIAGONAL, **axes),
            layer(words.select("x", "y").to_dicts(), _UNLABELLED, **axes),
            layer(
                labels,
                dots(46, **CLICKABLE),
                **axes,
                color=nominal("above", [True, False], colours),
                shape=nominal("above", [True, False], shapes),
                description={"field": "word"},
            ),
            layer(
                labels,
                {"type": "text", "fontSize": _FONT, "color": "#222", **CLICKABLE},
                x={"field": "left", **fixed},
                y={"field": "down", **fixed},
                text={"field": "label"},
                description={"field": "word"},
            ),
            note(f"in {text}", _PADDING + 6, _PADDING, "left", colours[0]),
            note(opposite, width - _PADDING, height - 3 * _PADDING, "right", colours[1]),
        ],
    }


def _placed(words: pl.DataFrame, scale: _Scale, width: int, height: int) -> list[dict[str, Any]]:
    """Each label takes the first free place beside its dot; one that finds none is left out.

    Vega's own label transform needs a canvas, which vl-convert lacks.
    """
    wanted = words.head(width * height // 3_200).to_dicts()
    for word in wanted:
        x, y = scale.pixels(word["x"], width), height - scale.pixels(word["y"], height)
        word["dot"] = (x, y, 3.5, 3.5)
    taken: list[Box] = [word["dot"] for word in wanted if word["key"]]
    taken += [(0, _PADDING, width * 0.5, 8), (width, height - 3 * _PADDING, width * 0.5, 8)]
    labels = []
    for word in wanted:
        dot, label, above = word.pop("dot"), word["word"], word["y"] > word["x"]
        if not word["key"] and any(_overlap(dot, box) for box in taken):
            continue
        if len(label) > _LONGEST_LABEL:
            label = label[: _LONGEST_LABEL - 1] + "…"
        half = text_width(label, _FONT) / 2 + 1
        away = -1 if above else 1
        beside, over = away * (half + 5), away * 11
        steps = [(beside, 0.0), (0, over), (-beside, 0), (0, -over)]
        steps += [(across, down * 0.8) for across in (beside, -beside) for down in (over, -over)]
        if not word["y"]:
            # The dots at zero are in one row, where a label to the side could mean another.
            steps = [(0, over), (0, -over)]
        for across, down in steps:
            box = (dot[0] + across, dot[1] + down, half, _FONT / 2)
            fits = half + _PADDING / 2 <= box[0] <= width - half
            if fits and not any(_overlap(box, other) for other in taken):
                taken += [box, dot]
                labels.append(
                    {**word, "label": label, "left": box[0], "down": box[1], "above": above}
                )
                break
    return labels


def _overlap(one: Box, other: Box) -> bool:
    """A box is its centre, half its width and half its height."""
    return abs(one[0] - other[0]) < one[2] + other[2] and abs(one[1] - other[1]) < one[3] + other[3]
