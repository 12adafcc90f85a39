"""From a column of the documents to periods: numbers, dates as people type them, or categories."""

import math
from dataclasses import dataclass
from typing import Literal

from lmsql.core.errors import LmsqlError, UsageError, suggest
from lmsql.core.notices import counted, notice
from lmsql.corpus.document_columns import document_values
from lmsql.corpus.texts import Text
from lmsql.engine.base import Row
from lmsql.engine.relations import Source, relation

Kind = Literal["whole", "number", "date", "text"]
Bin = int | float | Literal["month"] | None

_NAMED_BINS: dict[str, Bin] = {"month": "month", "year": 1, "decade": 10, "century": 100}
# Without their marks and in lower case.
_MISSING = ("", "na", "n a", "n d", "nd", "nan", "null", "none", "unknown", "undated")


@dataclass(frozen=True)
class Periods:
    """`rows` has a row for each document that has a value: document, period and place."""

    name: str
    kind: Kind
    bin: Bin
    rows: Source


def parse_bin(given: str | float | None) -> Bin:
    if given is None or (spelt := str(given).strip().lower()) in _NAMED_BINS:
        return None if given is None else _NAMED_BINS[spelt]
    try:
        if 1e-6 <= (size := float(spelt)) <= 1e15 and math.isfinite(size):
            return int(size) if size.is_integer() else size
    except ValueError:
        pass
    raise UsageError(
        f"--bin takes a number above 0 or one of {', '.join(_NAMED_BINS)}, not '{given}'."
        + suggest(spelt, _NAMED_BINS)
    )


def periods_of(text: Text, by: str, bin: Bin) -> Periods:
    session = text.session
    name, values = document_values(text, by)
    typed = session.reused(relation("trends/typed_dates", values=values, missing=_MISSING))
    found = session.engine.row(relation("trends/readings", typed_dates=typed))
    if not found["given"]:
        remedy = " Add it again with --chapters." if name == "chapter" else " Use another column."
        raise LmsqlError(f"No document of '{text.label}' has a value in '{name}'.{remedy}")
    if found["missing"]:
        notice(f"Left out {counted(found['missing'], 'document')} with no '{name}'.")
    kind = _kind(found, name, bin)
    day_first = kind == "date" and _is_day_first(found, name, bin)
    rows = relation("trends/periods", typed_dates=typed, kind=kind, bin=bin, day_first=day_first)
    return Periods(name, kind, bin, session.reused(rows))


def _kind(found: Row, name: str, bin: Bin) -> Kind:
    given = found["given"]
    if found["numbers"] == given:
        if bin == "month":
            raise LmsqlError(f"'{name}' holds numbers, which have no month. Use --bin 10, say.")
        return "whole" if found["whole_numbers"] == given else "number"
    if found["dates"] == given:
        if bin == "month" and found["only_a_year"]:
            raise LmsqlError(
                f"'{found['only_a_year']}' in '{name}' has no month. Use --bin year, or add one."
            )
        return "date"
    if bin or 2 * max(found["dates"], found["numbers"]) > given:
        is_numeric = found["numbers"] > found["dates"]
        raise LmsqlError(
            f"'{found['no_number' if is_numeric else 'no_date']}' in '{name}' is no number, nor a "
            "date with a year of four digits. Correct it or leave it empty."
        )
    return "text"


def _is_day_first(found: Row, name: str, bin: Bin) -> bool:
    """For dates in figures. A year is the same either way."""
    day_first, month_first = found["must_be_day_first"], found["must_be_month_first"]
    if bin in (None, "month") and found["either_way"]:
        if day_first and month_first:
            raise LmsqlError(
                f"In '{name}', '{day_first}' has the day first and '{month_first}' the month. "
                "Write them alike, or use --bin year."
            )
        if not (day_first or month_first):
            raise LmsqlError(
                f"'{found['either_way']}' in '{name}' may have the day or the month first. Use "
                f"--bin year, or say which: --by \"strptime({name}, '%d/%m/%Y')\"."
            )
        which, example = ("day", day_first) if day_first else ("month", month_first)
        notice(f"Read '{name}' with the {which} first, as '{example}' must be.")
    return bool(day_first)
