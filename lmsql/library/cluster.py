"""The `cluster` command."""

from collections.abc import Sequence
from typing import Unpack

from lmsql.compare.sides import open_alike
from lmsql.core.choices import ClusterSection, DeltaMeasure
from lmsql.core.errors import require
from lmsql.core.frames import DataFrame
from lmsql.core.notices import counted, notice
from lmsql.core.options import Location
from lmsql.core.outputs import check_inputs
from lmsql.core.settings import Reading, choose
from lmsql.corpus.load.opening import Input, flattened
from lmsql.corpus.query_tokens import stop_list
from lmsql.engine.session import Session
from lmsql.evaluation.delta import WORDS, Delta
from lmsql.report.output import chart_path
from lmsql.text.options import LoadOptions


def cluster(
    session: Session,
    *texts: Input | Sequence[Input],
    group_by: str | None = None,
    label: str | None = None,
    section: str = "nearest",
    words: int = WORDS,
    measure: str = "cosine",
    cull: float = 0,
    stopwords: Location | None = None,
    counts: bool = False,
    chart: Location | None = None,
    unit: str = "word",
    punctuation: str = "drop",
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """Each document's nearest neighbour in style, or with `group_by` each group's.

    Style is the rates of the commonest `words`, of those in `cull` percent of the documents.
    `section` is nearest, distances, tree, map or matrix, which has rates unless `counts` is set.
    `chart` names a .svg, .png or .html file for the map, if that is the section, or else the tree.
    """
    from lmsql.compare.clusters import layouts
    from lmsql.compare.clusters.styles import Styles

    wanted, names = choose(ClusterSection, section), flattened(texts)
    file = chart_path(session, chart)
    check_inputs(names)
    delta = Delta(Reading.of(unit, punctuation), choose(DeltaMeasure, measure), words, cull)
    require(bool(names), "Name a text whose documents to cluster, or several.")
    require(wanted is ClusterSection.MATRIX or not counts, "--counts goes with --section matrix.")
    require(
        not file or wanted not in (ClusterSection.DISTANCES, ClusterSection.MATRIX),
        f"The section {wanted} has no chart. Use --section tree or --section map.",
    )
    opened = list(open_alike(session, names, options).values())
    stopped = stop_list(stopwords, opened, delta.reading) if stopwords else None
    styles = Styles.of(opened, delta, group_by=group_by, label=label, stopwords=stopped)
    if wanted is ClusterSection.NEAREST:
        table = session.answer(styles.nearest())
        _mention_agreement(table, "group" if group_by else "document")
    elif wanted is ClusterSection.DISTANCES:
        table = session.answer(styles.pairs())
    elif wanted is ClusterSection.MATRIX:
        table = styles.matrix(counts=counts)
    else:
        table = layouts.tree(styles) if wanted is ClusterSection.TREE else layouts.flat_map(styles)
    if file:
        from lmsql.report.charts.clusters import map_chart, tree_chart
        from lmsql.report.charts.drawing import write_chart

        write_chart(
            map_chart(styles, table) if wanted is ClusterSection.MAP else tree_chart(styles), file
        )
    return table


def _mention_agreement(nearest: DataFrame, noun: str) -> None:
    labels = nearest["label"]
    shared = nearest.filter(labels.is_duplicated() & labels.is_not_null())
    if shared.height:
        alike = int((shared["label"] == shared["nearest_label"]).sum())
        notice(
            f"Of the {counted(shared.height, noun)} whose label another has too, {alike:,} have "
            "that label nearest."
        )
