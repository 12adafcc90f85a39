"""Grouping documents by their style."""

from typing import Annotated, Unpack

from lmsql.analysis.sides import open_alike
from lmsql.analysis.styles.delta import MOST_WORDS, Delta
from lmsql.commands.declaration import command
from lmsql.commands.shared import GroupBy, Marks, Stopwords, TextNames, TokenUnit
from lmsql.core.choices import ClusterSection, DeltaMeasure, TokenSelection, choose
from lmsql.core.errors import option, require
from lmsql.core.options import LoadAndChartOptions
from lmsql.core.outputs import check_inputs
from lmsql.core.parameters import DataFrame, Option, flattened
from lmsql.corpus.query_tokens import stop_list
from lmsql.engine.session import Session
from lmsql.output.charts.figure import Figure


@command()
def cluster(
    session: Session,
    *texts: TextNames,
    group_by: GroupBy = None,
    label: Annotated[
        str | None, Option("What to name and colour by, such as author.", "COLUMN")
    ] = None,
    section: Annotated[str, Option("Which table.", choices=ClusterSection)] = "nearest",
    words: Annotated[
        int, Option("How many of the commonest words to compare.", least=2, most=MOST_WORDS)
    ] = 500,
    measure: Annotated[str, Option("Which Delta.", choices=DeltaMeasure)] = "cosine",
    cull: Annotated[
        float, Option("Only words that this share of the documents have.", "PERCENT")
    ] = 0,
    stopwords: Stopwords = None,
    counts: Annotated[bool, Option("Counts in the matrix, not rates.")] = False,
    unit: TokenUnit = "word",
    punctuation: Marks = "drop",
    **options: Unpack[LoadAndChartOptions],
) -> DataFrame:
    """Find which documents are alike in style.

    With `group_by` corpus, each corpus is one leaf. `chart` draws the tree, or the map if that is
    the `section`, as .svg, .png, .pdf, .html or .vl.json.

    >>> db.cluster("frankenstein.txt", chapters=True, words=100)
    """
    # Polars and NumPy are heavy, and the help needs neither.
    from lmsql.analysis.styles.clusters import Styles, scaled_map, tree

    wanted, names = choose(ClusterSection, section), flattened(texts)
    figure = Figure.taken_from(session, options)
    check_inputs(names)
    delta = Delta(TokenSelection.of(unit, punctuation), choose(DeltaMeasure, measure), words, cull)
    require(bool(names), "Name a text whose documents to cluster, or several.")
    require(
        wanted is ClusterSection.MATRIX or not counts,
        f"{option('counts', True)} goes with {option('section', 'matrix')}.",
    )
    require(
        not figure or wanted not in (ClusterSection.DISTANCES, ClusterSection.MATRIX),
        f"The section {wanted} has no chart. Use {option('section', 'tree')} or "
        f"{option('section', 'map')}.",
    )
    opened = list(open_alike(session, names, options).values())
    stopped = stop_list(stopwords, opened, delta.selection) if stopwords else None
    styles = Styles.of(opened, delta, group_by=group_by, label=label, stopwords=stopped)
    if wanted is ClusterSection.NEAREST:
        table = styles.nearest("group" if group_by else "document")
    elif wanted is ClusterSection.DISTANCES:
        table = styles.pairs()
    elif wanted is ClusterSection.MATRIX:
        table = styles.matrix(counts=counts)
    else:
        table = tree(styles) if wanted is ClusterSection.TREE else scaled_map(styles)
    if figure:
        from lmsql.output.charts.clusters import map_chart, tree_chart

        is_map = wanted is ClusterSection.MAP
        figure.draw(map_chart(styles, table) if is_map else tree_chart(styles))
    return table
