"""Choosing documents: by values of a column, or by a range of its numbers or dates.

An address has `in.party=Whig` for each value to keep, `except.party=Whig` for each to leave out,
and `from.date=1850` and `to.date=1859-06` for the ends of a range, which it includes. All must
hold. A second choice on one page has a prefix, as in `b.in.party`. Only this file turns them into
SQL, and it quotes every name and value.
"""

import calendar
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from enum import Enum, auto

import polars as pl

from lmsql.analysis.sides import document_labels, in_order
from lmsql.commands.choosing import chosen
from lmsql.core.errors import LmsqlError
from lmsql.corpus.document_columns import TypedValues, document_values
from lmsql.corpus.texts import Text
from lmsql.engine.relations import identifier, relation
from lmsql.engine.render import literal
from lmsql.engine.session import Session
from lmsql.web.fields import FieldError

# The commonest values are listed, and any other is typed.
MOST_LISTED = 300
# The value of a document that has none. Values are trimmed, as labels are, so no other is this.
BLANK = " "
# A trend goes by date unasked if it then has this many points, and reading the dates is quick.
_DATES_IN_A_TREND, _MOST_DATED = range(3, 501), 100_000
_DATE = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?")
_PLAIN = re.compile(r"[^\W\d]|\d{4}\b")


class Kind(Enum):
    LABEL = auto()
    NUMBER = auto()
    DATE = auto()


@dataclass(frozen=True)
class Choice:
    """What an address asks of one column."""

    side: str
    column: str
    values: tuple[str, ...]
    first: str | None
    last: str | None
    excluded: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.values or self.excluded or self.first or self.last)

    def __str__(self) -> str:
        return f"{self.column} {self._said('is ', 'is not ')}"

    @property
    def brief(self) -> str:
        """For a legend. Names and years need no column beside them."""
        typed = [*self.values, *self.excluded, *filter(None, (self.first, self.last))]
        named = [each for each in typed if each != BLANK] or typed
        is_plain = all(_PLAIN.match(each) and each not in ("true", "false") for each in named)
        said = self._said("", "all but " if is_plain else "not ")
        if self.first and self.last:
            said = said.replace(f"from {self.first} to ", f"{self.first}–")
        return said if is_plain else f"{self.column} {said}"

    def _said(self, keeps: str, leaves: str) -> str:
        kept = [each for each in self.values if each not in self.excluded]
        lead, values = (keeps, kept) if kept else (leaves, list(self.excluded))
        ends = {"from": self.first, "to" if self.first else "up to": self.last}
        words = [each.strip() or "blank" for each in sorted(values, key=BLANK.__eq__)]
        listed = [lead + " or ".join(words)] * bool(words)
        return " ".join([*listed, *(f"{word} {end}" for word, end in ends.items() if end)])


@dataclass(frozen=True)
class Offer:
    """What can be chosen in a column: `values` with their numbers of documents, or a `span`."""

    column: str
    values: Sequence[tuple[str, int]] = ()
    unlisted: int = 0
    span: tuple[object, object] | None = None


def offers(session: Session, text: str, columns: Sequence[str]) -> list[Offer]:
    """A column that has one value throughout chooses nothing, and is left out."""
    opened, found = Text.of(session, *session.manifest.text(text)), []
    # Our own count of a book's chapters is not the book's, and `document` has it too.
    hidden = ("chapter", "id") if "heading" in columns else ()
    for column in sorted((e for e in columns if e not in hidden), key="document".__eq__):
        kind, table = _read(opened, column)
        values = table.sort("document")["value"]
        is_numbering = kind is Kind.NUMBER and (table["value"] == table["document"]).all()
        if table["value"].n_unique() < 2 or (column == "id" and is_numbering):
            continue
        if kind is Kind.LABEL:
            values = values.str.strip_chars(" ").replace("", BLANK).fill_null(BLANK)
            counts = values.to_frame().group_by("value", maintain_order=True).len()
            is_common = pl.col("len").rank("ordinal", descending=True) <= MOST_LISTED
            listed = counts.filter(is_common).rows()
            in_order = listed if column == "heading" else sorted(listed)
            found.append(Offer(column, in_order, counts.height - len(listed)))
        else:
            ends = (_rounded(end) for end in (values.min(), values.max()))
            found.append(Offer(column, span=(next(ends), next(ends))))
    return found


def groups(session: Session, text: str, column: str, where: str | None) -> dict[str, int]:
    """How many chosen documents have each label, in order, and then `BLANK` if some have none."""
    opened = chosen(Text.of(session, *session.manifest.text(text)), where)
    labels = document_labels(opened, column)[1]
    sizes = dict(session.engine.frame(relation("analysis/sides/label_sizes", labels=labels)).rows())
    blank = {BLANK: sizes.pop(None)} if None in sizes else {}
    return {label: sizes[label] for label in in_order(sizes)} | blank


def dating(session: Session, text: str, columns: Sequence[str], where: str | None) -> str | None:
    """The column that spreads the chosen documents over time, if one does."""
    named = [each for each in columns if {"date", "year"} & {*each.split("_")}]
    opened = Text.of(session, *session.manifest.text(text))
    if opened.corpus.sizes.documents > _MOST_DATED:
        return None
    for column in named:
        kind, table = _read(chosen(opened, where), column)
        if kind is not Kind.LABEL and table["value"].drop_nulls().n_unique() in _DATES_IN_A_TREND:
            return column
    return None


def _rounded(end: object) -> str:
    return re.sub(r"\.0$", "", str(round(end, 3) if isinstance(end, float) else end))


def condition(session: Session, corpus: str, choices: Sequence[Choice]) -> str:
    """For a command's `where`."""
    text, tests = Text.of(session, session.manifest.corpus(corpus)), []
    for choice in choices:
        name, stored = identifier(choice.column), _stored(text, choice.column)
        as_text = f"trim({name})" if stored == pl.String else f"cast({name} as varchar)"
        for test, values in (("in", choice.values), ("not in", choice.excluded)):
            if values:
                # A null would pass neither test.
                value = f"coalesce({as_text}, '')" if test != "in" or BLANK in values else as_text
                listed = ", ".join(literal(each.strip(" ")) for each in values)
                tests.append(f"{value} {test} ({listed})")
        if choice.first or choice.last:
            tests.append(_in_range(text, choice, stored))
    return " and ".join(tests)


def _in_range(text: Text, choice: Choice, stored: pl.DataType) -> str:
    name, (kind, table) = identifier(choice.column), _read(text, choice.column)
    ends = {
        sign: _end(choice, kind, word, typed)
        for sign, word, typed in ((">=", "from", choice.first), ("<=", "to", choice.last))
        if typed
    }
    if kind is Kind.NUMBER and stored.is_numeric():
        return " and ".join(f"{name} {sign} {end}" for sign, end in ends.items())
    if stored.is_temporal():
        day = name if stored == pl.Date else f"cast({name} as date)"
        return " and ".join(f"{day} {sign} '{end}'" for sign, end in ends.items())
    # No one expression reads dates and numbers in all the ways that people write them.
    value = pl.col("value")
    within = (value >= end if sign == ">=" else value <= end for sign, end in ends.items())
    found = table.filter(*within)["document"].sort().to_list()
    if found and found[-1] - found[0] + 1 == len(found):
        return f"document between {found[0]} and {found[-1]}"
    return f"document in ({literal(found)})" if found else "false"


def _end(choice: Choice, kind: Kind, word: str, typed: str) -> float | date:
    """A year or a month runs from its first day to its last."""
    with suppress(ValueError):
        plain = re.sub(r",(?=\d{3}\b)", "", typed)
        if kind is Kind.NUMBER and math.isfinite(number := float(plain)):
            return int(number) if number.is_integer() else number
        if kind is Kind.DATE and (found := _DATE.fullmatch(typed.strip())):
            year, month = int(found[1]), int(found[2] or (1 if word == "from" else 12))
            day = found[3] or (1 if word == "from" else calendar.monthrange(year, month)[1])
            return date(year, month, int(day))
    wanted = {
        Kind.NUMBER: f"takes a number, not '{typed}'.",
        Kind.DATE: f"takes a date such as 1861, 1861-03 or 1861-03-04, not '{typed}'.",
        Kind.LABEL: "needs numbers or dates. Choose among its values.",
    }
    field = f"{choice.side}{word}.{choice.column}"
    raise FieldError(f"A range of “{choice.column}” {wanted[kind]}", field)


def _stored(text: Text, column: str) -> pl.DataType:
    no_rows = relation("engine/no_rows", rows=text.documents(with_text=False))
    return text.session.duckdb.frame(no_rows).schema[column]


def _read(text: Text, column: str) -> tuple[Kind, pl.DataFrame]:
    """The column's kind, and each `document` with its `value` read as that."""
    engine, (_, values) = text.session.duckdb, document_values(text, column)
    typed = TypedValues.of(text.session, column, values)
    typed = typed.as_dates() if typed.is_named_as_dates else typed
    if typed.are_dates and not typed.are_numbers:
        with suppress(LmsqlError):  # Days that could be months can only be picked one by one.
            return Kind.DATE, engine.frame(typed.dates())
    rows = engine.frame(relation("engine/stored", files=typed.rows))
    if typed.are_numbers:
        return Kind.NUMBER, rows.drop_nulls("typed").select("document", value="number")
    if _stored(text, column) == pl.String:
        return Kind.LABEL, engine.frame(relation("engine/stored", files=values))[
            "document", "value"
        ]
    return Kind.LABEL, rows.select("document", value="typed")
