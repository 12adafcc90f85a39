"""Rates through a text or over the years, and the words that rise and fall."""

from __future__ import annotations

import datetime
import json
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import polars as pl

from lmsql.analysis.sides import in_order
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.escaping import one_line
from lmsql.core.notices import counted
from lmsql.output.charts import panels
from lmsql.output.charts.drawing import COLOURS, Chart, dots, layer, nominal, quantity
from lmsql.output.charts.labels import fitted, fitted_citations, text_width
from lmsql.output.citations import period_citations

if TYPE_CHECKING:
    from lmsql.analysis.trends.periods import Periods

MOST_PANELS, MOST_POINTS, MOST_CATEGORIES = 24, 20_000, 100
# More terms than this get a panel each, since their bands would hide each other.
_MOST_TOGETHER = 3
_WIDTH = 640
# A period is thin if it has less than this share of the words of the median one.
_THIN = 0.2
# A strip has a mark for each use, but no more than one for each such share of its width.
_FINEST = 2000
_MOST_MOVERS = 40
_ARROW = {"type": "point", "shape": "arrow", "size": 150}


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
    """With a column `label`, each group has a line, and each term a panel."""
    table, terms = described(table, axis), table["term"].unique(maintain_order=True).to_list()
    names = [one_line(term) for term in terms]
    is_grouped, scale = "label" in table, None
    if is_grouped and (axis.is_categories or table["label"].n_unique() > len(COLOURS)):
        label = pl.col("label").cast(pl.String).fill_null("")
        both = pl.format("{}: {}", "term", label) if len(terms) > 1 else label
        table, is_grouped = table.with_columns(term=both).drop("label"), False
    parts = table.partition_by("term", maintain_order=True)
    _check_drawable(table, len(parts), axis)
    if is_grouped:
        table = table.with_columns(pl.col("label").cast(pl.String).fill_null(""))
        groups = in_order(table["label"].unique())
        parts = table.partition_by("term", maintain_order=True)
        sides = (_WIDTH, 300) if len(parts) == 1 else (300, 170)
        drawn = [
            lines_with_bands(
                own.with_columns(term="label"), axis, *sides, lines=groups, is_panel=len(parts) > 1
            )
            for own in parts
        ]
    elif axis.is_categories:
        drawn = [_categories(own, place) for place, own in enumerate(parts)]
    elif len(parts) <= _MOST_TOGETHER:
        parts, drawn = [table], [lines_with_bands(table, axis, _WIDTH, 300)]
    else:
        # Groups that have a panel each are to be compared, so they have one scale.
        scale = (_bottom(table), _top(table)) if len(terms) == 1 else None
        drawn = [lines_with_bands(own, axis, 300, 130, scale=scale, is_panel=True) for own in parts]
    whole = drawn[0]
    if len(drawn) > 1:
        titles = (panels.heading(one_line(own["term"][0]), "") for own in parts)
        titled = [{**each, "title": title} for each, title in zip(drawn, titles, strict=True)]
        resolve = {} if is_grouped else panels.APART
        whole = {"concat": titled, "columns": 2, "spacing": 20, "resolve": resolve}
    elif shares is not None and not is_grouped:
        strips = _strips(shares, names)
        whole = {"vconcat": [whole, strips], "spacing": 10, "resolve": panels.APART}
    subtitle = f"The {'lines' if axis.is_categories else 'bands'} are 95% intervals"
    if len(drawn) > 1 and not axis.is_categories:
        subtitle = f"Uses per million words, by {axis.title}. {subtitle}"
    scales = [scale or (_bottom(own), _top(own)) for own in parts]
    is_cut = any(
        ((own["low"] < bottom) | (own["high"] > top)).any()
        for own, (bottom, top) in zip(parts, scales, strict=True)
    )
    title = {
        "text": f"{f'“{names[0]}”' if len(names) == 1 else 'Rates'} in {one_line(text)}",
        "subtitle": subtitle + ", cut where they leave the scale" * is_cut + ".",
        "offset": 14,
    }
    return {**whole, "title": title}


def described(table: pl.DataFrame, axis: Axis) -> pl.DataFrame:
    """With a `description` of each point, which a screen reader says and a link is found by."""
    cited, has_terms = period_citations(table), table["term"].n_unique() > 1

    def description(row: dict[str, Any]) -> str:
        period = f"part {row['period']}" if axis.bins else cited.get(row["period"], row["period"])
        names = [*[row["term"]] * has_terms, *[row.get("label")] * ("label" in row), period]
        uses = counted(row.get("uses", row["count"]), "use")
        return f"{one_line(', '.join(map(str, names)))}: {uses}"

    return table.with_columns(description=pl.Series(map(description, table.to_dicts())))


def _named_points(table: pl.DataFrame) -> dict[str, Chart]:
    return {"description": {"field": "description"}} if "description" in table else {}


def _check_drawable(table: pl.DataFrame, terms: int, axis: Axis) -> None:
    require(
        terms <= MOST_PANELS,
        f"A chart holds up to {MOST_PANELS} terms or groups, not {terms}.",
    )
    most = MOST_CATEGORIES * terms if axis.is_categories else MOST_POINTS
    if table.height > most or not terms:
        remedy = f"Narrow it by {option('where')}." if axis.is_categories else "Use larger bins."
        raise LmsqlError(f"A chart holds 1 to {most:,} points, not {table.height:,}. {remedy}")


def _top(table: pl.DataFrame) -> float:
    """Where the scale of rates ends, so that the widest intervals do not flatten the rest.

    It holds each period's rate, but of a thin period only the rate that it has at least.
    """
    rate, high = pl.col("per_million"), pl.col("high")
    is_thin = pl.col("words") < _THIN * pl.col("words").median() if "words" in table else False
    shown = pl.when(is_thin).then("low").otherwise(rate)
    # Where a word is rare, the usual interval reaches far above every rate.
    usual = pl.min_horizontal(1.2 * high.quantile(0.5, "lower"), 3 * shown.max().replace(0, None))
    top = pl.max_horizontal(1.5 * shown.max(), usual)
    found = table.select(pl.when(high.max() > 1.3 * top).then(top).otherwise(high.max())).item()
    if _bottom(table):
        return float(max(found or 0, 0))
    return float(found or max(table["per_million"].fill_null(0)) or 1)


def _bottom(table: pl.DataFrame) -> float:
    """Where it starts, which is 0 unless a dictionary's weights make some rate negative."""
    least = min(table["per_million"].fill_null(0), default=0)
    return float(max(1.5 * least, min(table["low"].fill_null(least)))) if least < 0 else 0


def lines_with_bands(
    table: pl.DataFrame,
    axis: Axis,
    width: int,
    height: int,
    *,
    lines: list[str] | None = None,
    scale: tuple[float, float] | None = None,
    is_panel: bool = False,
) -> Chart:
    """A line for each `term`. Those with the same `lines` give each the same colour.

    One of several panels leaves it to their subtitle to name the axes.
    """
    lines = lines or table["term"].unique(maintain_order=True).to_list()
    short = fitted(map(one_line, lines), 170)
    bottom, top = scale or (_bottom(table), _top(table))
    names, named, rows, alone = list(short.values()), _named_points(table), [], []
    for own in table.partition_by("term", maintain_order=True):
        places = [axis.place(period) for period in own["period"]]
        runs = axis.runs(places)
        figures = own.select("per_million", "low", "high", *named).to_dicts()
        sizes, name = Counter(runs), short[one_line(own["term"][0])]
        for x, run, each in zip(places, runs, figures, strict=True):
            rows.append({"term": name, "x": x, "run": run, **each})
            if sizes[run] == 1:
                alone.append(rows[-1])
    legend = {"symbolOpacity": 1} if len(names) > 1 else None
    colour = nominal("term", names, COLOURS, legend)
    shape = nominal("term", names, map(panels.shape_of, range(len(names))), legend)
    within = [row for row in rows if (row["per_million"] or 0) <= top]
    beyond = [row for row in rows if (row["per_million"] or 0) > top]
    by_run, clipped = {"field": "run"}, {"clip": True, "aria": False}
    band = {"type": "area", "opacity": 0.16 if len(names) <= _MOST_TOGETHER else 0.1, **clipped}

    def draw(width: int, height: int) -> Chart:
        x = _x(axis, [row["x"] for row in rows], width)
        if cited := period_citations(table):
            x = {**x, "axis": _cited_ticks(cited, width)}
        y = quantity(
            "per_million",
            title="per million words" if height > 80 else "per million",
            axis={"format": ",~r", "tickCount": min(max(height // 35, 2), 6)},
            scale={"domain": [bottom, top], "nice": False},
        )
        if is_panel:
            x, y = {**x, "title": None}, {**y, "title": None}
        ends = {"y": {**y, "field": "low"}, "y2": {"field": "high"}}
        size = min(max(4 * width * len(names) // len(rows), 8), 40, height // 4)
        layers = [
            layer(rows, band, detail=by_run, **ends),
            layer(alone, {"type": "rule", "opacity": 0.4, "strokeWidth": 3, **clipped}, **ends),
            layer(rows, {"type": "line", "strokeWidth": 1.8, **clipped}, y=y, detail=by_run),
            layer(within, dots(size), y=y, shape=shape, **named),
            layer(beyond, _ARROW, y={"value": 0}, **named),
        ]
        return {"encoding": {"x": x, "color": colour}, "layer": layers}

    return {"width": width, "height": height, "least": (110, 45), "draw": draw}


def _x(axis: Axis, places: list[float], width: int) -> Chart:
    ticks: dict[str, object]
    if axis.bins:
        ticks = {
            "format": ".0%",
            "tickCount": 2 if width < 250 else 5 if width < _WIDTH else 10,
            "grid": False,
        }
        return quantity("x", title=axis.title, axis=ticks, scale={"domain": [0, 1]})
    ticks = {"format": "~f", "tickCount": max(width // 65, 2), "grid": False}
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
    short = fitted_citations([cited[each] for each in periods], 70 + width / 7)
    labels = json.dumps([short[cited[each]] for each in periods])
    return {
        "values": periods,
        "labelExpr": f"{labels}[indexof({periods}, datum.value)]",
        "labelAngle": -40,
        "labelOverlap": False,
        "grid": False,
    }


def _strips(shares: pl.DataFrame, names: list[str]) -> Chart:
    marks = shares.select("term", x=(pl.col("share") * _FINEST).round() / _FINEST).unique(
        maintain_order=True
    )
    short = fitted(names, 110)
    rows = [{"term": short[names[term]], "x": x} for term, x in marks.rows()]
    labels, listed = {"ticks": False, "domain": False, "labelPadding": 6}, list(short.values())
    strips = layer(
        rows,
        {"type": "tick", "thickness": 1, "size": 12, "opacity": 0.7, "aria": False},
        x=quantity("x", scale={"domain": [0, 1]}, axis=None),
        y={"field": "term", "scale": {"domain": listed}, "title": None, "axis": labels},
        color=nominal("term", listed, COLOURS),
    )
    return {"width": _WIDTH, "height": {"step": 20}, **strips}


def _categories(table: pl.DataFrame, place: int) -> Chart:
    named = _named_points(table)
    rows = table.select("per_million", "low", "high", *named).with_row_index("row").to_dicts()
    top, colour = _top(table), panels.colour_of(place)
    ticks = {"format": ",~r", "tickCount": 4}
    scale = {"domain": [_bottom(table), top], "nice": False}
    x = quantity("per_million", title="per million words", axis=ticks, scale=scale)
    interval = {"type": "rule", "color": colour, "strokeWidth": 2, "clip": True}
    arrow = {**_ARROW, "angle": 90, "color": colour}
    within = [row for row in rows if (row["per_million"] or 0) <= top]
    beyond = [{**row, "per_million": top} for row in rows if (row["per_million"] or 0) > top]
    layers = [
        layer(rows, interval, x={**x, "field": "low"}, x2={"field": "high"}),
        layer(within, dots(60, color=colour), x=x, **named),
        layer(beyond, arrow, x=x, **named),
        panels.row_labels([one_line(each) for each in table["period"]], limit=170),
    ]
    widest = min(max(text_width(each) for each in table["period"]), 170)
    return panels.in_rows({}, layers, label_width=round(widest) + 10)


def movers_chart(table: pl.DataFrame, axis: Axis, text: str) -> Chart:
    if table.is_empty():
        raise LmsqlError("There is no word to draw.")
    doubt = pl.when("significant").then(pl.lit("")).otherwise(pl.lit(" (n.s.)"))
    rows = table.select(pl.col("term").map_elements(one_line, pl.String) + doubt, "tau")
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
    subtitle += "" if table["significant"].all() else "; n.s. is not significant"
    title = {"text": f"Words that move in {one_line(text)}", "subtitle": subtitle, "offset": 14}
    return {"title": title, "hconcat": drawn}
