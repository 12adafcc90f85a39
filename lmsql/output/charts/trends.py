"""Rates through a text or over the years, and the words that rise and fall."""

from __future__ import annotations

import datetime
import json
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import polars as pl

from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.escaping import one_line
from lmsql.output.charts import panels
from lmsql.output.charts.drawing import COLOURS, Chart, dots, layer, nominal, quantity
from lmsql.output.citations import period_citations, shortened

if TYPE_CHECKING:
    from lmsql.analysis.trends.periods import Periods

MOST_PANELS, MOST_POINTS, MOST_CATEGORIES = 24, 20_000, 100
# More terms than this get a panel each, since their bands would hide each other.
_MOST_TOGETHER = 3
_WIDTH = 640
# A strip has a mark for each use, but no more than one for each such share of its width.
_FINEST = 2000
_MOST_MOVERS = 40


@dataclass(frozen=True)
class Axis:
    """What the periods are. `step` is how far apart two neighbours lie, if they have a grid."""

    title: str
    step: float | None = None
    bins: int | None = None
    is_categories: bool = False

    @classmethod
    def of(cls, periods: Periods | None, bins: int) -> Axis:
        if periods is None:
            return cls("position in the text", 1 / bins, bins)
        step = 1 / 12 if periods.bin == "month" else periods.bin
        assert not isinstance(step, str)
        title = one_line(periods.name)
        if step and step not in (1, 1 / 12):
            title += f", in bins of {step:g}" + " years" * (periods.kind == "date")
        return cls(title, step, is_categories=periods.kind == "text")

    def place(self, period: Any) -> float:
        if self.bins:
            return float((period - 0.5) / self.bins)
        if isinstance(period, datetime.date):
            return period.year + (period.timetuple().tm_yday - 1) / 366
        if isinstance(period, str):
            return int(period[:-3]) + (int(period[-2:]) - 1) / 12
        return float(period)

    def runs(self, places: list[float]) -> list[int]:
        """A number for each place, which changes after a period that has no text."""
        steps = sorted(b - a for a, b in pairwise(places))
        step = self.step
        if step is None and steps and 1 <= steps[0] == steps[(len(steps) - 1) // 2]:
            step = steps[0]
        runs = [0]
        for a, b in pairwise(places):
            runs.append(runs[-1] + bool(step and b - a > 1.5 * step))
        return runs


def rates_chart(table: pl.DataFrame, axis: Axis, text: str, shares: pl.DataFrame | None) -> Chart:
    terms = table["term"].unique(maintain_order=True).to_list()
    _check_drawable(table, len(terms), axis)
    names = [one_line(term) for term in terms]
    drawn: list[Chart]
    if axis.is_categories:
        drawn = [_categories(table.filter(term=term), place) for place, term in enumerate(terms)]
    elif len(terms) <= _MOST_TOGETHER:
        drawn = [lines_with_bands(table, axis, _WIDTH, 300)]
    else:
        drawn = [
            {
                "title": panels.heading(name, ""),
                **lines_with_bands(table.filter(term=term), axis, 300, 130, place),
            }
            for place, (term, name) in enumerate(zip(terms, names, strict=True))
        ]
    whole: Chart = {"concat": drawn, "columns": 2, "spacing": 24, "resolve": panels.APART}
    if shares is not None:
        whole = {"vconcat": [whole, _strips(shares, names)], "spacing": 20, "resolve": panels.APART}
    interval = "lines" if axis.is_categories else "bands"
    title = {
        "text": f"{', '.join(names) if len(names) == 1 else 'Rates'} in {one_line(text)}",
        "subtitle": f"Uses per million words. The {interval} are 95% intervals.",
        "offset": 14,
    }
    return {"title": title, **whole}


def _check_drawable(table: pl.DataFrame, terms: int, axis: Axis) -> None:
    require(terms <= MOST_PANELS, f"A chart holds up to {MOST_PANELS} terms, not {terms}.")
    most = MOST_CATEGORIES * terms if axis.is_categories else MOST_POINTS
    if table.height > most or not terms:
        raise LmsqlError(
            f"A chart holds 1 to {most:,} points, not {table.height:,}. Use larger bins."
        )


def lines_with_bands(
    table: pl.DataFrame, axis: Axis, width: int, height: int, first: int | None = None
) -> Chart:
    """A line for each `term`. With `first`, they take colours from that one on, and no legend."""
    rows, alone, names = [], [], []
    for own in table.partition_by("term", maintain_order=True):
        names.append(name := one_line(own["term"][0]))
        places = [axis.place(period) for period in own["period"]]
        runs = axis.runs(places)
        figures = own.select("per_million", "low", "high").to_dicts()
        sizes = Counter(runs)
        for x, run, each in zip(places, runs, figures, strict=True):
            rows.append({"term": name, "x": x, "run": run, **each})
            if sizes[run] == 1:
                alone.append(rows[-1])
    legend = (
        {"labelLimit": width // 3, "columns": 3 if width >= _WIDTH else 2, "symbolOpacity": 1}
        if first is None and len(names) > 1
        else None
    )
    numbers = range(first or 0, (first or 0) + len(names))
    colour = nominal("term", names, map(panels.colour_of, numbers), legend)
    shape = nominal("term", names, map(panels.shape_of, numbers), legend)
    y = quantity("per_million", title="per million words", axis={"format": ",~r", "tickCount": 5})
    ends = {"y": {**y, "field": "low"}, "y2": {"field": "high"}}
    by_run = {"field": "run"}
    size = 40 if len(rows) <= 60 * len(names) else 8
    x_axis = _x(axis, [row["x"] for row in rows], width)
    if cited := period_citations(table):
        x_axis = {**x_axis, "axis": _cited_ticks(cited, width)}
    return {
        "width": width,
        "height": height,
        "encoding": {"x": x_axis, "color": colour},
        "layer": [
            layer(rows, {"type": "area", "opacity": 0.16, "aria": False}, detail=by_run, **ends),
            layer(alone, {"type": "rule", "opacity": 0.4, "strokeWidth": 3}, **ends),
            layer(rows, {"type": "line", "strokeWidth": 1.8, "aria": False}, y=y, detail=by_run),
            layer(rows, dots(size), y=y, shape=shape),
        ],
    }


def _x(axis: Axis, places: list[float], width: int) -> Chart:
    ticks: dict[str, object]
    if axis.bins:
        ticks = {"format": ".0%", "tickCount": 5 if width < _WIDTH else 10, "grid": False}
        return quantity("x", title=axis.title, axis=ticks, scale={"domain": [0, 1]})
    ticks = {"format": "~f", "tickCount": width // 65, "grid": False}
    if all(place.is_integer() for place in places):
        ticks["tickMinStep"] = 1
    elif axis.step == 1 / 12 and max(places) - min(places) < 4:
        month = "utc(floor(datum.value + 1e-6), round(datum.value % 1 * 12) % 12, 15)"
        every = int((max(places) - min(places)) * 12 * 90 // width) + 1
        first, last = round(min(places) * 12), round(max(places) * 12)
        ticks |= {"values": [k / 12 for k in range(first, last + 1, every)]}
        ticks |= {"labelExpr": f"utcFormat({month}, '%b %Y')"}
    scale = {"zero": False, "nice": False, "padding": 10}
    return quantity("x", title=axis.title, axis=ticks, scale=scale)


def _cited_ticks(cited: dict[int, str], width: int) -> Chart:
    periods = list(cited)[:: -(-len(cited) * 40 // width)]
    labels = json.dumps([shortened(cited[each], 28) for each in periods])
    return {
        "values": periods,
        "labelExpr": f"{labels}[indexof({periods}, datum.value)]",
        "labelAngle": -40,
        "labelLimit": 0,
        "grid": False,
    }


def _strips(shares: pl.DataFrame, names: list[str]) -> Chart:
    marks = shares.select("term", x=(pl.col("share") * _FINEST).round() / _FINEST).unique(
        maintain_order=True
    )
    rows = [{"term": names[term], "x": x} for term, x in marks.rows()]
    labels = {"ticks": False, "domain": False, "labelPadding": 6, "labelLimit": 110}
    strips = layer(
        rows,
        {"type": "tick", "thickness": 1, "size": 16, "opacity": 0.7, "aria": False},
        x=_x(Axis("every use", bins=1), [], _WIDTH),
        y={"field": "term", "scale": {"domain": names}, "title": None, "axis": labels},
        color=nominal("term", names, COLOURS),
    )
    return {"width": _WIDTH, "height": {"step": 22}, **strips}


def _categories(table: pl.DataFrame, place: int) -> Chart:
    rows = table.select("per_million", "low", "high").with_row_index("row").to_dicts()
    x = quantity("per_million", title="per million words", axis={"format": ",~r", "tickCount": 4})
    colour = panels.colour_of(place)
    interval = {"type": "rule", "color": colour, "strokeWidth": 2}
    layers = [
        layer(rows, interval, x={**x, "field": "low"}, x2={"field": "high"}),
        layer(rows, dots(60, color=colour), x=x),
        panels.row_labels([one_line(each) for each in table["period"]], limit=170),
    ]
    return panels.in_rows(panels.heading(one_line(table["term"][0]), ""), layers, label_width=170)


def movers_chart(table: pl.DataFrame, axis: Axis, text: str) -> Chart:
    if table.is_empty():
        raise LmsqlError(f"There is no word to draw. Add {option('all', True)}.")
    rows = table.select(pl.col("term").map_elements(one_line, pl.String), "tau")
    largest = max(map(abs, rows["tau"]))
    sides = {
        "Rising": rows.filter(pl.col("tau") > 0),
        "Falling": rows.filter(pl.col("tau") < 0).reverse().with_columns(-pl.col("tau")),
    }
    drawn = [
        panels.bars(own.head(_MOST_MOVERS), panels.heading(name, ""), colour, largest, ".2f")
        for (name, own), colour in zip(sides.items(), COLOURS, strict=False)
        if own.height
    ]
    subtitle = f"The size of Kendall's tau, between a word's rate and the {axis.title}"
    title = {"text": f"Words that move in {one_line(text)}", "subtitle": subtitle, "offset": 14}
    return {"title": title, "hconcat": drawn}
