"""XLSX: the first visible sheet that has cells, as the text that a CSV of it would hold."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from pathlib import Path
from typing import Any

from lmsql.core.errors import LmsqlError
from lmsql.core.notices import notice
from lmsql.text.sources.archives import open_zip, reading
from lmsql.text.tables.grids import Row, grid_frames
from lmsql.text.tables.table import Table

MAX_EXPANDED_BYTES = 2 << 30
_KIND = "valid XLSX workbook without a password"


def workbook_frames(path: Path, name: str) -> Iterator[Table]:
    import openpyxl

    with reading(name, _KIND), path.open("rb") as file, warnings.catch_warnings():
        # They are about styles and extensions, which hold no cells.
        warnings.filterwarnings("ignore", module="openpyxl")
        archive, _ = open_zip(file, name, None, _KIND)
        if sum(each.file_size for each in archive.infolist()) > MAX_EXPANDED_BYTES:
            raise LmsqlError(
                f"Cannot read {name}: it expands to more than {MAX_EXPANDED_BYTES >> 30} GiB. "
                "Save it as CSV."
            )
        with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            yield from _first_sheet(sheets, name)


def _first_sheet(sheets: list[Any], name: str) -> Iterator[Table]:
    for sheet in sheets:
        frames = grid_frames(_rows(sheet), name, "row")
        if first := next(frames, None):
            if len(sheets) > 1:
                notice(
                    f"Read only the sheet '{sheet.title}' of {name}, which has {len(sheets)}. "
                    "To read another, move it to the front."
                )
            yield first
            yield from frames
            return


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    for number, cells in enumerate(sheet.iter_rows(), 1):
        yield number, [_text(cell) for cell in cells]


def _text(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    match value := cell.value:
        case None:
            return ""
        case str():
            return str(unescape(value))
        case bool():
            return str(value).lower()
        case int() | float() if value == int(value) and abs(value) < 1e18:
            # The format 000 shows 7 as 007.
            shown = cell.number_format
            return str(int(value)).zfill(len(shown) if set(shown) == {"0"} else 0)
        case datetime() if value.time() == time():
            return value.date().isoformat()
    return str(value)
