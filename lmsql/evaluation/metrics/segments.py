"""References and hypotheses, paired line by line."""

import os

import polars as pl

from lmsql.core.errors import LmsqlError, require
from lmsql.core.notices import counted, guessed
from lmsql.core.options import TableOptions
from lmsql.evaluation.metrics import inputs
from lmsql.text.options import checked
from lmsql.text.sources.finding import STANDARD_INPUT
from lmsql.text.tables.reading import SUFFIXES
from lmsql.text.tables.table import Table, as_text


def paired(reference: object, hypothesis: object, options: TableOptions) -> pl.DataFrame:
    """A row a segment: `line`, `reference` and `hypothesis`."""
    require(
        not all(isinstance(x, str) and x == STANDARD_INPUT for x in (reference, hypothesis)),
        "Only one side can be standard input. Give the other as a file.",
    )
    checked(options)
    sides = [_side(reference, "reference", options), _side(hypothesis, "hypothesis", options)]
    filled = [side.cells["text"] != "" for side in sides]
    if not filled[0].any():
        raise LmsqlError(f"There is no text in {sides[0].name}. Give a segment a line.")
    # Blank lines at the end count only where the other side has text.
    length = max(each.arg_true()[-1] + 1 for each in filled if each.any())
    short, long = sorted(sides, key=lambda side: side.cells.height)
    if short.cells.height < length:
        raise LmsqlError(
            f"{long.name} has {counted(length, 'line')} and {short.name} has "
            f"{short.cells.height:,}, so {long.place(short.cells.height)} has no partner. "
            "Give both a segment a line, and a blank line for an empty one."
        )
    lopsided = filled[0].head(length) != filled[1].head(length)
    if lopsided.any():
        guessed(
            f"Scored {counted(int(lopsided.sum()), 'line')} with one side empty, "
            f"the first being line {lopsided.arg_true()[0] + 1:,}."
        )
    return pl.DataFrame(
        {
            "line": long.lines.head(length),
            "reference": sides[0].cells["text"].head(length).str.normalize("NFC"),
            "hypothesis": sides[1].cells["text"].head(length).str.normalize("NFC"),
        }
    )


def _side(source: object, role: str, options: TableOptions) -> Table:
    if isinstance(source, list | tuple | pl.Series):
        segments = pl.Series(source, strict=False)
        require(not segments.dtype.is_nested(), f"Give the {role} as one string for each segment.")
        return inputs.numbered(f"the {role}", segments)
    if isinstance(source, str | os.PathLike) and inputs.format_of(source, options) not in SUFFIXES:
        return inputs.open_lines(source, options)
    table = inputs.open_table(source, options)
    is_lone = table.cells.width == 1 and not isinstance(source, str | os.PathLike)
    cells = table.cells[:, 0] if is_lone else table.column(role)
    return inputs.numbered(table.name, as_text(cells))
