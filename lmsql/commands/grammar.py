"""Word sketches and named entities, which need a text's layers."""

from typing import Annotated, Unpack

from lmsql.analysis.entities import name_pairs, named_entities
from lmsql.analysis.search.queries import check_pos
from lmsql.analysis.sketch import word_sketch
from lmsql.commands.choosing import AgainstWhere, Where, both_sides, chosen, grouped
from lmsql.commands.declaration import command
from lmsql.commands.shared import Cql, GroupBy, MinCount, TextName, TokenUnit, Top
from lmsql.core.choices import NameType, Unit, choose
from lmsql.core.errors import option, require
from lmsql.core.escaping import one_line
from lmsql.core.notices import notice
from lmsql.core.options import LoadAndChartOptions, LoadOptions
from lmsql.core.parameters import Argument, DataFrame, Input, Location, Option, Stored
from lmsql.corpus.opening import label_of, open_text
from lmsql.corpus.texts import require_layer
from lmsql.engine.relations import relation
from lmsql.engine.session import Session
from lmsql.output.charts.figure import Figure


@command()
def sketch(
    session: Session,
    text: TextName,
    word: Annotated[str, Argument("A word in any of its inflections, a phrase, or a pattern.")],
    *,
    cql: Cql = False,
    pos: Annotated[
        str | None, Option("Only its uses as one part of speech, such as NOUN.", "TAG")
    ] = None,
    relation: Annotated[
        str | None, Option("Only these relations. Adjectives are modifier,predicate.", "NAME,...")
    ] = None,
    against: Annotated[
        Input | None, Option("Set another text's uses beside them.", "TEXT", stored=Stored.TEXT)
    ] = None,
    top: Annotated[int, Option("How many rows for each relation; 0 is all.", least=0)] = 5,
    min_count: MinCount = 1,
    unit: TokenUnit = "lemma",
    where: Where = None,
    against_where: AgainstWhere = None,
    group_by: GroupBy = None,
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """List a word's modifiers, subjects, objects and the like.

    Each relation's words are ranked by logDice.

    >>> db.sketch("frankenstein", "creature", pos="NOUN")
    """
    spelling = choose(Unit, unit)
    require(
        not spelling.is_tag,
        f"A sketch is of a word. Use {option('unit', 'lemma')}, word, form or stem.",
    )
    texts = both_sides(session, options, (text, where), (against, against_where), group_by)
    groups = grouped(texts[0], group_by)
    for each in texts:
        require_layer(each, "dep")
        pos = pos and check_pos(each, pos)
    return word_sketch(
        texts,
        word,
        spelling,
        pos,
        cql=cql,
        labels=groups.rows if groups else None,
        relations=relation,
        top=top,
        min_count=min_count,
    )


@command()
def entities(
    session: Session,
    text: TextName,
    *,
    type: Annotated[str | None, Option("Only names of this type.", choices=NameType)] = None,
    aliases: Annotated[
        Location | None,
        Option("A file or saved table of name, alias and perhaps type, to count as one.", "FILE"),
    ] = None,
    network: Annotated[
        bool, Option("List the pairs that share a paragraph. `chart` draws them.")
    ] = False,
    top: Top = 20,
    min_count: MinCount = 1,
    where: Where = None,
    group_by: GroupBy = None,
    **options: Unpack[LoadAndChartOptions],
) -> DataFrame:
    """List the people, places and organizations that a text names.

    >>> db.entities("frankenstein", type="person", top=10)
    """
    kind = None if type is None else choose(NameType, type)
    require(
        network or options.get("chart") is None,
        f"{option('chart')} draws the network. Add {option('network', True)}.",
    )
    require(
        group_by is None or options.get("chart") is None,
        f"{option('chart')} draws one network. Choose its documents with {option('where')}.",
    )
    figure = Figure.taken_from(session, options)
    source = chosen(open_text(session, text, options), where)
    groups = grouped(source, group_by)
    labels = groups.rows if groups else None
    require_layer(source, "entity")
    named = named_entities(source, kind, aliases)
    if network:
        pairs = name_pairs(source, named, min_count, labels)
        table = session.answer_ranked(
            pairs, "count desc, name_a, name_b", top, by_label=bool(groups)
        )
    else:
        counts = relation(
            "analysis/entities/counts", named=named, min_count=min_count, labels=labels
        )
        table = session.answer_ranked(counts, "count desc, name", top, by_label=bool(groups))
    if table.is_empty():
        sought = "names that share a paragraph" if network else "such names"
        notice(f"Found no {sought} in '{source.label}'.")
    if figure:
        from lmsql.output.charts.network import network_chart

        pairs_in = f"The {table.height:,} pairs of names that share most paragraphs in"
        figure.draw(network_chart(table, one_line(f"{pairs_in} {label_of(text)}.")))
    return table
