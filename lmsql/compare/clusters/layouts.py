"""From the distances to Ward's tree, and to a map."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lmsql.compare.clusters.styles import Styles

# Past this many items, finding only the two leading axes is far quicker than finding all.
_MOST_IN_FULL = 300


def linkage(styles: Styles) -> NDArray[np.float64]:
    from scipy.cluster import hierarchy

    return np.asarray(hierarchy.linkage(styles.condensed, "ward"))


def tree(styles: Styles) -> pl.DataFrame:
    """One row per merge, as R's hclust has it: -k is the document k, and k the result of step k."""
    merges, documents = linkage(styles), styles.measured["document"].to_numpy()
    nodes = np.concatenate([-documents, np.arange(1, len(merges) + 1)])
    left, right = nodes[merges[:, :2].astype(int)].T
    return pl.DataFrame(
        {
            "step": nodes[len(documents) :],
            "left_node": left,
            "right_node": right,
            "height": merges[:, 2],
            "size": merges[:, 3].astype(int),
        }
    )


def flat_map(styles: Styles) -> pl.DataFrame:
    """Classical multidimensional scaling: the two axes that keep most of the distances."""
    from scipy.sparse.linalg import eigsh
    from scipy.spatial.distance import squareform

    products = squareform(-(styles.condensed**2) / 2)
    products -= products.mean(axis=0)
    products -= products.mean(axis=1)[:, None]
    if len(products) <= _MOST_IN_FULL:
        weights, axes = np.linalg.eigh(products)
    else:
        weights, axes = eigsh(products, 2, which="LA", v0=np.cos(np.arange(len(products))))
    points = axes[:, :-3:-1] * np.sqrt(np.maximum(weights[:-3:-1], 0))
    # An axis may point either way, so its farthest item is put on the positive side.
    points *= np.sign(points[np.abs(points).round(9).argmax(axis=0), [0, 1]])
    x, y = points.round(9).T + 0.0
    return styles.measured.select("document", "id", "label").with_columns(
        x=x, y=y, citation=styles.measured["citation"]
    )
