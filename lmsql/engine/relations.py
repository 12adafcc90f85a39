"""Queries as values: a relation is a file of sql/ and what to fill it in with."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


class Sql(str):
    """SQL that a template takes as it is. Every other string is quoted as a value."""

    __slots__ = ()


class Staged(Sql):
    """The name of a table that lasts for the command."""

    __slots__ = ()


@dataclass(frozen=True, eq=False)
class Files:
    """Parquet files, read as one table. `ragged` ones may differ in their columns."""

    paths: Sequence[Path]
    ragged: bool = False


@dataclass(frozen=True, eq=False)
class Relation:
    """In a statement it becomes a common table expression, after those among its arguments."""

    name: str
    template: str
    arguments: Mapping[str, object]


# Whatever can follow `from`.
Source = Relation | Files | Sql


def relation(template: str, name: str | None = None, /, **arguments: object) -> Relation:
    """The file sql/<template>.sql, by default under the file's own name."""
    return Relation(name or template.rpartition("/")[2].replace("-", "_"), template, arguments)


def identifier(name: str) -> Sql:
    return Sql('"' + name.replace('"', '""') + '"')


def values(name: str, columns: Mapping[str, str], rows: Iterable[Sequence[object]]) -> Relation:
    """A small table of literal values. `columns` maps names to SQL types."""
    typed = [(Sql(column), Sql(kind)) for column, kind in columns.items()]
    return relation("engine/values", name, columns=typed, rows=list(rows))


def numbered(rows: Source, order_by: str, column: str) -> Relation:
    """The rows with one more column, which counts from 1 in an order that has no ties."""
    return relation("engine/numbered", rows=rows, order_by=order_by, column=column)


def stacked(name: str, sources: Sequence[Source], order_by: str = "") -> Relation:
    """The rows of several relations that have the same columns."""
    return relation("engine/stacked", name, sources=sources, order_by=Sql(order_by))
