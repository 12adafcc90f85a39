"""Laying a chart out, at its own size or to fill a figure of a given one.

Vega-Lite sizes a plot and adds titles, axes and legends around it. So the whole is drawn and
measured, and the plots are stretched until it fits. A view may have two keys of our own:

    least   the smallest (width, height) at which it can be read
    draw    a function of its width and height that gives the rest of it

A `note` in its `usermeta` says what had no room, and is added to its subtitle.
Titles are wrapped and legends put in columns here, so no chart needs to cut them.
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from lmsql.core.errors import LmsqlError, option
from lmsql.core.parameters import flattened
from lmsql.output.charts.drawing import COLOURS, Chart
from lmsql.output.charts.labels import ROW, text_width, wrapped
from lmsql.output.charts.size import Size

_SCHEMA = "https://vega.github.io/schema/vega-lite/v6.json"
_CONFIG = {
    # These have the same widths, so labels that were placed apart stay apart in any viewer.
    "font": "Liberation Sans, Arial, Helvetica, sans-serif",
    "view": {"stroke": None},
    "axis": {
        "labelFontSize": 12,
        "labelLimit": 0,
        "labelSeparation": 4,
        "titleFontSize": 13,
        "titleFontWeight": "normal",
        "gridColor": "#ebebeb",
    },
    "legend": {"labelFontSize": 13, "labelLimit": 0, "orient": "top", "offset": 8, "title": None},
    "title": {"fontSize": 15, "subtitleFontSize": 12, "subtitleColor": "#555", "anchor": "start"},
    "range": {"category": COLOURS},
}
_JOINS = ("concat", "hconcat", "vconcat")
_LEAST = (110, 50)
_PADDING = 5
# About what axes and a title add to each side of a plot.
_MARGIN = 60
# The smallest text has 11 pixels, which this shrinks to 6 points.
_MOST_SHRUNK = 1.375


def as_svg(chart: Chart) -> str:
    import vl_convert

    spec = chart if "$schema" in chart else laid_out(chart)
    svg = vl_convert.vegalite_to_svg(dict(spec), allowed_base_urls=[])
    # Vega calls a layer that has no marks a symbol, which a screen reader could not name.
    svg = re.sub(r'<g class="mark-[^<>]* role="graphics-symbol"[^<>]* mark container"/>', "", svg)
    # Vega only hides the labels of an axis that would overprint, and a PDF would keep them as text.
    return re.sub(r'<text [^<>]* opacity="0">[^<]*</text>', "", svg)


def laid_out(chart: Chart, across: float = 1, down: float = 1, width: float = 0) -> dict[str, Any]:
    """Plain Vega-Lite. A stretch of 0 gives each plot its least size, and 1 its own."""
    room = width - 2 * _PADDING if width else _extent(chart)[0] - _MARGIN / 4
    return {"$schema": _SCHEMA, "config": _CONFIG, **_stretched(chart, across, down, room)}


def sized(chart: Chart, size: Size) -> dict[str, Any]:
    """A small figure is laid out larger and printed with smaller text, while that is legible."""
    chart = _in_columns(chart, size.width / size.height)
    own = _measured(laid_out(chart))
    crowding = max(own[0] / size.width, own[1] / size.height)
    shrunk = min(max(0.65 * crowding, min(1.5 * crowding, 1)), _MOST_SHRUNK)
    spec, (width, height) = _fitted(chart, size.width * shrunk, size.height * shrunk)
    is_over = max(width - size.width * shrunk, height - size.height * shrunk) > 1
    if shrunk < _MOST_SHRUNK and (is_over or "usermeta" in spec):
        shrunk = _MOST_SHRUNK
        spec, (width, height) = _fitted(chart, size.width * shrunk, size.height * shrunk)
    spare = size.width * shrunk - width, size.height * shrunk - height
    if min(spare) < -1:
        needed = replace(
            size,
            width=size.width if spare[0] >= -1 else width / shrunk + 10,
            height=size.height if spare[1] >= -1 else height / shrunk + 10,
        )
        raise LmsqlError(
            f"At {size} this chart's text would be too small to read. Use "
            f"{option('size', str(needed))} or more, or draw less."
        )
    right, bottom = (_PADDING + round(each) for each in spare)
    return spec | {"padding": {"left": _PADDING, "top": _PADDING, "right": right, "bottom": bottom}}


def _fitted(chart: Chart, width: float, height: float) -> tuple[dict[str, Any], tuple[int, int]]:
    """The width comes first, since it decides how many lines the titles and legends take."""
    across = _stretch(lambda x: _measured(laid_out(chart, x, 0.5, width))[0], width)
    down = _stretch(lambda y: _measured(laid_out(chart, across, y, width))[1], height)
    spec = laid_out(chart, across, down, width)
    if (over := _measured(spec)[0] - width) > 0:  # A taller axis may have longer labels.
        across = _stretch(lambda x: _measured(laid_out(chart, x, down, width))[0], width - over)
        spec = laid_out(chart, across, down, width)
    return spec, _measured(spec)


def _stretch(length: Callable[[float], int], wanted: float) -> float:
    """About the largest stretch whose length is within the wanted one, or else 0."""
    low, high = 0.0, 1.0
    while (longest := length(high)) <= wanted and high < 1000:
        low, high = high, 4 * high
    shortest = length(low)
    for step in range(8):
        if not shortest < wanted - 2 < longest - 2:
            break
        # Interpolating finds it at once, unless a title is what sets the length.
        share = (wanted - 1 - shortest) / (longest - shortest) if step % 2 == 0 else 0.5
        middle = low + share * (high - low)
        if (found := length(middle)) <= wanted:
            low, shortest = middle, found
        else:
            high, longest = middle, found
    return low


def _measured(spec: Chart) -> tuple[int, int]:
    width, height = re.findall(r'width="(\d+)\S*" height="(\d+)', as_svg(spec)[:400])[0]
    return int(width), int(height)


def _stretched(
    chart: Chart, across: float, down: float, room: float = 0, legend_room: float = 0
) -> dict[str, Any]:
    """`room` is how wide its title may be, and `legend_room` a legend that panels share."""
    view = dict(chart)
    is_shared = view.get("resolve", {}).get("scale", {}).get("color") != "independent"
    legend_room = legend_room or room
    for join in (key for key in _JOINS if key in view):
        view[join] = [_stretched(e, across, down, 0, legend_room * is_shared) for e in view[join]]
    least = view.pop("least", _LEAST)
    for side, fewest, stretch in zip(("width", "height"), least, (across, down), strict=True):
        if isinstance(own := view.get(side), dict):
            view[side] = {"step": ROW + stretch * max(own["step"] - ROW, 1)}
        elif own:
            fewest = min(fewest, 0.9 * own)
            view[side] = round(fewest + stretch * (own - fewest))
    if draw := view.pop("draw", None):
        view |= draw(view["width"], view["height"])
    width, height = (side - _MARGIN for side in _extent(view))
    room = room or width + _MARGIN / 2
    if title := view.get("title"):
        view["title"] = {**title, "text": wrapped(title["text"], room, 16.5)}
        lines = [view["title"].pop("subtitle", None), view.get("usermeta", {}).get("note")]
        if lines := [line for line in flattened(lines) if line]:
            view["title"]["subtitle"] = wrapped(lines, room, 12)
    rooms = {"x": width + 20, "y": height + 30, "legend": max(legend_room - _MARGIN, width)}
    return _with_guides_fitted(view, rooms)


def _with_guides_fitted(view: Chart, rooms: dict[str, float]) -> dict[str, Any]:
    """The titles of its axes are wrapped, and its legends have as many columns as fit."""

    def fitted(name: str, channel: Chart) -> Chart:
        if name in rooms and channel.get("title"):
            return {**channel, "title": wrapped(channel["title"], rooms[name])}
        if channel.get("type") == "nominal" and channel.get("legend") is not None:
            columns = _legend_columns(channel["scale"]["domain"], rooms["legend"])
            return {**channel, "legend": {"columns": columns, **channel["legend"]}}
        return channel

    view = dict(view)
    if "encoding" in view:
        view["encoding"] = {name: fitted(name, each) for name, each in view["encoding"].items()}
    if "layer" in view:
        view["layer"] = [_with_guides_fitted(each, rooms) for each in view["layer"]]
    return view


def _legend_columns(labels: Sequence[object], room: float) -> int:
    widths = [text_width(str(label)) + 26 for label in labels]
    fitting = (
        columns
        for columns in range(1, len(widths) + 1)
        if sum(max(widths[k::columns]) for k in range(columns)) <= room
    )
    return max(fitting, default=1)


def _extent(chart: Chart) -> tuple[float, float]:
    """About how wide and high it is, without drawing it."""
    if join := next((key for key in _JOINS if key in chart), None):
        widths, heights = zip(*map(_extent, chart[join]), strict=True)
        columns = 1 if join == "vconcat" else min(chart.get("columns", len(widths)), len(widths))
        return columns * max(widths), math.ceil(len(widths) / columns) * max(heights)
    width, height = (chart.get(side) for side in ("width", "height"))
    return (
        _MARGIN + (width if isinstance(width, int | float) else 300),
        _MARGIN + (height if isinstance(height, int | float) else 300),
    )


def _in_columns(chart: Chart, shape: float) -> Chart:
    """With its panels in as many columns as suit a figure so many times wider than high."""
    if "vconcat" in chart:
        return {**chart, "vconcat": [_in_columns(each, 1.3 * shape) for each in chart["vconcat"]]}
    if "concat" not in chart:
        return chart

    least = [each.get("least", _LEAST) for each in chart["concat"]]
    width, height = (max(sides) + _MARGIN for sides in zip(*least, strict=True))

    def crowding(columns: int) -> float:
        return float(max(columns * width / shape, math.ceil(len(least) / columns) * height))

    return {**chart, "columns": min(range(1, len(least) + 1), key=crowding)}
