"""How often each word occurs in one text, against the other text or the mean of the others."""

import math
from collections.abc import Collection
from functools import partial
from typing import NamedTuple

import polars as pl

from lmsql.output.charts.drawing import Chart, dots, layer, nominal, quantity
from lmsql.output.charts.labels import PointLabels, fitted, text_width
from lmsql.output.charts.panels import CLICKABLE, WIDTH, colour_of, heading, shape_of

# The dots of all the panels together, which bounds the size of the file.
_DOTS = 1_800
_FONT = 13
_LONGEST_LABEL = 115
_PADDING = 14
_DIAGONAL = {"type": "line", "color": "#888", "strokeDash": [4, 4], "strokeWidth": 1, "aria": False}
_UNLABELLED = {"type": "square", "size": 11, "color": "#aab2b9", "ariaRoleDescription": "dot"}


def scatters(table: pl.DataFrame, keywords: Collection[str], width: int = WIDTH) -> list[Chart]:
    """One panel for two texts, or else one for each. Keywords get the first choice of labels.

    A mark is described by its word, or by the table's `description` of the word in the panel's
    text. One that two texts share, or that its own lacks, has that of the text that uses it most.
    """
    texts = table["text"].unique(maintain_order=True).to_list()
    rate = pl.col("per_million")
    own = pl.col("description" if "description" in table else "word")
    commonest = own.get(rate.arg_max()).over("word")
    rates = table.select(
        "text",
        "word",
        y=rate,
        x=(rate.sum().over("word") - rate) / max(len(texts) - 1, 1),
        about=pl.when(rate > 0, len(texts) > 2).then(own).otherwise(commonest),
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

    def pixels(self, rate: float, length: float) -> float:
        share = math.log1p(rate / self.knee) / math.log1p(self.top / self.knee)
        return _PADDING + share * (length - 2 * _PADDING)

    def channel(self, field: str, name: str, length: int) -> Chart:
        ticks = [0, *(10**power for power in range(7) if self.knee / 2 <= 10**power <= self.top)]
        span = [_PADDING, length - _PADDING]
        return quantity(
            field,
            title=f"per million words in {name}",
            axis={"values": ticks, "format": ",d", "domain": False},
            scale={
                "type": "symlog",
                "constant": self.knee,
                "domain": [0, self.top],
                "range": span if field == "x" else span[::-1],
                "nice": False,
            },
        )


def _panel(words: pl.DataFrame, texts: list[str], text: str, scale: _Scale, width: int) -> Chart:
    other = texts[1] if len(texts) == 2 else "the others (mean)"
    return {
        "title": heading(f"{text} against {other}", "On the diagonal, equally common"),
        "width": width,
        "height": min(width + 30, 560),
        "least": (170, 130),
        "draw": partial(_plot, words, texts, text, other, scale),
    }


def _plot(
    words: pl.DataFrame,
    texts: list[str],
    text: str,
    other: str,
    scale: _Scale,
    width: int,
    height: int,
) -> Chart:
    place, pair = texts.index(text), len(texts) == 2
    colours = [colour_of(place), colour_of(1) if pair else "#777"]
    shapes = [shape_of(place), shape_of(place + 1)]
    axes = {"x": scale.channel("x", other, width), "y": scale.channel("y", text, height)}
    labels, short = PointLabels(width, height, _FONT), fitted(texts, 0.75 * width - 80)

    def note(where: str, x: int, y: int, align: str, colour: str) -> Chart:
        labels.taken.append((x, y, text_width(f"commoner {where}", _FONT) + 4, 8))
        look = {"type": "text", "fontSize": _FONT, "fontStyle": "italic", "color": colour}
        rows = [{"note": f"commoner {where}"}]
        return layer(rows, {**look, "x": x, "y": y, "align": align}, text={"field": "note"})

    opposite = f"in {short[other]}" if pair else "elsewhere"
    notes = [
        note(f"in {short[text]}", _PADDING + 6, _PADDING, "left", colours[0]),
        note(opposite, width - _PADDING, height - 3 * _PADDING, "right", colours[1]),
    ]
    _name_words(labels, words.head(width * height // 3_200), scale)
    # Each mark on these axes has its own description or none: Vega-Lite would build one as an
    # expression that holds their titles.
    described = {"description": {"field": "about"}}
    return {
        "layer": [
            layer([{"x": end, "y": end} for end in (0, scale.top)], _DIAGONAL, **axes),
            layer(words["x", "y", "about"].to_dicts(), _UNLABELLED, **axes, **described),
            layer(
                labels.rows,
                dots(46, **CLICKABLE),
                **axes,
                color=nominal("above", [True, False], colours),
                shape=nominal("above", [True, False], shapes),
                **described,
            ),
            labels.text(CLICKABLE, **described),
            *notes,
        ],
    }


def _name_words(labels: PointLabels, words: pl.DataFrame, scale: _Scale) -> None:
    """A label stands on the side of its dot that is away from the diagonal, if there is room."""
    wanted, short = words.to_dicts(), fitted(words["word"], _LONGEST_LABEL)
    for word in wanted:
        x, y = scale.pixels(word["x"], labels.width), scale.pixels(word["y"], labels.height)
        word["dot"] = (x, labels.height - y, 3.5, 3.5)
    labels.taken += [word["dot"] for word in wanted if word["key"]]
    for word in wanted:
        dot, label, above = word.pop("dot"), short[word["word"]], word["y"] > word["x"]
        away = -1 if above else 1
        beside, over = away * (text_width(label, _FONT) / 2 + 6), away * 11
        steps = [(beside, 0.0), (0, over), (-beside, 0), (0, -over)]
        steps += [(across, down * 0.8) for across in (beside, -beside) for down in (over, -over)]
        if not word["y"]:
            # The dots at zero are in one row, where a label to the side could mean another.
            steps = [(0, over), (0, -over)]
        centres = [(dot[0] + across, dot[1] + down) for across, down in steps]
        if (word["key"] or labels.is_free(dot)) and labels.put(label, centres, **word, above=above):
            labels.taken.append(dot)
