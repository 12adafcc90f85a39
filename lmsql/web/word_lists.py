"""Dictionaries and aliases that are typed, pasted or uploaded. Each is kept as a saved table."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import polars as pl

from lmsql.analysis.dictionaries import Dictionary
from lmsql.analysis.entities import read_aliases
from lmsql.analysis.saved_lists import ALIASES, DICTIONARY, saved_list
from lmsql.analysis.search import cql
from lmsql.commands import queries
from lmsql.core.choices import TokenSelection
from lmsql.core.errors import UsageError
from lmsql.core.parameters import DataFrame
from lmsql.corpus.opening import open_text
from lmsql.engine.render import literal
from lmsql.engine.session import Session
from lmsql.readers.tables.dictionaries import dictionary_of, read_dictionary

KINDS = {"dictionary": DICTIONARY, "aliases": ALIASES}
# A list of no more rows can be edited on the page, and is spelled out in the history.
MOST_TYPED = 300
_WEIGHTED = re.compile(r"(.+?)\s*=\s*([-+]?\d*\.?\d+(?:e[-+]?\d+)?)")
_IN_THE_SYNTAX = re.compile(r"[:,;=()\t\n]")
_WITH_TYPE = re.compile(r"(.+?)\s*\((\w+)\)")


def keep(session: Session, name: str, kind: str, file: str, typed: str, replace: bool) -> DataFrame:
    """The `file` is an upload in the current folder. With none, what was `typed` is read."""
    file = file or _written(name, kind, typed)
    rows: list[tuple[str, str, object]]
    if kind == "dictionary":
        categories, listed = read_dictionary(file)
        rows = [(categories[number], term, weight) for number, term, weight in listed]
    else:
        pairs, types = read_aliases(file)
        pairs += [(each, each) for each in types if each not in dict(pairs)]
        rows = [(each, alias, types.get(each)) for each, alias in pairs]
    columns, tables = KINDS[kind], None
    if len(rows) <= MOST_TYPED:
        spelled = ",\n".join(f"    ({literal(list(row))})" for row in rows)
        query = f"select * from (values\n{spelled}\n) as listed ({', '.join(columns)})"
    else:
        table = pl.DataFrame(rows, columns, orient="row", infer_schema_length=None)
        query, tables = "select * from uploaded", {"uploaded": table}
    return queries.sql.in_session(session, query, save=name, replace=replace, tables=tables)


def _written(name: str, kind: str, typed: str) -> str:
    """What was pasted from a file or a sheet is left as it is, for the readers of files."""
    first, *others = typed.strip().splitlines()
    is_liwc = first.strip() == "%"
    if not (is_liwc or "\t" in first or (others and "," in first and ":" not in first)):
        csv.writer(table := io.StringIO()).writerows([KINDS[kind], *_rows(name, kind, typed)])
        typed = table.getvalue()
    file = Path(name + (".dic" if is_liwc else ".tsv" if "\t" in first else ".csv"))
    file.write_text(typed, "utf-8", newline="")
    return file.name


def _rows(name: str, kind: str, typed: str) -> Iterator[tuple[str, str, str | None]]:
    """Of lines such as `fear: afraid, terror=2`. One with no colon goes on with the line before."""
    group = name if kind == "dictionary" else None
    for line in filter(str.strip, typed.splitlines()):
        head, colon, terms = line.partition(":")
        group, terms = (head.strip(), terms) if colon else (group, line)
        if not group:
            raise UsageError(f"Begin the line '{line[:40]}' with a name and a colon.")
        listed = [*filter(None, map(str.strip, terms.split(",")))]
        if kind == "dictionary":
            weighted = (_WEIGHTED.fullmatch(each) or (None, each, "1") for each in listed)
            yield from ((group, each[1], each[2]) for each in weighted)
        elif with_type := _WITH_TYPE.fullmatch(group):
            yield from ((with_type[1], each, with_type[2]) for each in listed or [with_type[1]])
        else:
            yield from ((group, each, None) for each in listed)


def stored(session: Session) -> dict[str, dict[str, str]]:
    """By kind, each list with its lines as they would be typed; none if those would not give it."""
    return {
        kind: {
            each.name: _as_typed(session, each.name, kind) if each.rows <= MOST_TYPED else ""
            for each in session.manifest.saved
            if each.rows is not None and each.columns.keys() >= {*columns[:2]}
        }
        for kind, columns in KINDS.items()
    }


def _as_typed(session: Session, name: str, kind: str) -> str:
    rows, lines = saved_list(session, name, KINDS[kind]) or [], dict[str, list[str]]()
    if any(not term or _IN_THE_SYNTAX.search(group + term) for group, term, _ in rows):
        return ""
    for group, term, extra in rows:
        if kind == "aliases":
            lines.setdefault(f"{group} ({extra})" if extra else group, []).append(term)
        else:
            weight = (extra or "1").removesuffix(".0")
            lines.setdefault(group, []).append(term if weight == "1" else f"{term}={weight}")
    return "\n".join(f"{head}: {', '.join(terms)}" for head, terms in lines.items())


def categories(session: Session, name: str) -> list[str]:
    rows = saved_list(session, name, DICTIONARY) or []
    return dictionary_of(name, rows)[0]


def patterns(session: Session, text: str, name: str, unit: str | None) -> dict[str, str]:
    """For each category, the search that has its uses, unless that is more than a search takes."""
    source = open_text(session, text, {})
    listed = Dictionary.read(source, name, TokenSelection.of(unit or "word", "break"))
    found = {}
    for number, category in enumerate(listed.categories):
        if pattern := listed.pattern(number):
            with suppress(UsageError):
                cql.parse(pattern, source.tokenizer.language)
                found[category] = pattern
    return found
