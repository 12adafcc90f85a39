"""Vega-Lite charts as SVG, PNG or a page, drawn with no browser and no network."""

import html
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle, islice, takewhile
from operator import eq
from pathlib import Path
from typing import Any

from lmsql.core.outputs import output_file
from lmsql.output.formats import PAGE_SUFFIXES

# A Vega-Lite specification with its data inline. Users' text belongs in the data or in titles,
# never in a field's name or an expression.
Chart = Mapping[str, Any]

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

# Characters kept from the start of a name whose middle is left out.
_HEAD = 4


def quantity(field: str, **options: object) -> Chart:
    return {"field": field, "type": "quantitative", **options}


def nominal(
    field: str, values: Sequence[object], looks: Iterable[object], legend: Chart | None = None
) -> Chart:
    """A colour, shape or dash for each value. The looks repeat if they are too few."""
    scale = {"domain": values, "range": list(islice(cycle(looks), len(values)))}
    return {"field": field, "type": "nominal", "scale": scale, "legend": legend}


def dots(size: int, **options: object) -> Chart:
    return {"type": "point", "filled": True, "size": size, "opacity": 1, **options}


def segments(rows: Sequence[Sequence[float]], mark: Chart, **encoding: Chart) -> Chart:
    """A straight line for each row of x, y, x2, y2 and perhaps a count."""
    values = [dict(zip(("x", "y", "x2", "y2", "count"), row, strict=False)) for row in rows]
    return layer(
        values, {"type": "rule", **mark}, x2={"field": "x2"}, y2={"field": "y2"}, **encoding
    )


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


def text_width(label: str, font_size: float = 13) -> float:
    """About as many pixels as the label takes."""
    ems = (0.3 if c in "fijlrt'’() " else 0.85 if c in "mw" else 0.57 for c in label)
    wide = sum(0.45 for c in label if c >= "\u2e80")
    return (sum(ems) + wide) * font_size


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
