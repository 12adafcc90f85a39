"""Names that share paragraphs, drawn as a network."""

import numpy as np
from numpy.typing import NDArray

from lmsql.core.errors import option, require
from lmsql.core.escaping import one_line
from lmsql.core.parameters import DataFrame
from lmsql.output.charts.drawing import COLOURS, Chart, layer, quantity, segments

MOST_NAMES = 300
_WIDTH, _HEIGHT = 760, 560
_ROUNDS = 300


def network_chart(pairs: DataFrame, subtitle: str) -> Chart:
    links = pairs.select("name_a", "name_b", "count").rows()
    names = list(dict.fromkeys(name for a, b, _ in links for name in (a, b)))
    require(
        len(names) <= MOST_NAMES,
        f"A network of {len(names):,} names cannot be read, and the limit is {MOST_NAMES}. Lower "
        f"{option('top')}, or raise {option('min_count')}.",
    )
    place = {name: number for number, name in enumerate(names)}
    counts = np.zeros((len(names), len(names)))
    for a, b, count in links:
        counts[place[a], place[b]] = counts[place[b], place[a]] = count
    points = _laid_out(counts).tolist() if names else []
    nodes = [
        {"name": one_line(name), "x": x, "y": y, "total": total, "label_y": y + 14}
        for name, (x, y), total in zip(names, points, counts.sum(axis=0).tolist(), strict=True)
    ]
    edges = [(*points[place[a]], *points[place[b]], count) for a, b, count in links]
    x = quantity("x", axis=None, scale={"domain": [-60, _WIDTH + 60], "nice": False})
    y = quantity("y", axis=None, scale={"domain": [-20, _HEIGHT + 30], "nice": False})
    thickness = quantity(
        "count",
        scale={"range": [0.5, 7], "zero": True},
        legend={"title": "paragraphs shared", "format": "d", "tickMinStep": 1},
    )
    size = quantity("total", scale={"range": [30, 500]}, legend=None)
    circle = {"type": "circle", "color": COLOURS[0], "opacity": 1}
    label = {"type": "text", "fontSize": 13, "baseline": "bottom"}
    halo = {**label, "stroke": "white", "strokeWidth": 4, "strokeJoin": "round", "aria": False}
    text = {"x": x, "y": {**y, "field": "label_y"}, "text": {"field": "name"}}
    return {
        "title": {"text": "Who appears with whom", "subtitle": subtitle, "offset": 14},
        "width": _WIDTH + 120,
        "height": _HEIGHT + 50,
        "layer": [
            segments(edges, {"color": "#9aa5ad", "opacity": 0.7}, x=x, y=y, strokeWidth=thickness),
            layer(nodes, circle, x=x, y=y, size=size),
            layer(nodes, halo, **text),
            layer(nodes, label, **text),
        ],
    }


def _laid_out(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """Places whose distances are near those through the network, by stress majorization."""
    from scipy.sparse.csgraph import floyd_warshall

    size = len(counts)
    with np.errstate(divide="ignore"):
        apart = floyd_warshall(1 + 0.5 / np.sqrt(counts))  # An infinite length is no link.
    apart[np.isinf(apart)] = apart[np.isfinite(apart)].max() + 0.5
    weights = 1 / np.maximum(apart, 1) ** 2 - np.eye(size)
    spread = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    angles = 2.4 * np.arange(size)
    spiral = np.column_stack([np.cos(angles), np.sin(angles)])
    points = np.sqrt(np.arange(size) + 1)[:, None] * spiral
    for _ in range(_ROUNDS):
        pulls = weights * apart / np.maximum(np.linalg.norm(points[:, None] - points, axis=2), 1e-9)
        points = spread @ (np.diag(pulls.sum(axis=1)) - pulls) @ points
    points -= points.min(axis=0)
    points *= [_WIDTH, _HEIGHT] / np.maximum(points.max(axis=0), 1e-9)
    return np.asarray(points.round(1))
