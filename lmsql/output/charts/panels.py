"""The kinds of panel that a comparison is drawn with, each narrow enough for a phone."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from lmsql.output.charts.drawing import COLOURS, Chart, dots, layer, nominal, quantity
from lmsql.output.charts.labels import ROW, fitted

WIDTH = 320
# The page's script makes a button of each mark with this role whose description it has uses of.
CLICKABLE = {"ariaRoleDescription": "keyword"}
# For `resolve`: panels side by side share no scale.
APART = {"scale": dict.fromkeys(("color", "shape", "opacity"), "independent")}
# Five dashes, seven colours and six shapes: neighbours differ in all three.
_DASHES = [[1, 0], [7, 3], [2, 2], [9, 3, 2, 3], [4, 5]]
_SHAPES = ["circle", "square", "triangle-up", "diamond", "cross", "triangle-down"]
_LABEL_WIDTH = 100
_LEGEND_WIDTH = 140
_MARKERS = 8


def colour_of(place: int) -> str:
    return COLOURS[place % len(COLOURS)]


def shape_of(place: int) -> str:
    return _SHAPES[place % len(_SHAPES)]


def heading(text: str, subtitle: str) -> Chart:
    return {
        "text": text,
        "subtitle": subtitle,
        "fontSize": 14,
        "offset": 8,
    }


def with_short_names(table: pl.DataFrame, columns: Sequence[str], pixels: int) -> pl.DataFrame:
    """The names in those columns, shortened to fit and still unlike each other."""
    names = [name for column in columns for name in table[column].unique(maintain_order=True)]
    return table.with_columns(pl.col(columns).replace(fitted(names, pixels)))


def number(field: str, title: str | None, number_format: str = ",d", *, log: bool = False) -> Chart:
    axis: dict[str, Any] = {"format": number_format, "tickCount": 5, "labelSeparation": 6}
    if log:
        axis["values"] = [10**power for power in range(10)]
    scale = {"type": "log", "nice": False, "padding": 6} if log else {}
    return quantity(field, title=title, axis=axis, scale=scale)


def lines(table: pl.DataFrame, title: Chart, x: Chart, y: Chart) -> Chart:
    """A line for each text, told apart by its dashes and by the shapes along it."""
    table = with_short_names(table, ["text"], _LEGEND_WIDTH)
    texts = table["text"].unique(maintain_order=True).to_list()
    points = table.select("text", x["field"], y["field"])
    from_end = pl.len() - 1 - pl.int_range(pl.len())
    marked = points.filter((from_end % (pl.len() // _MARKERS + 1) == 0).over("text"))
    legend = {"symbolSize": 90}

    return {
        "title": title,
        "width": WIDTH,
        "height": 230,
        "encoding": {"x": x, "y": y},
        "resolve": {"scale": {"color": "independent"}, "legend": {"shape": "independent"}},
        "layer": [
            layer(
                points.to_dicts(),
                {"type": "line", "strokeWidth": 2, "aria": False},
                color=nominal("text", texts, COLOURS),
                strokeDash=nominal("text", texts, _DASHES),
            ),
            layer(
                marked.to_dicts(),
                dots(45),
                color=nominal("text", texts, COLOURS, legend),
                shape=nominal("text", texts, _SHAPES, legend),
            ),
        ],
    }


def row_labels(labels: Sequence[str], limit: int = _LABEL_WIDTH) -> Chart:
    """Labels to the left of rows 0, 1, 2 and so on. Unlike an axis's, they can be clicked."""
    short = fitted(labels, limit)
    rows = [{"row": row, "label": short[label], "whole": label} for row, label in enumerate(labels)]
    look = {"align": "right", "dx": -6, "fontSize": 13}
    return layer(
        rows,
        {"type": "text", **look, **CLICKABLE},
        x={"value": 0},
        text={"field": "label"},
        description={"field": "whole"},
    )


def in_rows(title: Chart, layers: Sequence[Chart], label_width: int = _LABEL_WIDTH) -> Chart:
    """The last layer is `row_labels`. All have one margin, so panels side by side scale alike."""
    rows = len(layers[-1]["data"]["values"])
    blank = {"labels": False, "ticks": False, "domain": False, "title": " "}
    axis = {**blank, "minExtent": label_width - 10, "aria": False}
    return {
        "title": title,
        "width": WIDTH - 50,
        "height": 21 * rows,
        "least": (90, ROW * rows),
        "encoding": {"y": {"field": "row", "type": "ordinal", "axis": axis}},
        "layer": list(layers),
    }


def bars(
    rows: pl.DataFrame, title: Chart, colour: str, largest: float, number_format: str
) -> Chart:
    """A bar for each label and value, with the value at its end."""
    values = [{"row": row, "value": value} for row, value in enumerate(rows[:, 1])]
    scale = {"domain": [0, 1.22 * largest or 1], "nice": False}
    x = quantity("value", scale=scale, axis=None)
    bar = {"type": "bar", "color": colour, "height": {"band": 0.67}, "aria": False}
    figure = {"type": "text", "align": "left", "dx": 4, "fontSize": 12, "color": "#555"}
    text = {"field": "value", "format": number_format}
    layers = [
        layer(values, bar, x=x),
        layer(values, {**figure, "aria": False}, x=x, text=text),
        row_labels(rows[:, 0].to_list()),
    ]
    return in_rows(title, layers)


def matrix(cells: pl.DataFrame, title: Chart, axes: tuple[str, str], number_format: str) -> Chart:
    """A shaded grid of (row, column, value), with the figures wherever they fit."""
    cells = with_short_names(cells, cells.columns[:2], _LABEL_WIDTH + 20)
    rows = [dict(zip(("row", "column", "value"), each, strict=True)) for each in cells.rows()]
    names = list(dict.fromkeys(name for each in cells.rows() for name in each[:2]))
    side = WIDTH - 50 if len(names) <= 6 else 42 * len(names)
    labels = {"ticks": False, "domain": False, "labelPadding": 6}
    place = {"type": "nominal", "scale": {"domain": names, "paddingInner": 0.04}}
    slant = {"labelAngle": 0 if len(names) == 2 else -40}
    shade = {"range": ["#eef5fa", "#6fb1dc"], "interpolate": "rgb", "zero": False}
    return {
        "title": title,
        "width": side,
        "height": max(130, 30 * len(names)),
        "least": (side if len(names) == 2 else 52 * len(names), 20 * len(names)),
        "data": {"values": rows},
        "encoding": {
            "y": {"field": "row", "title": axes[0] or None, "axis": labels, **place},
            "x": {"field": "column", "title": axes[1] or None, "axis": labels | slant, **place},
        },
        "layer": [
            {
                "mark": {"type": "rect", "aria": False},
                "encoding": {"color": quantity("value", scale=shade, legend=None)},
            },
            {
                "mark": {"type": "text", "fontSize": 15 if len(names) <= 4 else 12, "aria": False},
                "encoding": {"text": {"field": "value", "format": number_format}},
            },
        ],
    }
