"""The periods of a trend.

A period is a bin by position, or a value of a column: a number, a date or a category.
"""

from dataclasses import dataclass
from typing import Literal

from lmsql.core.errors import LmsqlError, UsageError, option, require, suggest
from lmsql.core.notices import counted, notice
from lmsql.corpus.citations import citations
from lmsql.corpus.document_columns import TypedValues, document_values
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Source, relation

Kind = Literal["whole", "number", "date", "text"]
Bin = int | float | Literal["month"] | None

_NAMED_BINS: dict[str, Bin] = {"month": "month", "year": 1, "decade": 10, "century": 100}

BINS = 20
POSITION = "position"


@dataclass(frozen=True)
class Periods:
    """`rows` has a row for each document that has a value: document, period and place.

    Where the periods are our numbers for documents, `citations` says what people call those.
    """

    name: str
    kind: Kind
    bin: Bin
    rows: Source
    citations: Source | None = None

    @property
    def cited(self) -> Source | None:
        """The citations by `period`."""
        sources = {"periods": self.rows, "citations": self.citations}
        return self.citations and relation("analysis/trends/period_citations", None, **sources)


def parse_bin(given: str | float | None) -> Bin:
    if given is None or (typed := str(given).strip().lower()) in _NAMED_BINS:
        return None if given is None else _NAMED_BINS[typed]
    try:
        if 1e-6 <= (size := float(typed)) <= 1e15:
            return int(size) if size.is_integer() else size
    except ValueError:
        pass
    raise UsageError(
        f"{option('bin')} takes a number above 0 or one of {', '.join(_NAMED_BINS)}, not "
        f"'{given}'." + suggest(typed, _NAMED_BINS)
    )


def check_bins(by: str, bin: str | float | None, bins: int | None) -> None:
    parse_bin(bin)
    require(
        by == POSITION or bins is None,
        f"{option('bins')} divides by position. For a column, use {option('bin')}.",
    )
    require(
        by != POSITION or bin is None,
        f"{option('bin')} joins a column's values. Add {option('by')}, or use {option('bins')}.",
    )


def periods_of(text: Text, by: str, given_bin: str | float | None) -> Periods:
    bin, typed = parse_bin(given_bin), TypedValues.of(text.session, *document_values(text, by))
    # Numbers such as 19100303 are dates, if the bin or the column's name says so.
    is_named = str(given_bin).strip().lower() in _NAMED_BINS
    if is_named or (typed.is_named_as_dates and not (isinstance(bin, int | float) and bin > 100)):
        typed = typed.as_dates()
    name, found = typed.name, typed.found
    if not found["given"]:
        again = f"Add it again with {option('chapters', True)}"
        remedy = again if name == "chapter" else "Use another column"
        raise LmsqlError(f"No document of '{text.label}' has a value in '{name}'. {remedy}.")
    if found["missing"]:
        notice(f"Left out {counted(found['missing'], 'document')} with no '{name}'.")
    kind = _kind(typed, bin)
    values = typed.dates(only_years=bin not in (None, "month")) if kind == "date" else typed.rows
    if name == "heading" and kind == "text":
        sources = {"documents": text.table("documents"), "citations": citations(text, values)}
        values = relation("analysis/trends/headings", values=values, **sources)
    rows = text.session.reused(
        relation("analysis/trends/periods", values=values, kind=kind, bin=bin)
    )
    is_our_count = name in ("chapter", "document") and not bin
    return Periods(name, kind, bin, rows, citations(text, rows) if is_our_count else None)


def _kind(typed: TypedValues, bin: Bin) -> Kind:
    name, found = typed.name, typed.found
    if typed.are_numbers:
        if bin == "month":
            raise LmsqlError(
                f"'{name}' holds numbers, which have no month. Use {option('bin', 10)}, say."
            )
        return "whole" if found["whole_numbers"] == found["given"] else "number"
    if typed.are_dates:
        if bin == "month" and found["only_a_year"]:
            raise LmsqlError(
                f"'{found['only_a_year']}' in '{name}' has no month. Use "
                f"{option('bin', 'year')}, or add one."
            )
        return "date"
    if bin or typed.fault:
        raise LmsqlError(f"{typed.misfit} Correct it or leave it empty.")
    return "text"
