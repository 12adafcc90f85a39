"""CSV and TSV: guessing the dialect, parsing rows, and noticing rows that stray quotes merged.

The standard library parses them, since it alone tells each row's line. The dialect is guessed here
because the sniffers of DuckDB and CleverCSV can divide a column of sentences at punctuation.
"""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from itertools import chain, islice, takewhile

from lmsql.core.choices import Quoting
from lmsql.core.errors import LmsqlError, option
from lmsql.core.options import TableOptions
from lmsql.readers.sources.decoding import INNER_CR, MAX_LINE_CHARACTERS, split_lines
from lmsql.readers.sources.finding import Source
from lmsql.readers.sources.remarks import Remark, Remarks
from lmsql.readers.tables.grids import OPENING_ROWS, filled, grid_frames, header_index, remark_once
from lmsql.readers.tables.records import Row, Style, sound_rows
from lmsql.readers.tables.table import Table

_LINE = re.compile(r"[^\r\n]+")
_BLANK_LINE = re.compile(r"\n\r?\n")
_TAB_AFTER_TEXT = re.compile(r"\S *\t")
# Separators that are likelier to belong to the text: punctuation, thousands and indents.
_IN_TEXT = {
    ",": re.compile(r", |\d,\d{3}\b"),
    ";": re.compile(r"; "),
    "\t": re.compile(r"[\r\n]\t"),
}

_SAMPLE_CHARACTERS = 1_000_000
# Excel's way to name the separator.
_DECLARATION = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*+\s*', re.IGNORECASE)
_QUOTED_CELL = re.compile(r'"[^"\r\n]*"')
_A_QUOTE, _UNCLOSED = "has a quotation mark that ", "is never closed"
_REQUOTE = 'Put double quotes around the whole cell, and write each one inside it as "".'

_UNQUOTED = Remark(
    "Read each line of {files} as a row, and its quotation marks as text, since one looks stray",
    f"If they enclose cells, give {option('quoting', 'csv')}.",
)
_SPANNING = Remark(
    "Read lines between quotation marks in {files} as one cell, though they could be rows",
    f"If they are rows, give {option('quoting', 'none')}; if not, {option('quoting', 'csv')}.",
    f"If they are rows, a mark is stray. {_REQUOTE}",
)


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quoted: bool = True
    padded: bool = False


class _Doubt(Enum):
    """How much a row looks like several."""

    NONE = auto()
    FAINT = auto()  # Not worth a remark in a file that quotes other cells.
    SOME = auto()
    STRONG = auto()


class _MergedRowsError(csv.Error):
    """Its message says what the quotation mark does."""


def delimited_frames(
    blocks: Iterable[str], source: Source, options: TableOptions
) -> Iterator[Table]:
    def checked(row: Row) -> Row:
        if fault := row[3]:
            remedy = f" If no cell is quoted, give {option('quoting', 'none')}."
            raise LmsqlError(
                f"Cannot read {source.name}: a quotation mark in the row on line {row[0]:,} "
                f"{fault.removeprefix(_A_QUOTE)}. {_REQUOTE}{remedy * source.remarks.has_options}"
            )
        return row

    style, rows = delimited_rows(blocks, source, options)
    rows = map(checked, sound_rows(rows, source))
    for frame in grid_frames(rows, source, "line", options.get("header_row"), style):
        yield replace(frame, separator=style.separator)


def delimited_rows(
    blocks: Iterable[str], source: Source, options: TableOptions
) -> tuple[Style, Iterator[Row]]:
    """The dialect is guessed from a sample of the first lines."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    lines = split_lines(blocks, source.name)
    sample, size = [], 0
    for line in lines:
        sample.append(line)
        if (size := size + len(line)) > _SAMPLE_CHARACTERS and len(sample) > 2:
            break
    declared = _DECLARATION.fullmatch(sample[0]) if sample else None
    skipped = int(bool(declared))
    sample = sample[skipped:]
    usual = "\t" if source.suffix == ".tsv" else ","
    separators = declared[1] if declared else dict.fromkeys(usual + "\t;,|")
    quoting, header_row = options.get("quoting"), options.get("header_row")
    # Many programs write tabs between cells and never quote one.
    may_be_unquoted = not quoting and "\t" in separators
    stray = may_be_unquoted and _stray_quote(sample, is_whole=size <= _SAMPLE_CHARACTERS)
    dialects = [
        _Dialect(each, quoted=quoting != Quoting.NONE and not (stray and each == "\t"))
        for each in separators
    ]
    dialect = _best(dialects, sample, header_row and max(header_row - skipped, 1))
    if stray and not dialect.quoted:
        source.remarks.add(_UNQUOTED, source.name, f"line {stray + skipped:,}")
    check = _QuoteCheck(dialect, sample, source)
    on_doubt = None if quoting else check
    rows = _parse(chain(sample, lines), dialect, on_doubt, check.remark, skipped + 1)
    line_end = "\r\n" if sample and sample[0].endswith("\r\n") else "\n"
    return Style(dialect.separator, dialect.quoted, line_end), rows


def _parse(
    lines: Iterable[str],
    dialect: _Dialect,
    on_doubt: Callable[[Row, _Doubt], None] | None = None,
    remark: Callable[[Remark, str], None] = lambda *_: None,
    line: int = 1,
) -> Iterator[Row]:
    """A line with a stray quotation mark is a broken row, and parsing resumes at the next line.

    `on_doubt` is shown each row that quotation marks may have made of several.
    """
    unread, has_tabs = iter(lines), dialect.separator == "\t"
    # The lines of the row that is being parsed, and those that must be parsed again.
    read: list[str] = []
    again: deque[str] = deque()

    def recorded() -> Iterator[str]:
        while again:
            read.append(again.popleft())
            yield read[-1]
        for text in unread:
            read.append(text)
            yield text

    while True:
        reader = csv.reader(
            recorded(),
            delimiter=dialect.separator,
            quoting=csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE,
            skipinitialspace=dialect.padded,
            strict=True,
        )
        width, has_lf = 0, False
        # The start of a row, if a lone CR is inside it rather than at its end.
        held: Row | None = None
        try:
            for cells in reader:
                text = "".join(read)
                # The garbage collector soon stops visiting a tuple of strings, but never a list.
                row: Row = line, tuple(cells), text, None
                if on_doubt and len(read) > 1:
                    on_doubt(row, _doubt_about(cells, dialect, width))
                elif on_doubt and has_tabs and 0 < len(cells) < width == text.count("\t") + 1:
                    on_doubt(row, _Doubt.STRONG)
                line += len(read)
                read.clear()
                if held and cells and len(held[1]) + len(cells) - 1 <= width:
                    remark(INNER_CR, f"line {held[0]:,}")
                    joined = *held[1][:-1], f"{held[1][-1]}\r{cells[0]}", *cells[1:]
                    row = held[0], joined, held[2] + text, None
                elif held:
                    yield held
                if text[-1] == "\r" and has_lf and cells:
                    held = row
                else:
                    held, width, has_lf = None, len(row[1]) or width, has_lf or text[-1] == "\n"
                    yield row
        except csv.Error as error:
            text = (held[2] if held else "") + read[0]
            yield line, (text,), text, _A_QUOTE + _fault_of(error)
            again.extendleft(reversed(read[1:]))
            read.clear()
            line += 1
        else:
            if held:
                yield held
            return


def _fault_of(error: csv.Error) -> str:
    """The csv module has one class of error, so its wording tells them apart."""
    if isinstance(error, _MergedRowsError):
        return str(error)
    if "expected after" in str(error):
        return "closes in the middle of a cell"
    too_long = f", or opens a cell longer than {MAX_LINE_CHARACTERS:,} characters"
    return _UNCLOSED + too_long * ("field limit" in str(error))


def _until_broken(rows: Iterator[Row]) -> Iterator[Row]:
    return takewhile(lambda row: not row[3], rows)


def _doubt_about(cells: Sequence[str], dialect: _Dialect, width: int) -> _Doubt:
    """For a row that spans lines. `width` is that of the row before it."""
    separator, padded = dialect.separator, dialect.padded
    spanning = "".join(cell for cell in cells if _spans(cell))
    # Only a program that quotes cells doubles the marks inside them.
    if '"' in spanning:
        return _Doubt.NONE
    written = separator.join(cell if _spans(cell) else "x" for cell in cells)
    # The quotation marks are put back, since one may be all that its line has.
    widths = (line[0].count(separator) + 1 for line in _LINE.finditer(f'"{written}"'))
    first = next(widths)
    in_text = not padded and separator in _IN_TEXT and _IN_TEXT[separator].search(spanning)
    if first not in (width, len(cells)) or any(each != first for each in widths):
        # They could still be rows, some of which leave out their last cells.
        if separator == "\t":
            return _Doubt.SOME if _TAB_AFTER_TEXT.search(spanning) else _Doubt.NONE
        return _Doubt.FAINT if separator in spanning and not in_text else _Doubt.NONE
    if first == 1:
        return _Doubt.SOME if _BLANK_LINE.search(spanning) else _Doubt.STRONG
    return _Doubt.FAINT if in_text else _Doubt.STRONG


def _spans(cell: str) -> bool:
    return "\n" in cell or "\r" in cell


class _QuoteCheck:
    """Refuses a row that looks like several, or remarks on the first one that might be."""

    def __init__(self, dialect: _Dialect, sample: list[str], source: Source) -> None:
        self._dialect, self._sample, self._has_options = dialect, sample, source.remarks.has_options
        self.remark = remark_once(source)

    def __call__(self, row: Row, doubt: _Doubt) -> None:
        if doubt is _Doubt.NONE:
            return
        # Spreadsheets write a CSV of one column just so, but seldom a TSV.
        is_usual = len(row[1]) == 1 and self._dialect.separator not in "\t" + row[1][0]
        if doubt is _Doubt.STRONG and not is_usual and not self._quotes_cells:
            remedy = f" (if it is one cell, give {option('quoting', 'csv')})" * self._has_options
            raise _MergedRowsError(f"encloses what looks like several rows or cells{remedy}")
        if doubt is not _Doubt.FAINT or not self._quotes_cells:
            self.remark(replace(_SPANNING, warns=not self._quotes_cells), f"line {row[0]:,}")

    @cached_property
    def _quotes_cells(self) -> bool:
        """Whether the sample shows that the file's writer quotes cells."""
        doubts: dict[int, _Doubt] = {}
        needs_quotes = re.compile(f"[\r\n{re.escape(self._dialect.separator)}]").search
        rows = _parse(self._sample, self._dialect, lambda row, x: doubts.update({row[0]: x}))
        return bool(_QUOTED_CELL.match(self._sample[0])) or any(
            doubts.get(line, _Doubt.NONE) is _Doubt.NONE and any(map(needs_quotes, cells))
            for line, cells, _, _ in _until_broken(rows)
        )


def _stray_quote(sample: list[str], is_whole: bool) -> int | None:
    """The first line of a TSV with a quotation mark that does not seem to open a cell."""
    dialect = _Dialect("\t")
    check = _QuoteCheck(dialect, sample, Source("", "", remarks=Remarks()))
    for line, _, _, fault in _parse(sample, dialect, check):
        if fault:
            return None if _UNCLOSED in fault and not is_whole else line
    return None


def _best(dialects: list[_Dialect], sample: list[str], header_row: int | None) -> _Dialect:
    best = max(dialects, key=lambda dialect: _fit(dialect, sample, header_row))
    header = next((line for line in sample if best.separator in line), "")
    padded = header.count(best.separator) == header.count(f"{best.separator} ") > 0
    return replace(best, padded=padded)


def _fit(
    dialect: _Dialect, sample: list[str], header_row: int | None
) -> tuple[bool, int, float, int]:
    """Best is a header of several cells, near the top, with rows of as many cells under it."""
    parsed = _until_broken(_parse(sample, dialect))
    below = (cells for line, cells, _, _ in parsed if filled(cells) and line >= (header_row or 0))
    rows = list(islice(below, OPENING_ROWS))
    if not rows:
        return False, -OPENING_ROWS, 0, 0
    index = header_index(rows) if header_row is None else 0
    width = len(rows[index])
    share = sum(len(row) == width for row in rows[index:]) / len(rows)
    # With no header, a first row that has a semicolon is as likely to be a sentence.
    if width == 1 or (header_row == 0 and share < 1):
        return False, 0, 0, 0
    return True, any(cell.strip().lower() == "text" for cell in rows[index]), share, width
