"""Ward's tree of styles, the consensus of many such trees, and either as Newick."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lmsql.analysis.styles.clusters import Styles

# A consensus is of the trees on a tenth of the features, on two tenths, and so on.
_STEPS = 10


@dataclass(frozen=True)
class Branch:
    """A tree lists these, each after its children. Nodes count through the leaves, then these."""

    children: Sequence[int]
    height: float
    support: float | None = None


def ward(distances: NDArray[np.float64]) -> list[Branch]:
    from scipy.cluster.hierarchy import linkage

    merges = linkage(distances, "ward").tolist()
    return [Branch((int(left), int(right)), height) for left, right, height, _ in merges]


def consensus_sizes(styles: Styles) -> list[int]:
    """How many features each tree of the consensus has."""
    most = len(styles.words)
    return sorted({max(most * step // _STEPS, 2) for step in range(1, _STEPS + 1)})


def consensus(styles: Styles) -> list[Branch]:
    trees = [ward(styles.condensed(size)) for size in consensus_sizes(styles)]
    return majority(trees, styles.measured.height)


def majority(trees: Sequence[Sequence[Branch]], leaves: int) -> list[Branch]:
    """The groups that more than half of the trees have. Any two are nested or apart."""
    votes = Counter(group for tree in trees for group in _groups(tree, leaves)[leaves:])
    held = [group for group, count in votes.items() if 2 * count > len(trees)]
    # Each leaf's largest group so far, which the next that holds the leaf takes as a child.
    tops, heights, branches = list(range(leaves)), [0] * leaves, []
    for group in sorted(held, key=lambda group: (len(group), group)):
        children = list(dict.fromkeys(tops[leaf] for leaf in group))
        for leaf in group:
            tops[leaf] = len(heights)
        heights.append(1 + max(heights[child] for child in children))
        branches.append(Branch(children, heights[-1], votes[group] / len(trees)))
    return branches


def _groups(tree: Sequence[Branch], leaves: int) -> list[tuple[int, ...]]:
    """The leaves under each node."""
    groups: list[tuple[int, ...]] = [(leaf,) for leaf in range(leaves)]
    for branch in tree:
        groups.append(tuple(sorted(leaf for child in branch.children for leaf in groups[child])))
    return groups


def merges_table(styles: Styles, tree: Sequence[Branch]) -> pl.DataFrame:
    """One row per merge, as R's hclust has it: -k is the document k, and k the result of step k."""
    documents, steps = styles.measured["document"], range(1, len(tree) + 1)
    nodes = [*(-document for document in documents), *steps]
    return pl.DataFrame(
        {
            "step": steps,
            "left_node": [nodes[branch.children[0]] for branch in tree],
            "right_node": [nodes[branch.children[1]] for branch in tree],
            "height": [branch.height for branch in tree],
            "size": map(len, _groups(tree, len(documents))[len(documents) :]),
        }
    )


def branches_table(styles: Styles, tree: Sequence[Branch]) -> pl.DataFrame:
    """One row per branch of a consensus, the smallest first. The last holds everything."""
    ids, leaves = styles.measured["id"].to_list(), styles.measured.height
    parents = {child: k for k, branch in enumerate(tree, 1) for child in branch.children}
    groups = _groups(tree, leaves)[leaves:]
    return pl.DataFrame(
        {
            "branch": range(1, len(tree) + 1),
            "parent": pl.Series(
                [parents.get(leaves + k) for k in range(len(tree))], dtype=pl.Int64
            ),
            "support": [branch.support for branch in tree],
            "size": map(len, groups),
            "ids": [[ids[leaf] for leaf in group] for group in groups],
        }
    )


def newick(tree: Sequence[Branch], names: Sequence[str]) -> str:
    """Ward's tree has the lengths of its branches, and a consensus their support as labels."""
    # A bare underscore would be read as a space.
    nodes = [
        name if re.fullmatch(r"[A-Za-z0-9.-]+", name) else "'" + name.replace("'", "''") + "'"
        for name in names
    ]
    heights = [0.0] * len(names) + [branch.height for branch in tree]
    for branch in tree:
        if branch.support is None:
            parts = (f"{nodes[k]}:{branch.height - heights[k]:.9f}" for k in branch.children)
            nodes.append(f"({','.join(parts)})")
        else:
            nodes.append(f"({','.join(nodes[k] for k in branch.children)}){branch.support:.3g}")
    return f"{nodes[-1]};\n"
