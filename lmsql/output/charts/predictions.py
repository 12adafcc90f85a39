"""Predictions against the truth: the confusion matrix, and the plot of a regression."""

from lmsql.core.escaping import printable
from lmsql.core.parameters import DataFrame
from lmsql.output.charts.drawing import COLOURS, Chart, layer

_GRID_LABELS = 30
_PLOTTED = 2_000
# The trailing space keeps this apart from any label, since labels are trimmed.
_CORNER = "gold \\ predicted "


def confusion_grid(counts: DataFrame) -> DataFrame:
    """A row for each gold label and a column for each predicted one, if they are few enough."""
    import polars as pl

    labels = pl.concat([counts["gold"], counts["predicted"]]).unique(maintain_order=True)
    if len(labels) > _GRID_LABELS:
        return counts
    cells = {(gold, predicted): count for gold, predicted, count in counts.rows()}
    columns = {column: [cells.get((row, column), 0) for row in labels] for column in labels}
    return pl.DataFrame({_CORNER: labels, **columns})


def regression_chart(points: DataFrame, gold: str) -> Chart:
    """A panel for each predictor: the test points, and the line that predicts them."""
    panels = points.partition_by("predictor", maintain_order=True)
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
        # Vega fails on a bare title that JavaScript's objects inherit, such as "constructor".
        number = {"type": "quantitative", "scale": {"zero": False, "padding": 10}}
        return {
            "x": {"field": "x", "title": f"{predictor} ", "axis": {"tickCount": 6}, **number},
            "y": {"field": y, "title": f"{gold} ", **number},
        }

    return {
        "title": {
            "text": f"{gold} against {predictor}",
            "subtitle": f"{counted}{points.height:,} test rows; {line}",
        },
        "width": 380,
        "height": 300,
        "layer": [
            layer(
                shown.select("x", "gold").to_dicts(),
                {"type": "circle", "color": COLOURS[0], "size": 40, "opacity": 0.65, "aria": False},
                **axes("gold"),
            ),
            layer(
                ends.select("x", "predicted").to_dicts(),
                {"type": "line", "color": COLOURS[1], "strokeWidth": 2, "aria": False},
                **axes("predicted"),
            ),
        ],
    }
