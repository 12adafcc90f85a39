"""Names that share paragraphs, drawn as a network."""

import numpy as np
from numpy.typing import NDArray

from lmsql.core.errors import option, require
from lmsql.core.escaping import one_line
from lmsql.core.parameters import DataFrame
from lmsql.output.charts.drawing import COLOURS, Chart, layer, quantity, segments
from lmsql.output.charts.labels import IN_PIXELS, PointLabels, fitted, unnamed

MOST_NAMES = 300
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
    shares = _laid_out(counts) if names else np.zeros((0, 2))
    totals, short = counts.sum(axis=0), fitted(map(one_line, names), 150)
    thickness = quantity(
        "count",
        scale={"range": [0.8, 6], "zero": False},
        legend={"title": "paragraphs shared", "format": "d", "tickMinStep": 1, "tickCount": 3},
    )

    def draw(width: int, height: int) -> Chart:
        margin = np.array([min(width / 8, 60), 22])
        points = (margin + shares * ([width, height] - 2 * margin)).round(1).tolist()
        radii = (3 + min(width, height) / 60 * np.sqrt(totals / totals.max(initial=1))).tolist()
        labels = PointLabels(width, height, 13)
        labels.taken += [(*at, radius, radius) for at, radius in zip(points, radii, strict=True)]
        nodes = []
        for k in np.argsort(-totals, kind="stable"):
            (left, down), name = points[k], one_line(names[k])
            labels.put_near(short[name], left, down, radii[k])
            nodes.append({"name": name, "x": left, "y": down, "area": round(4 * radii[k] ** 2)})
        edges = [(*points[place[a]], *points[place[b]], count) for a, b, count in links]
        link = {"color": "#aeb7be", "opacity": 0.7}
        circle = {"type": "circle", "color": COLOURS[0], "opacity": 1}
        area = quantity("area", scale=None)
        layers = [
            segments(edges, link, **IN_PIXELS, strokeWidth=thickness),
            labels.backing(),
            labels.lines(),
            layer(nodes, circle, **IN_PIXELS, size=area, description={"field": "name"}),
            labels.text({}, description={"field": "label"}),
        ]
        return {"layer": layers, **unnamed(len(labels.rows), len(names), "points")}

    return {
        "title": {"text": "Who appears with whom", "subtitle": subtitle, "offset": 14},
        "width": 880,
        "height": 610,
        "least": (200, 130),
        "draw": draw,
    }


def _laid_out(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """Places from 0 to 1, about as far apart as through the network, by stress majorization."""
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
    return np.asarray(points / np.maximum(points.max(axis=0), 1e-9))
