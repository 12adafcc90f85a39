"""Vega-Lite charts as SVG, PNG or a page, drawn with no browser and no network."""

import html
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lmsql.core.outputs import output_file
from lmsql.report.formats import PAGE_SUFFIXES

# A Vega-Lite specification with its data inline. Users' text belongs in the data or in titles,
# never in a field's name or an expression.
Chart = Mapping[str, Any]

SUFFIXES = (".svg", ".png")
# Okabe and Ito's colours, which stay apart for the colour-blind.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>svg {{ display: block; margin: 2em auto; max-width: 100%; height: auto }}</style>
{svg}
</html>
"""
_CONFIG = {
    "font": "sans-serif",
    "view": {"stroke": None},
    "axis": {
        "labelFontSize": 12,
        "titleFontSize": 13,
        "titleFontWeight": "normal",
        "gridColor": "#ebebeb",
    },
    "legend": {"labelFontSize": 13, "orient": "top", "title": None},
    "title": {"fontSize": 15, "anchor": "start"},
    "range": {"category": COLOURS},
}


def quantity(field: str, **options: object) -> Chart:
    return {"field": field, "type": "quantitative", **options}


def layer(rows: Sequence[object], mark: Chart | str, **encoding: Chart) -> Chart:
    return {"data": {"values": rows}, "mark": mark, "encoding": encoding}


def as_svg(chart: Chart) -> str:
    import vl_convert

    return vl_convert.vegalite_to_svg(_styled(chart), allowed_base_urls=[])


def write_chart(chart: Chart, path: Path) -> None:
    import vl_convert

    if path.suffix.lower() == ".svg":
        content = as_svg(chart).encode()
    elif path.suffix.lower() in PAGE_SUFFIXES:
        title = html.escape(chart["title"]["text"])
        content = _PAGE.format(title=title, svg=as_svg(chart)).encode()
    else:
        content = vl_convert.vegalite_to_png(_styled(chart), scale=2, allowed_base_urls=[])
    with output_file(path) as file:
        file.write(content)


def _styled(chart: Chart) -> dict[str, Any]:
    return {"config": _CONFIG, **chart}
