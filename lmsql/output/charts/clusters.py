"""Ward's tree as a dendrogram, and the map as a scatter, coloured by label."""

from collections import Counter

import polars as pl

from lmsql.analysis.styles.clusters import Styles, linkage
from lmsql.core.choices import DeltaMeasure
from lmsql.core.errors import LmsqlError, option
from lmsql.core.escaping import one_line
from lmsql.output.charts import panels
from lmsql.output.charts.drawing import Chart, dots, layer, nominal, quantity, segments
from lmsql.output.citations import shortened

MOST_LEAVES = 1000
_MOST_NAMED = 40
_ROW, _LONGEST_NAME = 14, 56
# Dark enough to read as text. The commonest labels take them, and the rest are grey.
_COLOURS = [
    *("#0072b2", "#d55e00", "#009e73", "#b5508a", "#4b2a8a", "#7a6200"),
    *("#c2182b", "#1b8a9e", "#5c7a00", "#1f2f7a", "#8c4a2f", "#000000"),
]
_GREY, _OTHER = "#808080", "(other)"


def tree_chart(styles: Styles) -> Chart:
    from scipy.cluster.hierarchy import leaves_list

    items = _items(styles)
    if len(items) > MOST_LEAVES:
        raise LmsqlError(
            f"A tree of {len(items):,} leaves cannot be read, and the limit is {MOST_LEAVES:,}. "
            f"Draw {option('section', 'map')}, or use {option('group_by')}."
        )
    merges = linkage(styles)
    places = {int(leaf): (0.0, float(row)) for row, leaf in enumerate(leaves_list(merges))}
    leaves = [{**items[leaf], "x": 0, "y": y} for leaf, (_, y) in places.items()]
    strokes = []
    for step, (left, right, height, _) in enumerate(merges.tolist()):
        (x1, y1), (x2, y2) = places[int(left)], places[int(right)]
        places[len(items) + step] = height, (y1 + y2) / 2
        strokes += [(x1, y1, height, y1), (x2, y2, height, y2), (height, y1, height, y2)]
    x = quantity(
        "x",
        title="height (Ward's)",
        scale={"reverse": True, "nice": False, "padding": 4},
        axis={"grid": False, "tickCount": 6},
    )
    y = quantity("y", axis=None, scale={"domain": [len(items) - 0.3, -0.7], "nice": False})
    colour = _by_label(items, _COLOURS, _GREY, None)
    text = {"type": "text", "align": "left", "dx": 6, "fontSize": 11.5}
    return {
        "title": _title("Tree of styles", styles),
        "width": 380,
        "height": max(_ROW * len(items), 120),
        "layer": [
            segments(strokes, {"color": "#444", "aria": False}, x=x, y=y),
            layer(leaves, text, x=x, y=y, text={"field": "full_name"}, color=colour),
        ],
    }


def map_chart(styles: Styles, points: pl.DataFrame) -> Chart:
    items = _items(styles)
    rows = [
        {**item, **place}
        for item, place in zip(items, points.select("x", "y").to_dicts(), strict=True)
    ]
    # Both axes have one scale, so that a distance reads the same in any direction.
    spans = [max(points[axis]) - min(points[axis]) for axis in "xy"]
    pixels = 600 / (max(spans) or 1)
    width, height = (max(span * pixels, 200) + 60 for span in spans)

    def axis(field: str, title: str, size: float) -> Chart:
        middle, half = (max(points[field]) + min(points[field])) / 2, size / pixels / 2
        scale = {"domain": [middle - half, middle + half], "nice": False}
        return quantity(field, title=title, scale=scale, axis={"tickCount": 6})

    is_named = len(rows) <= _MOST_NAMED
    is_grouped = 1 < len({row["kind"] for row in rows}) < len(rows)
    legend = {"orient": "right", "labelLimit": 220, "labelFontSize": 12} if is_grouped else None
    shapes = [panels.shape_of(place) for place in range(len(_COLOURS))]
    marks = layer(
        rows,
        dots(80 if len(rows) <= 300 else 20, opacity=0.85),
        color=_by_label(items, _COLOURS, _GREY, legend),
        shape=_by_label(items, shapes, "circle", legend),
        description={"field": "full_name"},
    )
    label = {"type": "text", "dy": -11, "fontSize": 11, "limit": 150, "color": "#333"}
    return {
        "title": _title("Map of styles", styles),
        "width": round(width),
        "height": round(height),
        "encoding": {"x": axis("x", "first axis", width), "y": axis("y", "second axis", height)},
        "layer": [marks, layer(rows if is_named else [], label, text={"field": "name"})],
    }


def _items(styles: Styles) -> list[dict[str, str]]:
    """`kind` is an item's label if that is among the commonest, and shared with another item."""
    rows = [
        (one_line(label or ""), " ".join(one_line(name).split()))
        for label, name in styles.measured.select("label", "citation").rows()
    ]
    sizes = Counter(label for label, _ in rows if label)
    coloured = {
        label
        for label, size in sizes.most_common(len(_COLOURS))
        if size > 1 or len(sizes) <= len(_COLOURS)
    }
    items = []
    for label, name in rows:
        full = name if label in ("", name, *name.split(", ")) else f"{label}: {name}"
        short = shortened(full, _LONGEST_NAME)
        items.append(
            {"name": name, "full_name": short, "kind": label if label in coloured else _OTHER}
        )
    return items


def _by_label(
    items: list[dict[str, str]], looks: list[str], other: str, legend: Chart | None
) -> Chart:
    kinds = sorted({item["kind"] for item in items}, key=lambda kind: (kind == _OTHER, kind))
    plain = looks[0] if kinds == [_OTHER] else other
    given = [plain if kind == _OTHER else looks[place] for place, kind in enumerate(kinds)]
    return nominal("kind", kinds, given, legend)


def _title(text: str, styles: Styles) -> Chart:
    name = "Cosine" if styles.delta.measure is DeltaMeasure.COSINE else "Burrows's"
    return {"text": text, "subtitle": f"{name} Delta on the {len(styles.words):,} commonest words"}
