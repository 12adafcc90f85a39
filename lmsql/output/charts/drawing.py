"""The pieces that Vega-Lite charts are written with."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle, islice
from typing import Any

# A Vega-Lite specification with its data inline. Users' text belongs in the data or in titles,
# never in a field's name or an expression. layout.py describes two keys of our own.
Chart = Mapping[str, Any]

# Okabe and Ito's colours, which stay apart for the colour-blind.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#4b2a8a", "#e69f00", "#56b4e9"]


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
