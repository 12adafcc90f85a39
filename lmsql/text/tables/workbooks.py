"""XLSX: one sheet, as the text that a CSV of it would hold."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from pathlib import Path
from typing import Any

from lmsql.core.errors import LmsqlError
from lmsql.text.options import TableOptions
from lmsql.text.sources.archives import read_zip, reading
from lmsql.text.sources.finding import Source
from lmsql.text.sources.remarks import Remark
from lmsql.text.tables.grids import Row, grid_frames
from lmsql.text.tables.names import find_column, listed
from lmsql.text.tables.table import Table

MAX_EXPANDED_BYTES = 2 << 30
_KIND = "valid XLSX workbook without a password"
_RELATIONS, _STRICT = "_rels/.rels", b"purl.oclc.org/ooxml/officeDocument"
_ONE_SHEET = Remark(
    "Read only one sheet of {files}",
    "--sheet picks another.",
    "To read another, move it to the front.",
)


def workbook_frames(path: Path, source: Source, options: TableOptions) -> Iterator[Table]:
    import openpyxl

    name = source.name
    with reading(name, _KIND), path.open("rb") as file, warnings.catch_warnings():
        # They are about styles and extensions, which hold no cells.
        warnings.filterwarnings("ignore", module="openpyxl")
        archive = read_zip(file, name, _KIND)
        if sum(each.file_size for each in archive.infolist()) > MAX_EXPANDED_BYTES:
            raise LmsqlError(
                f"Cannot read {name}: it expands to more than {MAX_EXPANDED_BYTES >> 30} GiB. "
                "Save it as CSV."
            )
        if _RELATIONS in archive.namelist() and _STRICT in archive.open(_RELATIONS).read(1 << 16):
            raise LmsqlError(
                f"Cannot read {name}: it is in Strict Open XML. Save it as an ordinary .xlsx."
            )
        with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
            yield from _sheet_frames(book.worksheets, source, options)


def _sheet_frames(sheets: list[Any], source: Source, options: TableOptions) -> Iterator[Table]:
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    chosen = options.get("sheet")
    for sheet in visible if chosen is None else [_chosen(chosen, sheets, visible, source.name)]:
        frames = grid_frames(_rows(sheet), source, "row", options.get("header_row"))
        if first := next(frames, None):
            if chosen is None and len(visible) > 1:
                others = listed([each.title for each in visible if each is not sheet])
                source.remarks.add(_ONE_SHEET, source.name, f"{sheet.title!r} and not {others}")
            yield first
            yield from frames
            return


def _chosen(chosen: str | int, sheets: list[Any], visible: list[Any], name: str) -> Any:
    """A name comes before a number, since a sheet may be called 2020. Numbers count the tabs."""
    by_title = {sheet.title: sheet for sheet in sheets}
    by_number = {str(number): sheet for number, sheet in enumerate(visible, 1)}
    for known in (by_number, by_title) if isinstance(chosen, int) else (by_title, by_number):
        if key := find_column(str(chosen), known, any_punctuation=False):
            return known[key]
    titles = listed([sheet.title for sheet in visible])
    raise LmsqlError(
        f"There is no sheet '{chosen}' in {name}. Give a number from 1, or one of {titles}."
    )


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
