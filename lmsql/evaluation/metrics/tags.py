"""Reading gold and predicted entity tags, from CoNLL lines or from a table."""

import os
import re

import polars as pl

from lmsql.core.errors import LmsqlError
from lmsql.core.options import TableOptions
from lmsql.evaluation.metrics import inputs
from lmsql.text.tables.reading import SUFFIXES
from lmsql.text.tables.table import Table

_SIDES = ("gold", "predicted")
_TYPED = r"(?i)^(?:O|[BIESLU][-_].+)$"
_UNTYPED = r"(?i)^[OBIESLU]$"
# BILOU is BIOES under other letters.
_PREFIXES = {"L": "E", "U": "S"}


def read_tags(source: object, options: TableOptions) -> pl.DataFrame:
    """A row a token: `sentence`, `token`, and each side's type (null for O) and prefix."""
    # A .tsv of tags is CoNLL: it has no header, and a quotation mark in it is a token.
    if isinstance(source, str | os.PathLike) and (
        inputs.format_of(source, options) not in SUFFIXES - {".tsv"}
    ):
        table, sentences = _from_lines(inputs.open_lines(source, options))
    else:
        table, sentences = _from_table(inputs.open_table(source, options))
    sides = table.cells.get_columns()
    if table.cells.is_empty():
        raise LmsqlError(f"There are no tags in {table.name}. Give a token a line, then two tags.")
    _check(table, sides)
    tags = pl.DataFrame({"sentence": sentences, **dict(zip(_SIDES, sides, strict=True))})
    tags = tags.filter(inputs.complete_rows(table, sides)).with_row_index("token")
    tag = pl.col(*_SIDES)
    prefix = tag.str.head(1).str.to_uppercase().replace(_PREFIXES)
    return tags.with_columns(
        prefix.name.suffix("_prefix"),
        pl.when(prefix != "O").then(tag.str.slice(2).replace("", "entity")),
    )


def _check(table: Table, sides: list[pl.Series]) -> None:
    # Beside tags that have types, a bare I is a word on a line that lacks a tag.
    typed = any(side.str.contains(r"(?i)^[BIESLU][-_].").any() for side in sides)
    unknown = [~side.str.contains(_TYPED if typed else _UNTYPED).fill_null(True) for side in sides]
    if (rows := (unknown[0] | unknown[1]).arg_true()).len():
        tag = sides[0 if unknown[0][rows[0]] else 1][rows[0]]
        fault = f"{tag[:40]!r} is not a tag" if tag else "a tag is missing"
        raise LmsqlError(
            f"On {table.place(rows[0])}, {fault}. The last two columns must be the gold and the "
            "predicted tag: O, or B-, I-, E- or S- before a type, as in B-PER."
        )


def _from_lines(lines: Table) -> tuple[Table, pl.Series]:
    text = pl.col("text")
    fields = text.str.extract_all(r"\S+")
    is_break = (text == "") | text.str.starts_with("-DOCSTART-")
    rows = lines.cells.with_columns(
        line=lines.lines,
        sentence=is_break.cum_sum(),
        gold=fields.list.get(-2, null_on_oob=True).fill_null(""),
        predicted=fields.list.get(-1, null_on_oob=True),
    )
    # A hash is also a token, and opens hashtags.
    tag = pl.col(*_SIDES).str
    has_tag = pl.any_horizontal(tag.contains(_TYPED) | tag.contains("^[BIES]$"))
    is_remark = text.str.contains(r"^#\s*\w+\s*=") | (text.str.starts_with("#") & ~has_tag)
    is_header = (pl.col("line") == 1) & (pl.col("gold").str.to_lowercase() == "gold")
    rows = rows.filter(~is_break & ~is_remark & ~is_header)
    return Table(lines.name, rows.select(_SIDES), rows["line"]), rows["sentence"]


def _from_table(table: Table) -> tuple[Table, pl.Series]:
    named = [header for side in _SIDES if (header := table.find(side))]
    headers = named if len(named) == 2 else table.cells.columns[-2:]
    if len(headers) < 2 or re.match(_TYPED, headers[0]):
        raise LmsqlError(
            f"{table.name} needs a header, and two last columns of gold and predicted tags. "
            "Add what it lacks, or save it as CoNLL text."
        )
    tags = pl.DataFrame([inputs.trimmed(table.cells[header]) for header in headers])
    is_blank = tags[:, 0].is_null() & tags[:, 1].is_null()
    if header := table.find("sentence") or table.find("sentence_id"):
        sentences = table.cells[header].forward_fill().rle_id()
    else:
        # The reader passes over a file's empty rows, which leaves gaps in its numbering.
        sentences = (is_blank | (table.lines.diff() > 1).fill_null(False)).cum_sum()
    kept = Table(table.name, tags.filter(~is_blank), table.lines.filter(~is_blank), table.unit)
    return kept, sentences.filter(~is_blank)
