"""A side file that puts terms in groups, such as a name's aliases or a category's words."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress

import polars as pl

from lmsql.core.errors import LmsqlError
from lmsql.core.notices import guessed
from lmsql.readers.sources.decoding import NoTextError
from lmsql.readers.tables.reading import read_table
from lmsql.readers.tables.table import Table, as_text

MOST_ROWS = 100_000


def read_pairs(
    path: str | os.PathLike[str], groups: Sequence[str], terms: Sequence[str]
) -> list[tuple[str, str]]:
    """Each group with each of its terms. `groups` and `terms` are their possible headings."""
    columns = None
    with suppress(NoTextError):
        table = read_table(path)
        columns = with_headings(table, groups, terms)
    if columns is None:
        table = read_table(path, {"header_row": 0})
        columns = unheaded(table, groups[0], terms[0])
    if table.cells.height > MOST_ROWS:
        raise LmsqlError(f"{table.name} has over {MOST_ROWS:,} rows. Give a shorter list.")
    found = pairs_in(table, *columns, (groups[0], terms[0]))
    return list(dict.fromkeys((group, term) for _, group, term in found))


def pairs_in(
    table: Table, group: str, others: Sequence[str], called: tuple[str, str]
) -> list[tuple[int, str, str]]:
    """Each term with its row and its group. `called` is what messages call a group and a term.

    Terms may stand in several columns, and several in a cell with commas or semicolons between.
    """
    # In a sheet, merged cells leave the group on its first row alone.
    names = as_text(table.cells[group]).forward_fill()
    if names.has_nulls():
        raise LmsqlError(f"There is no {called[0]} on {table.place(0)}. Give it one.")
    rows = pl.DataFrame([as_text(table.cells[column]) for column in others]).fill_null("").rows()
    pairs = [
        (row, " ".join(name.split()), " ".join(term.split()))
        for row, (name, cells) in enumerate(zip(names, rows, strict=True))
        for term in re.split(r";|,\s", ";".join(cells))
        if term.strip()
    ]
    if not pairs:
        raise LmsqlError(f"{table.name} lists no {called[1]}. Give one on each row.")
    return pairs


def with_headings(
    table: Table, groups: Sequence[str], terms: Sequence[str]
) -> tuple[str, list[str]] | None:
    """The column of the groups and those of the terms, if the header names them."""
    group = next(filter(None, map(table.find, groups)), None)
    others = [
        column
        for column in table.cells.columns
        if column != group and column.lower().rstrip("_ 0123456789") in terms
    ]
    return (group, others) if group and others else None


def unheaded(table: Table, group: str, term: str) -> tuple[str, list[str]]:
    """The groups are the column that repeats itself, or the first if a row has several terms."""
    repeats = [column.is_duplicated().any() for column in table.cells]
    if len(repeats) < 2 or (len(repeats) == 2 and repeats[0] == repeats[1]):
        raise LmsqlError(
            f"Cannot tell which column of {table.name} is the {group} and which the {term}. "
            f"Begin it with the header: {group},{term}"
        )
    first, columns = int(len(repeats) == 2 and repeats[1]), table.cells.columns
    guessed(f"{table.name} has no header `{group},{term}`, so column {first + 1} is the {group}.")
    return columns.pop(first), columns
