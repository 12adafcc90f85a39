"""XLSX: one sheet, as the text that a CSV of it would hold."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from datetime import datetime, time
from pathlib import Path
from typing import Any, cast

from lmsql.core.errors import LmsqlError, option
from lmsql.core.options import LoadOptions, TableOptions
from lmsql.readers.sources.archives import read_zip, reading
from lmsql.readers.sources.finding import Source
from lmsql.readers.sources.remarks import Remark
from lmsql.readers.tables.grids import filled, grid_frames, label_of, remark_once
from lmsql.readers.tables.names import find_column, listed
from lmsql.readers.tables.records import Row
from lmsql.readers.tables.table import Table

MAX_EXPANDED_BYTES = 2 << 30
_KIND = "valid XLSX workbook without a password"
_RELATIONS, _STRICT = "_rels/.rels", b"purl.oclc.org/ooxml/officeDocument"
_ONE_SHEET = Remark(
    "Read only one sheet of {files}",
    f"{option('sheet')} picks another.",
    "To read another, move it to the front.",
)
_RESAVE = "Open and save the workbook in a spreadsheet program."
_UNSAVED = Remark("A formula in {files} has no saved value, so it is empty", _RESAVE, _RESAVE, True)
_SUMMED = Remark("Left out each row of {files} whose formula totals its column")
_FILLED = Remark("Gave the value of a merged cell in {files} to each row that it spans")

_MERGED = re.compile(r'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')
# A stored number that, like 1.125, could pass for one with a point between thousands.
_FRACTION = re.compile(r"[<:]v>-?\d{1,3}\.\d")
_SUM = re.compile(r"(?:SUM|AVERAGE|SUBTOTAL)\((?:\d+,)?([A-Z]+)\d+:\1\d")
_FORMULA = re.compile(
    r'<c r="([A-Z]+)(\d+)"([^<>]*)><f\b[^<>]*(?:/>|>([^<]*)</f>)(<v>[^<])?', re.ASCII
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
        frames = _frames(sheet, source, options)
        if first := next(frames, None):
            if chosen is None and len(visible) > 1:
                others = listed([each.title for each in visible if each is not sheet])
                source.remarks.add(_ONE_SHEET, source.name, f"{sheet.title!r} and not {others}")
            yield first
            yield from frames
            return


def _frames(sheet: Any, source: Source, options: TableOptions) -> Iterator[Table]:
    layout = _Layout(sheet)
    rows = _rows(sheet, layout, source, options)
    for frame in grid_frames(rows, source, "row", options.get("header_row")):
        # Where no cell is a fraction, each point was typed as text, and reads as it does in TSV.
        yield frame if layout.has_fractions else replace(frame, separator="\t")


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


class _Layout:
    """What openpyxl does not tell of a sheet whose values it streams. Places count from 0."""

    def __init__(self, sheet: Any) -> None:
        from openpyxl.utils import column_index_from_string

        # By its first row, the place and last row of each cell that is merged downwards.
        self.merged: dict[int, list[tuple[int, int]]] = defaultdict(list)
        # The rows with a formula that sums up its own column, and each row's first unsaved one.
        self.summing: set[int] = set()
        self.unsaved: dict[int, str] = {}
        self.has_fractions = False
        with sheet._get_source() as xml:
            rest = ""
            while block := xml.read(1 << 20):
                text = rest + block.decode("latin-1")
                # Blocks end before a cell or a merge, so that no match is divided.
                end = max(text.rfind("<c "), text.rfind("<mergeCell "), len(text) - (1 << 16), 0)
                text, rest = (text, "") if not xml.peek(1) else (text[:end], text[end:])
                self.has_fractions = self.has_fractions or bool(_FRACTION.search(text))
                for column, first, last in _MERGED.findall(text):
                    if first != last:
                        place = column_index_from_string(column) - 1
                        self.merged[int(first)].append((place, int(last)))
                for column, row, attributes, formula, value in _FORMULA.findall(text):
                    summed = _SUM.match(formula.replace("$", ""))
                    if summed and summed[1] == column:
                        self.summing.add(int(row))
                    if not value and 't="str"' not in attributes:
                        self.unsaved.setdefault(int(row), column + row)


def _rows(sheet: Any, layout: _Layout, source: Source, options: TableOptions) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    say = remark_once(source)
    text_column = cast(LoadOptions, options).get("text_column") or "text"
    # By place, the value of a merged cell and its last row.
    spanning: dict[int, tuple[str, int]] = {}
    text_place, is_first = None, True
    for number, found in enumerate(sheet.iter_rows(), 1):
        cells = [_text(cell) for cell in found]
        if number in layout.summing and (label := label_of(cells)):
            say(_SUMMED, f"{label!r} on row {number:,}")
            continue
        if number in layout.unsaved:
            say(_UNSAVED, layout.unsaved[number])
        if layout.merged and filled(cells):
            spanning = {place: each for place, each in spanning.items() if each[1] >= number}
            # A text is not repeated, since it would count twice, and neither is a header.
            if any(map(str.isalpha, "".join(cells))):
                for place in spanning.keys() - {text_place}:
                    cells += [""] * (place + 1 - len(cells))
                    cells[place] = spanning[place][0]
                    say(_FILLED, f"row {number:,}")
            if text_place is None and (header := find_column(text_column, cells)):
                text_place = cells.index(header)
            elif not is_first:
                starting = layout.merged.get(number, [])
                spanning |= {at: (cells[at], last) for at, last in starting if at < len(cells)}
            is_first = False
        yield number, tuple(cells), "\t".join(cells), None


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
