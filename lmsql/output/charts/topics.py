"""Topics' shares: in a whole text, along a column, or across groups."""

from __future__ import annotations

from typing import TYPE_CHECKING

import polars as pl

from lmsql.analysis.topics import STABLE
from lmsql.core.errors import option, require
from lmsql.core.escaping import one_line
from lmsql.output.charts import panels
from lmsql.output.charts.drawing import COLOURS, Chart, layer, quantity
from lmsql.output.charts.labels import fitted, text_width
from lmsql.output.charts.trends import MOST_CATEGORIES, MOST_POINTS, Axis, lines_with_bands

if TYPE_CHECKING:
    from lmsql.analysis.trends.periods import Periods

MOST_PANELS = 60
_PANEL_WIDTH = 230


def shares_chart(table: pl.DataFrame, periods: Periods | None, text: str) -> Chart:
    """Each topic has a panel, unless it has only one share."""
    title = {"text": f"Topics of {one_line(text)}", "subtitle": "Percent of the text", "offset": 14}
    doubt = pl.when(pl.col("stability") < STABLE).then(pl.lit(" (unstable)")).otherwise(pl.lit(""))
    table = table.with_columns(
        pl.col("^(share|low|high)$") * 100, name=pl.format("{}{}: {}", "topic", doubt, "words")
    )
    if periods is None and "label" not in table:
        table = table.with_columns(name=pl.Series([_cut(each, 390) for each in table["name"]]))
        return {**_bars(table, "name", max(table["share"]), 400), "title": title}
    parts = table.sort("topic", maintain_order=True).partition_by("topic", maintain_order=True)
    require(
        len(parts) <= MOST_PANELS,
        f"A chart holds up to {MOST_PANELS} topics, not {len(parts)}. Lower {option('count')}.",
    )
    is_lines = periods is not None and periods.kind != "text"
    most = MOST_POINTS if is_lines else MOST_CATEGORIES * len(parts)
    require(
        table.height <= most,
        f"A chart holds up to {most:,} shares, not {table.height:,}. Use larger bins or groups.",
    )
    if is_lines:
        axis = Axis.of(periods, 0)
        drawn = [_lines(own, axis) for own in parts]
        title["subtitle"] = f"Percent of the text, by {axis.title}. Each topic has its own scale."
    else:
        row = pl.concat_str(pl.col("^(label|period)$"), separator=", ")
        largest = min(max(table["high"].fill_null(table["share"])), 1.5 * max(table["share"]))
        drawn = [_bars(own.with_columns(row=row), "row", largest, 150) for own in parts]
    if "low" in table and table["low"].count():
        marks = "bands" if is_lines else "lines"
        title["subtitle"] = f"{str(title['subtitle']).rstrip('.')}. The {marks} are 95% intervals."
    titled = [{**each, "title": _heading(own)} for each, own in zip(drawn, parts, strict=True)]
    columns = 2 if len(parts) <= 8 else 4
    return {"title": title, "concat": titled, "columns": columns, "spacing": 20}


def _heading(own: pl.DataFrame) -> Chart:
    # Bold letters are wider than those that `text_width` measures.
    return {**panels.heading(_cut(own["name"][0], 0.85 * _PANEL_WIDTH), ""), "fontSize": 13}


def _cut(name: str, pixels: float) -> str:
    """As many whole words as fit."""
    name = one_line(name[:200])
    while text_width(name) > pixels and " " in name.partition(": ")[2]:
        name = name.rpartition(" ")[0].rstrip(",")
    return name


def _lines(own: pl.DataFrame, axis: Axis) -> Chart:
    term = pl.col("label") if "label" in own else pl.lit("share")
    rates = own.select("period", "^citation$", "low", "high", per_million="share", term=term)
    require(
        rates["term"].n_unique() <= len(COLOURS),
        f"A chart has lines for up to {len(COLOURS)} groups. Choose some with {option('where')}.",
    )
    return lines_with_bands(rates, axis, _PANEL_WIDTH, 100, is_panel=True)


def _bars(table: pl.DataFrame, column: str, largest: float, label_width: int) -> Chart:
    rows = table.select(pl.col("^(share|low|high)$")).with_row_index("row").to_dicts()
    labels = [one_line(each) for each in table[column]]
    scale = {"domain": [0, 1.1 * largest], "nice": False}
    x = quantity("share", title=None, axis={"format": "~r", "tickCount": 4}, scale=scale)
    layers = [layer(rows, {"type": "bar", "color": COLOURS[5], "height": {"band": 0.67}}, x=x)]
    if "low" in table:
        interval = {"type": "rule", "clip": True, "aria": False}
        layers.append(layer(rows, interval, x={**x, "field": "low"}, x2={"field": "high"}))
    widest = max(map(text_width, fitted(labels, label_width).values()))
    layers.append(panels.row_labels(labels, label_width))
    return {**panels.in_rows({}, layers, round(widest) + 10), "width": _PANEL_WIDTH}
