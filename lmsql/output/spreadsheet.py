"""Tables as an Excel workbook, a sheet each. Text is never taken for a formula or a link."""

import math
from collections.abc import Mapping
from decimal import Decimal
from io import BytesIO
from tempfile import TemporaryDirectory
from typing import BinaryIO

import polars as pl
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from lmsql.core.errors import LmsqlError
from lmsql.output.cells import Value, to_text, values

# Excel's limits. The heading takes one of its 1,048,576 rows.
_MOST_ROWS = 1_048_575
_MOST_COLUMNS = 16_384
_MOST_CHARACTERS = 32_767
_MOST_DIGITS = 15

_REMEDY = "Write .csv or .parquet instead."
_SAMPLE_ROWS = 200
_NARROWEST, _WIDEST = 8, 60


def write_workbook(sheets: Mapping[str, pl.DataFrame], file: BinaryIO) -> None:
    """Dates go in as ISO text, since Excel has none before 1900."""
    for frame in sheets.values():
        _check_size(frame.height, _MOST_ROWS, "rows")
        _check_size(frame.width, _MOST_COLUMNS, "columns")
    # Zipped in memory: an archive left open on a full disk would complain again at exit.
    archive = BytesIO()
    try:
        with (
            TemporaryDirectory() as scratch,
            Workbook(archive, {"constant_memory": True, "tmpdir": scratch}) as book,
        ):
            for name, frame in sheets.items():
                _write_sheet(book, name, frame)
    except FileCreateError as error:
        raise OSError(str(error)) from error
    file.write(archive.getbuffer())


def _check_size(size: int, most: int, what: str) -> None:
    if size > most:
        raise LmsqlError(f"The result has {size:,} {what}, and a sheet holds {most:,}. {_REMEDY}")


def _write_sheet(book: Workbook, name: str, frame: pl.DataFrame) -> None:
    sheet = book.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    sheet.set_row(0, None, book.add_format({"bold": True}))
    names = frame.columns
    columns = [[column.name, *values(column)] for column in frame]
    for at, column in enumerate(columns):
        longest = max(len(to_text(each)) for each in column[:_SAMPLE_ROWS])
        sheet.set_column(at, at, min(max(longest, _NARROWEST), _WIDEST) + 2)
    for row, record in enumerate(zip(*columns, strict=True)):
        for at, value in enumerate(record):
            if not _write_cell(sheet, row, at, value):
                raise LmsqlError(
                    f"Row {row:,} of the column '{names[at]}' is longer than the "
                    f"{_MOST_CHARACTERS:,} characters that a cell holds. {_REMEDY}"
                )


def _write_cell(sheet: Worksheet, row: int, column: int, value: Value) -> bool:
    """Whether the whole value fitted."""
    if value is None:
        return True
    if isinstance(value, bool):
        status = sheet.write_boolean(row, column, value)
    elif _is_excel_number(value):
        status = sheet.write_number(row, column, value)
    else:
        status = sheet.write_string(row, column, to_text(value))
    return bool(status == 0)


def _is_excel_number(value: Value) -> bool:
    """Excel has no infinity, and would round a long integer or decimal: those go in as text."""
    match value:
        case float():
            return math.isfinite(value)
        case int():
            return bool(abs(value) < 10**_MOST_DIGITS)
        case Decimal():
            return Decimal(f"{value:.{_MOST_DIGITS}g}") == value
        case _:
            return False
