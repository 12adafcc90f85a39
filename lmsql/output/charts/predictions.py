"""A regression: the test points, and the line that predicts them."""

from lmsql.core.escaping import printable
from lmsql.core.parameters import DataFrame
from lmsql.output.charts.drawing import COLOURS, Chart, layer

_PLOTTED = 2_000
_POINT = {"type": "circle", "color": COLOURS[0], "size": 40, "opacity": 0.65, "aria": False}
_LINE = {"type": "line", "color": COLOURS[1], "strokeWidth": 2, "aria": False}


def regression_chart(points: DataFrame, gold: str) -> Chart:
    """A panel for each predictor."""
    panels = points.partition_by("predictor", maintain_order=True)
    if len(panels) == 1:
        return _panel(panels[0], printable(gold))
    return {
        "concat": [_panel(panel, printable(gold)) for panel in panels],
        "columns": 2,
        "spacing": 36,
        "resolve": {"scale": {"y": "shared"}},
    }


def _panel(points: DataFrame, gold: str) -> Chart:
    predictor = printable(points["predictor"][0])
    ends = points[[points["x"].arg_min() or 0, points["x"].arg_max() or 0]]
    shown = points.sample(min(points.height, _PLOTTED), seed=0)
    counted = f"{shown.height:,} of " if shown.height < points.height else ""
    if (points["x"] == points["predicted"]).all(ignore_nulls=False):
        line = "the line marks perfect prediction"
    elif points["predicted"].count():
        line = "the line is fitted to the training rows"
    else:
        line = "no line can be fitted"

    def axes(y: str) -> Chart:
        number = {"type": "quantitative", "scale": {"zero": False, "padding": 10}}
        return {
            "x": {"field": "x", "title": predictor, "axis": {"tickCount": 6}, **number},
            "y": {"field": y, "title": gold, **number},
        }

    return {
        "title": {
            "text": f"{gold} against {predictor}",
            "subtitle": f"{counted}{points.height:,} test rows; {line}",
        },
        "width": 380,
        "height": 300,
        "least": (110, 100),
        "layer": [
            layer(shown.select("x", "gold").to_dicts(), _POINT, **axes("gold")),
            layer(ends.select("x", "predicted").to_dicts(), _LINE, **axes("predicted")),
        ],
    }
