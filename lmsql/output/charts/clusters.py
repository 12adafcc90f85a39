"""A tree as a dendrogram, and the map as a scatter, coloured by label."""

import math
from collections import Counter
from collections.abc import Sequence

import polars as pl

from lmsql.analysis.styles.clusters import Styles
from lmsql.analysis.styles.trees import Branch, consensus_sizes
from lmsql.core.choices import DeltaMeasure
from lmsql.core.errors import LmsqlError, option
from lmsql.core.escaping import one_line
from lmsql.output.charts import panels
from lmsql.output.charts.drawing import Chart, dots, layer, nominal, quantity, segments
from lmsql.output.charts.labels import ROW, PointLabels, fitted, fitted_citations, unnamed

MOST_LEAVES = 1000
_MOST_NAMED = 40
_FONT = 11
# The hues of the other charts, dark enough to read as text. Labels beyond them are grey.
_COLOURS = [
    *("#0072b2", "#d55e00", "#009e73", "#b5508a", "#4b2a8a", "#9a6a00"),
    *("#1b8a9e", "#000000", "#c2182b", "#5c7a00", "#1f2f7a", "#8c4a2f"),
]
_GREY, _OTHER = "#666666", "(other)"


def tree_chart(styles: Styles, tree: Sequence[Branch], *, narrow: bool = False) -> Chart:
    items = _items(styles)
    if len(items) > MOST_LEAVES:
        raise LmsqlError(
            f"A tree of {len(items):,} leaves cannot be read, and the limit is {MOST_LEAVES:,}. "
            f"Draw {option('section', 'map')}, or use {option('group_by')}."
        )
    order = _leaf_order(tree, len(items))
    places = {leaf: (0.0, row + 0.5) for row, leaf in enumerate(order)}
    strokes = []
    for node, branch in enumerate(tree, len(items)):
        below = [places[child] for child in branch.children]
        first, last = below[0][1], below[-1][1]
        places[node] = branch.height, (first + last) / 2
        strokes += [(*place, branch.height, place[1]) for place in below]
        strokes.append((branch.height, first, branch.height, last))
    is_consensus, tallest = tree[-1].support is not None, 1.02 * tree[-1].height or 1
    x = quantity(
        "x",
        title="height (Ward's)",
        scale={"domain": [tallest, 0], "nice": False},
        axis=None if is_consensus else {"grid": False, "tickCount": 6},
    )
    y = quantity("y", axis=None, scale={"domain": [len(items), 0], "nice": False})
    colour = _by_label(styles, _COLOURS, _GREY, None)

    def draw(width: int, height: int) -> Chart:
        short = fitted_citations(styles.names, 240 if narrow else min(1.5 * width, 420))
        leaves = [
            {**items[leaf], "name": short[whole], "whole": whole, "x": 0, "y": places[leaf][1]}
            for leaf in order
            for whole in [styles.names[leaf]]
        ]
        named = leaves[:: math.ceil((_FONT + 1) * len(leaves) / height)]
        text = {"type": "text", "align": "left", "dx": 7, "fontSize": _FONT}
        words = {"text": {"field": "name"}, "description": {"field": "whole"}}
        line = {"color": "#444", "strokeWidth": 1 if named == leaves else 0.6, "aria": False}
        supports = PointLabels(width, height, _FONT)
        for node, branch in reversed(list(enumerate(tree[:-1], len(items))) * is_consensus):
            left, down = (
                width * (1 - branch.height / tallest),
                places[node][1] * height / len(items),
            )
            centres = [(left - 11, down - 6), (left - 11, down + 7)]
            supports.put(f"{100 * (branch.support or 0):.0f}", centres)
        layers = [
            segments(strokes, line, x=x, y=y),
            layer(leaves, dots(16, aria=False), x=x, y=y, color=colour),
            layer(named, text, x=x, y=y, color=colour, **words),
            supports.text({"color": "#555"}),
        ]
        return {"layer": layers, **unnamed(len(named), len(leaves), "leaves")}

    title = _title("Tree of styles", styles)
    if is_consensus:
        sizes = consensus_sizes(styles)
        title = _title("Consensus tree of styles", styles, f"{sizes[0]:,} to ")
        title["subtitle"] += f". Numbers are the percentage of {len(sizes)} trees with the branch."
    return {
        "title": title,
        "width": 150 if narrow else 380,
        "height": max(ROW * len(items), 120),
        "least": (90, 70),
        "draw": draw,
    }


def _leaf_order(tree: Sequence[Branch], leaves: int) -> list[int]:
    order, waiting = [], [leaves + len(tree) - 1]
    while waiting:
        if (node := waiting.pop()) < leaves:
            order.append(node)
        else:
            waiting += reversed(tree[node - leaves].children)
    return order


def map_chart(styles: Styles, points: pl.DataFrame) -> Chart:
    items = _items(styles)
    rows = [
        {**item, **place, "name": name}
        for item, place, name in zip(items, points["x", "y"].to_dicts(), styles.names, strict=True)
    ]
    spans = [max(points[axis]) - min(points[axis]) or 1e-9 for axis in "xy"]
    middles = [(max(points[axis]) + min(points[axis])) / 2 for axis in "xy"]
    is_grouped = 1 < len({row["kind"] for row in rows}) < len(rows)
    legend = {"labelFontSize": 12} if is_grouped else None
    shapes = [panels.shape_of(place) for place in range(len(_COLOURS))]

    def draw(width: int, height: int) -> Chart:
        # Both axes have one scale, so that a distance reads the same in any direction.
        pixels = min((width - 40) / spans[0], (height - 30) / spans[1])

        def axis(field: str, title: str, middle: float, length: int) -> Chart:
            half = length / pixels / 2
            scale = {"domain": [middle - half, middle + half], "nice": False}
            return quantity(field, title=title, scale=scale, axis={"tickCount": length // 80 + 2})

        area = min(max(width * height // (20 * len(rows)), 16), 70)
        labels, radius, note = PointLabels(width, height, _FONT), math.sqrt(area) / 2, {}
        if len(rows) <= _MOST_NAMED:
            names = [" ".join(one_line(each).split()) for each in points["citation"]]
            names = names if is_grouped and len(set(names)) == len(names) else styles.names
            short = fitted_citations(names, min(width / 2.5, 200))
            spots = [
                (width / 2 + (x - middles[0]) * pixels, height / 2 - (y - middles[1]) * pixels)
                for x, y in points["x", "y"].rows()
            ]
            labels.taken += [(*spot, radius, radius) for spot in spots]
            for name, spot in zip(names, spots, strict=True):
                labels.put_near(short[name], *spot, radius)
            note = dict(unnamed(len(labels.rows), len(rows), "points"))
        marks = layer(
            rows,
            dots(area, opacity=0.85),
            x=axis("x", "first axis", middles[0], width),
            y=axis("y", "second axis", middles[1], height),
            color=_by_label(styles, _COLOURS, _GREY, legend),
            shape=_by_label(styles, shapes, "circle", legend),
            description={"field": "name"},
        )
        return {"layer": [labels.lines(), marks, labels.text({})], **note}

    width, height = (round(max(600 * span / max(spans), 300)) + 40 for span in spans)
    return {
        "title": _title("Map of styles", styles),
        "width": width,
        "height": height,
        "least": (150, 100),
        "draw": draw,
    }


def _items(styles: Styles) -> list[dict[str, str]]:
    kinds = _kinds(styles)
    return [{"kind": kinds.get(label, _OTHER)} for label in styles.measured["label"]]


def _kinds(styles: Styles) -> dict[str, str]:
    """In a legend's words, the labels that are among the commonest, and that two items share."""
    sizes = Counter(filter(None, styles.measured["label"]))
    common = [
        label
        for label, size in sizes.most_common(len(_COLOURS))
        if size > 1 or len(sizes) <= len(_COLOURS)
    ]
    short = fitted(map(one_line, common), 170)
    return {label: short[one_line(label)] for label in styles.labels if label in common}


def _by_label(styles: Styles, looks: list[str], other: str, legend: Chart | None) -> Chart:
    has_others = {"kind": _OTHER} in _items(styles)
    kinds = [*_kinds(styles).values(), *[_OTHER] * has_others]
    plain = looks[0] if kinds == [_OTHER] else other
    given = [plain if kind == _OTHER else looks[place] for place, kind in enumerate(kinds)]
    return nominal("kind", kinds, given, legend)


def _title(text: str, styles: Styles, fewest: str = "") -> dict[str, str]:
    name = "Cosine" if styles.delta.measure is DeltaMeasure.COSINE else "Burrows's"
    features = f"{fewest}{len(styles.words):,} commonest {styles.delta.feature}s"
    return {"text": text, "subtitle": f"{name} Delta on the {features}"}
