"""Grouping documents by their style."""

from typing import Annotated, Unpack

from lmsql.analysis.sides import open_alike
from lmsql.analysis.styles.delta import MOST_WORDS, Delta
from lmsql.commands.choosing import SecondWhere, SideNames, Where, chosen_sides
from lmsql.commands.declaration import command
from lmsql.commands.shared import GroupBy, Marks, Stopwords, TextNames, TokenUnit
from lmsql.core.choices import ClusterSection, DeltaMeasure, TokenSelection, choose
from lmsql.core.errors import option, require
from lmsql.core.options import LoadAndChartOptions
from lmsql.core.outputs import check_inputs
from lmsql.core.parameters import DataFrame, Keyword, Option, flattened
from lmsql.core.symbols import LARGEST_ORDER
from lmsql.corpus.query_tokens import stop_list
from lmsql.engine.session import Session
from lmsql.output.charts.figure import Figure
from lmsql.output.formats import NEWICK_SUFFIXES


@command()
def cluster(
    session: Session,
    *texts: TextNames,
    where: Where = None,
    against_where: SecondWhere = None,
    group_by: GroupBy = None,
    label: Annotated[
        str | None, Option("What to name and colour by, such as author.", "COLUMN")
    ] = None,
    section: Annotated[str, Option("Which table.", choices=ClusterSection)] = "nearest",
    words: Annotated[
        int,
        Option("How many of the commonest words or n-grams to compare.", least=2, most=MOST_WORDS),
    ] = 500,
    n: Annotated[
        int | None,
        Option(
            "Compare n-grams of this length.",
            least=1,
            most=LARGEST_ORDER,
            unset="1, or 3 characters",
        ),
    ] = None,
    characters: Annotated[bool, Option("Compare n-grams of characters, not of words.")] = False,
    measure: Annotated[str, Option("Which Delta.", choices=DeltaMeasure)] = "cosine",
    cull: Annotated[
        float, Option("Only words that this share of the documents have.", "PERCENT")
    ] = 0,
    stopwords: Stopwords = None,
    counts: Annotated[bool, Option("Counts in the matrix, not rates.")] = False,
    unit: TokenUnit = "word",
    punctuation: Marks = "drop",
    names: SideNames = None,
    narrow: Annotated[bool, Keyword("Draw the tree for a phone's screen.")] = False,
    **options: Unpack[LoadAndChartOptions],
) -> DataFrame:
    """Find which documents are alike in style.

    With `group_by` corpus, each corpus is one leaf. `chart` draws the tree, or the `section`
    consensus or map, as .svg, .png, .pdf, .html or .vl.json. A .nwk file gets the tree as Newick.

    >>> db.cluster("frankenstein.txt", chapters=True, words=100)
    """
    # Polars and NumPy are heavy, and the help needs neither.
    from lmsql.analysis.styles import trees
    from lmsql.analysis.styles.clusters import Styles, scaled_map

    wanted, inputs = choose(ClusterSection, section), flattened(texts)
    figure = Figure.taken_from(session, options, also=NEWICK_SUFFIXES)
    check_inputs(inputs)
    selection, n = TokenSelection.of(unit, punctuation), n or (3 if characters else 1)
    delta = Delta(selection, choose(DeltaMeasure, measure), words, cull, n, characters)
    require(bool(inputs), "Name a text whose documents to cluster, or several.")
    require(
        wanted is ClusterSection.MATRIX or not counts,
        f"{option('counts', True)} goes with {option('section', 'matrix')}.",
    )
    require(
        not figure or wanted not in (ClusterSection.DISTANCES, ClusterSection.MATRIX),
        f"The section {wanted} has no chart. Use {option('section', 'tree')} or "
        f"{option('section', 'map')}.",
    )
    is_newick = figure is not None and figure.suffix in NEWICK_SUFFIXES
    require(
        not (is_newick and wanted is ClusterSection.MAP),
        f"Newick holds a tree, not a map. Leave {option('section')} out.",
    )
    require(
        not (characters and stopwords),
        f"{option('stopwords')} does not go with {option('characters', True)}.",
    )
    opened = chosen_sides(open_alike(session, inputs, options), where, against_where, names)
    stopped = stop_list(stopwords, list(opened.values()), delta.selection) if stopwords else None
    styles = Styles.of(opened, delta, group_by=group_by, label=label, stopwords=stopped)
    tree = []
    if wanted is ClusterSection.NEAREST:
        table = styles.nearest("group" if group_by else "document")
    elif wanted is ClusterSection.DISTANCES:
        table = styles.pairs()
    elif wanted is ClusterSection.MATRIX:
        table = styles.matrix(counts=counts)
    elif wanted is ClusterSection.MAP:
        table = scaled_map(styles)
    elif wanted is ClusterSection.TREE:
        table = trees.merges_table(styles, tree := trees.ward(styles.condensed()))
    else:
        table = trees.branches_table(styles, tree := trees.consensus(styles))
    if figure:
        from lmsql.output.charts.clusters import map_chart, tree_chart

        if wanted is ClusterSection.MAP:
            figure.draw(map_chart(styles, table))
            return table
        tree = tree or trees.ward(styles.condensed())
        if is_newick:
            figure.write(trees.newick(tree, styles.names).encode())
        else:
            figure.draw(tree_chart(styles, tree, narrow=narrow))
    return table
