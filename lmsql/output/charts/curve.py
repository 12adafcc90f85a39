"""Train against dev perplexity: what is drawn, and its Vega-Lite chart."""

import math
from dataclasses import dataclass

from lmsql.core.choices import Axis
from lmsql.core.parameters import DataFrame
from lmsql.output.charts.drawing import Chart, dots, layer, quantity

Point = tuple[float, float]

_TITLES = {Axis.ORDER: "order", Axis.SIZE: "training tokens", Axis.LAMBDA: "λ"}
# Values that span more than this ratio are spaced by their logarithms.
_WIDE = 20


@dataclass(frozen=True)
class Curve:
    """`lines` holds the finite points of `train` and of `dev`."""

    axis: Axis
    values: list[float]
    lines: dict[str, list[Point]]

    @classmethod
    def of(cls, table: DataFrame, axis: Axis) -> "Curve":
        lines = {
            name: [
                (value, figure)
                for value, figure in table.select("value", f"{name}_perplexity").rows()
                if math.isfinite(figure)
            ]
            for name in ("train", "dev")
        }
        return cls(axis, table["value"].to_list(), lines)

    @property
    def x_title(self) -> str:
        return _TITLES[self.axis]

    @property
    def is_wide(self) -> bool:
        return 0 < _WIDE * self.values[0] < self.values[-1]

    @property
    def best(self) -> Point | None:
        return min(self.lines["dev"], key=lambda point: round(point[1], 8), default=None)

    @property
    def verdict(self) -> str:
        if self.best is None:
            return "Dev perplexity is infinite throughout."
        value, figure = self.best
        named = [self.x_title, self.formatted(value)]
        place = " ".join(reversed(named) if self.axis is Axis.SIZE else named)
        return f"Dev is lowest at {place}: {figure:,.1f}."

    def formatted(self, value: float) -> str:
        return f"{value:g}" if self.axis is Axis.LAMBDA else f"{value:,}"


def curve_chart(curve: Curve, subtitle: str) -> Chart:
    rows = [
        {"text": name, "value": point[0], "perplexity": point[1]}
        for name, points in curve.lines.items()
        for point in points
    ]
    best = [{"value": value, "perplexity": figure} for value, figure in filter(None, [curve.best])]
    scale = {"type": "log", "nice": False, "padding": 20}
    x = quantity(
        "value",
        title=curve.x_title,
        scale={**scale, "type": "log" if curve.is_wide else "linear", "zero": False},
        axis={"values": curve.values, "format": ",~r", "labelOverlap": True},
    )
    title = ["perplexity of known words", "(log scale)"]
    y = quantity("perplexity", title=title, scale=scale, axis={"format": ",~r"})
    series = {"field": "text", "type": "nominal", "scale": {"domain": list(curve.lines)}}
    return {
        "title": {"text": f"Perplexity by {curve.x_title}", "subtitle": [subtitle, curve.verdict]},
        "width": 560,
        "height": 340,
        "encoding": {"x": x, "y": y},
        "layer": [
            layer(rows, "line", color=series),
            layer(rows, dots(70), color=series, shape=series),
            layer(best, {"type": "point", "size": 380, "color": "#444"}),
        ],
    }
