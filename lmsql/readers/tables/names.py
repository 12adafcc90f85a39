"""Names of columns: finding one by the name that a user gives, and naming one for SQL."""

import re
import unicodedata
from collections.abc import Collection, Iterable

_BUILT_IN = "corpus document id source title chapter text paragraph sentence start_char"
# Those of duckdb_keywords() that cannot stand bare as a column.
_KEYWORDS = """
    all analyse analyze and anti any array as asc asof asymmetric at authorization binary both by
    case cast check collate collation column concurrently constraint create cross default
    deferrable desc describe distinct do else end except false fetch for foreign freeze from full
    glob group having ilike in initially inner intersect into is isnull join lambda lateral leading
    left like limit natural not notnull null offset on only or order outer overlaps pivot
    pivot_longer pivot_wider placing positional primary qualify references returning right select
    semi show similar some summarize symmetric table tablesample then to trailing true union unique
    unpack unpivot using variadic verbose when where window with
"""
_TAKEN = frozenset(f"{_BUILT_IN} {_KEYWORDS}".split())
_LISTED = 30


def column_name(raw: str) -> str:
    """What metadata is called in SQL: a name that needs no quoting and hides no built-in column."""
    name = _plain(raw) or "column"
    return f"meta_{name}" if name in _TAKEN or name[0].isdigit() else name


def column_names(raw: Collection[str]) -> dict[str, str]:
    """Each column's name in SQL, no two alike."""
    return dict(zip(raw, _distinct(map(column_name, raw)), strict=True))


def headers_of(titles: Iterable[str]) -> list[str]:
    """Titles as the names of a frame's columns. Polars would take `^…$` for a pattern."""
    names = (title.strip() or "column" for title in titles)
    return _distinct(name.lstrip("^") if name.endswith("$") else name for name in names)


def _distinct(names: Iterable[str]) -> list[str]:
    """The names, with `_2`, `_3` after those that repeat."""
    uses: dict[str, int] = {}
    for name in names:
        free = name
        while free in uses:
            uses[name] += 1
            free = f"{name}_{uses[name]}"
        uses[free] = 1
    return list(uses)


def find_column(name: str, columns: Collection[str], any_punctuation: bool = True) -> str | None:
    """The column of exactly this name, else in any case, else with any punctuation."""
    for fold in (str, lambda each: each.strip().casefold(), _plain if any_punctuation else str):
        for column in columns:
            if fold(column) == fold(name) != "":
                return column
    return None


def find_path(path: str, columns: Collection[str]) -> tuple[str, list[str]] | None:
    """The column that a path such as `messages.content` starts at, and the keys below it."""
    parts = path.split(".")
    for length in range(len(parts), 0, -1):
        if column := find_column(".".join(parts[:length]), columns):
            return column, parts[length:]
    return None


def listed(columns: Collection[str]) -> str:
    more = f" and {len(columns) - _LISTED:,} more" if len(columns) > _LISTED else ""
    return ", ".join(repr(column[:60]) for column in list(columns)[:_LISTED]) + more


def _plain(raw: str) -> str:
    lower = unicodedata.normalize("NFKC", raw).replace("İ", "i").lower()
    kept = (each if unicodedata.category(each)[0] in "LMN" else "_" for each in lower)
    plain = re.sub("_+", "_", "".join(kept)).strip("_")
    # `_id` and `id` often stand side by side.
    return f"_{plain}" if plain and lower.startswith("_") else plain
