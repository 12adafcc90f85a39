"""A dictionary of categories and their terms, in the shapes in which such lists are published."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import polars as pl

from lmsql.core.errors import LmsqlError
from lmsql.core.notices import counted, guessed, notice, some, warn
from lmsql.readers.sources.decoding import NoTextError, decode_source
from lmsql.readers.sources.finding import Source
from lmsql.readers.sources.remarks import SIDE_FILE
from lmsql.readers.tables.pairs import pairs_in, unheaded, with_headings
from lmsql.readers.tables.reading import read_table
from lmsql.readers.tables.table import Table, as_text

MOST_ENTRIES = 500_000

_CATEGORIES = ("category", "group", "topic", "emotion", "sentiment", "affectcategory", "label")
_TERMS = ("term", "terms", "word", "words", "english word", "english (en)", "dicterm", "phrase")
_WEIGHTS = (
    *("weight", "weights", "score", "value", "intensity", "emotion-intensity-score"),
    *("flag", "association", "associationflag"),
)
_TICKS = {"x": "1", "yes": "1", "true": "1", "no": "0", "false": "0"}

# A category, a term and its weight.
_Row = tuple[str, str, float]
# The categories; and each term with its category's number and its weight, unless that is 0.
Listed = tuple[list[str], list[tuple[int, str, float]]]


def read_dictionary(path: str | os.PathLike[str]) -> Listed:
    source = Source(os.fspath(path), "", remarks=SIDE_FILE)
    rows = _liwc(source) if ".dic" in Path(source.name.lower()).suffixes else _tabled(path)
    return _numbered(rows, source.name)


def dictionary_of(name: str, cells: Iterable[tuple[str, ...]]) -> Listed:
    """Of rows that already hold one category, one term and perhaps a weight."""
    try:
        rows = [(category, term, float(weight or 1)) for category, term, weight in cells if term]
    except ValueError:
        raise LmsqlError(f"A weight in {name} is not a number. Correct it.") from None
    return _numbered(rows, name)


def _numbered(rows: Iterable[_Row], name: str) -> Listed:
    categories: dict[str, tuple[int, str]] = {}
    weights: dict[tuple[int, str], float] = {}
    doubled = []
    for category, term, weight in rows:
        number, _ = categories.setdefault(category.casefold(), (len(categories), category))
        if weight and weights.setdefault((number, term), weight) != weight:
            doubled.append(term)
        if len(weights) > MOST_ENTRIES:
            raise LmsqlError(f"{name} has over {MOST_ENTRIES:,} terms. Give a shorter list.")
    if not weights:
        raise LmsqlError(f"{name} lists no term with a weight other than 0.")
    if doubled:
        warn(f"{name} gives two weights to {some(doubled)}. The first counts.")
    return [each for _, each in categories.values()], [(*key, w) for key, w in weights.items()]


def _tabled(path: str | os.PathLike[str]) -> Iterable[_Row]:
    name = Path(path).name.partition(".")[0]
    with suppress(NoTextError):
        table = read_table(path)
        headed = with_headings(table, _CATEGORIES, _TERMS)
        if headed and not _has_numbers(table, headed[0]):
            return _long(table, *headed, next(filter(None, map(table.find, _WEIGHTS)), None))
        columns = table.cells.columns
        term = next(filter(None, map(table.find, _TERMS)), None)
        scored = [each for each in columns if each != term and _has_numbers(table, each)]
        if term and len(columns) == 1:
            return [(name, each, 1) for each in as_text(table.cells[term]).drop_nulls()]
        has_header = scored and all(re.search(r"[^\W\d_]", each) for each in scored)
        if has_header and len(columns) == 3 and scored == columns[2:]:
            return _of_three_columns(table)
        if has_header and (term or scored == columns[1:]):
            return _wide(table, term or columns[0], scored, name)
    return _without_header(read_table(path, {"header_row": 0}), name)


def _without_header(table: Table, name: str) -> Iterable[_Row]:
    """As EmoLex has it, a term, a category and a weight; as AFINN, a term and a weight."""
    columns = table.cells.columns
    if table.cells.height == 1 and {str(e).lower() for e in table.cells.row(0)} & {*_TERMS}:
        raise LmsqlError(f"{table.name} has only a header. Give a term on each row.")
    place = next((k for k in (1, 2) if k < len(columns) and _has_numbers(table, columns[k])), None)
    if place == 1:
        guessed(f"{table.name} has no header, so column 1 is the term and column 2 its weight.")
        return _wide(table, columns[0], [columns[1]], name, is_named=False)
    if place is None:
        return _long(table, *unheaded(table, _CATEGORIES[0], _TERMS[0]), None)
    return _of_three_columns(table)


def _of_three_columns(table: Table) -> Iterator[_Row]:
    """Of the first two, the category is the one with fewer values."""
    columns = table.cells.columns
    first = int(table.cells[columns[1]].n_unique() <= table.cells[columns[0]].n_unique())
    guessed(
        f"{table.name} has no header `term,category,weight`, so column {first + 1} is the "
        "category and column 3 the weight."
    )
    return _long(table, columns[first], [columns[1 - first]], columns[2])


def _long(table: Table, category: str, terms: list[str], weight: str | None) -> Iterator[_Row]:
    """A row for each category and term."""
    weights = _weights(table, weight).to_list() if weight else [1.0] * table.cells.height
    for row, name, term in pairs_in(table, category, terms, (_CATEGORIES[0], _TERMS[0])):
        if weights[row] is None:
            raise LmsqlError(f"There is no weight on {table.place(row)}. Give it one, or 0.")
        yield name, term, weights[row]


def _wide(
    table: Table, term: str, scored: list[str], name: str, *, is_named: bool = True
) -> Iterator[_Row]:
    """A column for each category. A lone column of weights takes the file's name."""
    if is_named and (others := [e for e in table.cells.columns if e not in (term, *scored)]):
        notice(f"In {table.name}, only columns of numbers are categories, so not {some(others)}.")
    is_lone = not is_named or (len(scored) == 1 and scored[0].lower() in _WEIGHTS)
    terms = as_text(table.cells[term])
    for column in scored:
        for each, weight in zip(terms, _weights(table, column), strict=True):
            if each:
                yield name if is_lone else column, " ".join(each.split()), weight or 0


def _weights(table: Table, column: str) -> pl.Series:
    cells = table.cells[column]
    if not cells.dtype.is_numeric():
        cells = as_text(cells).str.strip_chars().str.to_lowercase().replace(_TICKS)
    return replace(table, cells=table.cells.with_columns(cells)).numbers(column)


def _has_numbers(table: Table, column: str) -> bool:
    """Whether most cells are numbers or ticks. `_weights` then names any that is not."""
    cells = as_text(table.cells[column]).str.strip_chars().str.to_lowercase().drop_nulls()
    fits = cells.replace(_TICKS).str.contains(r"^[-+−]?[\d.,]+(e[-+]?\d+)?$")
    return 2 * int(fits.sum()) > len(cells)


def _liwc(source: Source) -> Iterator[_Row]:
    """Numbered categories between two lines of %, then each term with its categories' numbers."""
    lines = enumerate(
        (each.strip() for each in "".join(decode_source(source, None)).splitlines()), 1
    )
    names: dict[int, str] = {}
    signs, conditional = 0, []
    for number, line in lines:
        if line.rstrip(",;") == "%":
            signs += 1
        elif line and signs == 1:
            if not (named := re.match(r"(\d+)\s+([^\t(]+)", line)):
                raise LmsqlError(f"Line {number} of {source.name} is no number and category.")
            names[int(named[1])] = named[2].strip()
            yield names[int(named[1])], "", 0
        elif line and signs:
            term, *listed = re.split(r"\t\s*" if "\t" in line else r"\s+(?=[\d\s]+$)", line)
            keys = " ".join(listed).split()
            if not all(map(str.isdecimal, keys)) or re.search(r"\(\w+\)", term):
                conditional.append(term)
                continue
            if not keys or not names.keys() >= set(map(int, keys)):
                raise LmsqlError(
                    f"On line {number} of {source.name}, '{term}' needs the numbers of categories "
                    "that are listed between the two lines of %."
                )
            yield from ((names[int(key)], term.strip(), 1) for key in keys)
    if signs < 2:
        raise LmsqlError(
            f"{source.name} is not in LIWC's format, which lists its categories between two lines "
            "of %. If it is a table, name it .csv."
        )
    if conditional:
        warn(
            f"Left out {counted(len(conditional), 'term')} of {source.name} whose category depends "
            f"on the words around: {some(conditional)}."
        )
