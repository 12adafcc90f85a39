"""Named entities: the names in a text, and which of them share a paragraph."""

import re
from collections.abc import Iterable
from contextlib import suppress

from lmsql.analysis.saved_lists import ALIASES, saved_list
from lmsql.core.choices import NameType, choose
from lmsql.core.errors import LmsqlError, invocation, option
from lmsql.core.notices import counted, notice, some
from lmsql.core.parameters import Location
from lmsql.corpus.layers.annotated import annotated
from lmsql.corpus.layers.speech import passages
from lmsql.corpus.texts import Text, in_text
from lmsql.engine.relations import Relation, Source, relation, values
from lmsql.tokenize.languages import in_any_language, language_rules

LONGEST_NAME = 50
# The tagger must have marked this share of a name's uses.
LEAST_SHARE = 0.1
# The pairs of a paragraph grow with the square of its names.
MOST_IN_A_PARAGRAPH = 2_000

# The labels of OntoNotes, CoNLL, TEI and the pipelines of spaCy.
_LABELS = {
    NameType.PERSON: "PERSON PER PERS PRS PERSNAME PS",
    NameType.PLACE: "GPE LOC FAC PLACE LOCATION FACILITY GPE_LOC PLACENAME GEOGNAME LC",
    NameType.ORGANIZATION: "ORG ORGANIZATION ORGANISATION GPE_ORG ORGNAME CORPORATION GROUP OG",
}
_TYPES = {label: str(kind) for kind, listed in _LABELS.items() for label in listed.split()}
# Taggers learn from news, and take many people in novels for organizations. These words beside a
# name outweigh the tagger, if they go with this share of its uses.
_LEAST_CUED = 0.05
_CUES = ("honorifics", "name_particles", "saying", "replying")
_NAME_HEADINGS = ("name", "canonical", "entity", "character")
_ALIAS_HEADINGS = ("alias", "aliases", "variant", "name")
_ALIAS_COLUMNS = {
    "lowered": "varchar",
    "alias_of": "varchar",
    "may_be_small": "boolean",
    "listed": "varchar",
    "is_listed": "boolean",
}


def named_entities(text: Text, kind: NameType | None, file: Location | None) -> Relation:
    language = language_rules(text.tokenizer.language)
    reused, ending = text.session.reused, language.name_ending
    running = relation(
        "analysis/entities/running",
        tokens=in_text(text, annotated(text)),
        vocabulary=text.table("vocabulary"),
        token_counts=text.tokens().counts,
        ending=ending,
    )
    types = values("types", {"label": "varchar", "type": "varchar"}, _TYPES.items())
    mentions = reused(
        relation(
            "analysis/entities/mentions",
            running=running,
            types=types,
            longest=LONGEST_NAME,
            nouns_have_capitals=language.nouns_have_capitals,
        )
    )
    pairs, listed_types = _listed_aliases(text, file) if file else ([], {})
    rows = _aliases(file, pairs, listed_types, text, ending) if file else []
    aliases = values("aliases", _ALIAS_COLUMNS, rows)
    sources = {"running": running, "mentions": mentions, "aliases": aliases}
    found = reused(relation("analysis/entities/uses", least_share=LEAST_SHARE, **sources))
    if file:
        _mention_unused(text, aliases, found)
    cues = {kind: in_any_language(kind) for kind in _CUES}
    return relation(
        "analysis/entities/named",
        people=relation(
            "analysis/entities/people", uses=found, running=running, least_share=_LEAST_CUED, **cues
        ),
        listed_types=values(
            "listed_types", {"name": "varchar", "type": "varchar"}, listed_types.items()
        ),
        uses=relation("analysis/search/outermost", spans=found, within="sentence"),
        mentions=mentions,
        sentences=text.table("sentences"),
        type=kind,
    )


def name_pairs(text: Text, named: Relation, min_count: int, labels: Source | None) -> Relation:
    """One row per pair of names, with how many paragraphs have both."""
    session = text.session
    present = session.reused(
        relation("analysis/entities/present", named=named, passages=passages(text))
    )
    most = session.engine.row(relation("engine/maximum", rows=present, column="names"))["maximum"]
    if most and most > MOST_IN_A_PARAGRAPH:
        raise LmsqlError(
            f"A paragraph of '{text.label}' has {most:,} names, and a network takes up to "
            f"{MOST_IN_A_PARAGRAPH:,}. Give {option('type')}, or leave it out with "
            f"{invocation('subset')}."
        )
    return relation(
        "analysis/entities/pairs",
        present=present,
        min_count=min_count,
        labels=labels,
        sentences=text.table("sentences"),
    )


def _listed_aliases(text: Text, file: Location) -> tuple[list[tuple[str, str]], dict[str, str]]:
    if (rows := saved_list(text.session, file, ALIASES)) is None:
        return read_aliases(file)
    types = {name: str(choose(NameType, kind)) for name, _, kind in rows if kind}
    return [(name, alias) for name, alias, _ in rows if alias], types


def read_aliases(file: Location) -> tuple[list[tuple[str, str]], dict[str, str]]:
    """Each name with each of its aliases, and the type of each name that is given one."""
    from lmsql.readers.sources.decoding import NoTextError
    from lmsql.readers.tables.pairs import read_pairs
    from lmsql.readers.tables.reading import read_table
    from lmsql.readers.tables.table import as_text

    table = None
    types: dict[str, str] = {}
    with suppress(NoTextError):  # A list without a header may have a single row.
        table = read_table(file)
    heading = table and next(filter(None, map(table.find, _NAME_HEADINGS)), None)
    if table and heading and table.find("type"):
        names = as_text(table.cells[heading]).forward_fill()
        for row, (name, label) in enumerate(zip(names, as_text(table.column("type")), strict=True)):
            if not (name and label and label.strip()):
                continue
            name, kind = " ".join(name.split()), _TYPES.get(label.strip().upper())
            if kind is None:
                raise LmsqlError(
                    f"The type '{label}' on {table.place(row)} is unknown. "
                    f"Use {', '.join(NameType)}."
                )
            if types.setdefault(name, kind) != kind:
                raise LmsqlError(f"In {file}, '{name}' is both {types[name]} and {kind}. Keep one.")
        others = table.cells.drop(heading, table.column("type").name)
        if not any(as_text(column).str.strip_chars().str.len_chars().sum() for column in others):
            return [], types
    return read_pairs(file, _NAME_HEADINGS, _ALIAS_HEADINGS), types


def _aliases(
    file: Location, pairs: list[tuple[str, str]], typed: Iterable[str], text: Text, ending: str
) -> list[list[object]]:
    """The rows of `_ALIAS_COLUMNS`. A name is an alias of itself."""
    import polars as pl

    names = dict.fromkeys([*(name for name, _ in pairs), *typed])
    listed = [*pairs, *((name, name) for name in names)]
    if not listed:
        raise LmsqlError(f"{file} lists no alias or type. Give one on each row.")
    forms = text.tokenizer.tokenize(pl.Series([alias for _, alias in listed]))
    rows: dict[str, list[object]] = {}
    for place, words in enumerate(text.tokenizer.fold(forms.list.join(" "))):
        name, alias = listed[place]
        lowered = " ".join(re.sub(ending, r"\1", word) for word in words.split(" "))
        row = rows.setdefault(
            lowered, [lowered, name, alias[0].islower(), alias, place < len(pairs)]
        )
        if row[1] != name:
            raise LmsqlError(
                f"In {file}, '{alias}' stands for both '{row[1]}' and '{name}'. Keep one."
            )
    return list(rows.values())


def _mention_unused(text: Text, aliases: Relation, uses: Source) -> None:
    rows = text.session.engine.rows(
        relation("analysis/entities/unused_aliases", aliases=aliases, uses=uses)
    )
    if unused := [row["listed"] for row in rows]:
        how_many = counted(len(unused), "alias", "aliases")
        notice(f"'{text.label}' never has {how_many}: {some(unused)}.")
