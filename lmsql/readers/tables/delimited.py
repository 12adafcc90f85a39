"""CSV and TSV. The standard library parses them, since it alone tells each row's line."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property, partial
from itertools import chain

from lmsql.core.choices import Quoting
from lmsql.core.errors import LmsqlError, option
from lmsql.core.options import TableOptions
from lmsql.readers.records.blocks import Style
from lmsql.readers.sources.decoding import INNER_CR, MAX_LINE_CHARACTERS, split_lines
from lmsql.readers.sources.finding import Source
from lmsql.readers.sources.remarks import Remark
from lmsql.readers.tables.grids import OPENING_ROWS, Row, filled, grid_frames, header_index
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


class Doubt(Enum):
    """How much a row looks like several."""

    NONE = auto()
    FAINT = auto()  # Not worth a remark in a file that quotes other cells.
    SOME = auto()
    STRONG = auto()


def doubt_about(cells: Sequence[str], separator: str, padded: bool, width: int) -> Doubt:
    """For a row that spans lines. `width` is that of the row before it."""
    spanning = "".join(cell for cell in cells if _spans(cell))
    # Only a program that quotes cells doubles the marks inside them.
    if '"' in spanning:
        return Doubt.NONE
    written = separator.join(cell if _spans(cell) else "x" for cell in cells)
    # The quotation marks are put back, since one may be all that its line has.
    widths = (line[0].count(separator) + 1 for line in _LINE.finditer(f'"{written}"'))
    first = next(widths)
    in_text = not padded and separator in _IN_TEXT and _IN_TEXT[separator].search(spanning)
    if first not in (width, len(cells)) or any(each != first for each in widths):
        # They could still be rows, some of which leave out their last cells.
        if separator == "\t":
            return Doubt.SOME if _TAB_AFTER_TEXT.search(spanning) else Doubt.NONE
        return Doubt.FAINT if separator in spanning and not in_text else Doubt.NONE
    if first == 1:
        return Doubt.SOME if _BLANK_LINE.search(spanning) else Doubt.STRONG
    return Doubt.FAINT if in_text else Doubt.STRONG


def _spans(cell: str) -> bool:
    return "\n" in cell or "\r" in cell


@dataclass
class BadQuotesError(Exception):
    line: int
    fault: str
    may_close_later: bool = False

    @classmethod
    def of(cls, line: int, error: csv.Error) -> "BadQuotesError":
        """The csv module has one class of error, so its wording tells them apart."""
        if "expected after" in str(error):
            return cls(line, "closes in the middle of a cell")
        too_long = f", or opens a cell longer than {MAX_LINE_CHARACTERS:,} characters"
        return cls(line, "is never closed" + too_long * ("field limit" in str(error)), True)


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quoted: bool = True
    padded: bool = False

    def rows(
        self,
        lines: Iterable[str],
        skipped: int = 0,
        on_quoted: Callable[[Row, Doubt], None] = lambda *_: None,
        on_inner_cr: Callable[[int], None] = lambda _: None,
    ) -> Iterator[Row]:
        """`on_quoted` is shown each row that quotation marks may have made of several."""
        last = ""

        def watched() -> Iterator[str]:
            nonlocal last
            for last in lines:  # noqa: UP028
                yield last

        reader = csv.reader(
            watched(),
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.padded,
            strict=True,
        )
        line, width, has_lf, has_tabs = skipped + 1, 0, False, self.separator == "\t"
        # The start of a row, if a lone CR is inside it rather than at its end.
        held: Row | None = None
        try:
            for cells in reader:
                row, line = (line, cells), skipped + reader.line_num + 1
                if line > row[0] + 1:
                    on_quoted(row, doubt_about(cells, self.separator, self.padded, width))
                elif has_tabs and 0 < len(cells) < width == last.count("\t") + 1:
                    on_quoted(row, Doubt.STRONG)
                if held and cells and len(held[1]) + len(cells) - 1 <= width:
                    on_inner_cr(held[0])
                    row = held[0], [*held[1][:-1], f"{held[1][-1]}\r{cells[0]}", *cells[1:]]
                elif held:
                    yield held
                if last[-1] == "\r" and has_lf and cells:
                    held = row
                else:
                    held, width, has_lf = None, len(row[1]) or width, has_lf or last[-1] == "\n"
                    yield row
        except csv.Error as error:
            raise BadQuotesError.of(line, error) from error
        if held:
            yield held


@dataclass(frozen=True)
class Delimited:
    """A file whose dialect is settled. `rows` parses lines that follow a number of others."""

    lines: Iterator[str]
    skipped: int
    style: Style
    rows: Callable[[Iterable[str], int], Iterator[Row]]


def delimited_frames(
    blocks: Iterable[str], source: Source, options: TableOptions
) -> Iterator[Table]:
    file = delimited(blocks, source, options)
    rows = file.rows(file.lines, file.skipped)
    try:
        for frame in grid_frames(rows, source, "line", options.get("header_row"), file.style):
            yield replace(frame, separator=file.style.separator)
    except BadQuotesError as error:
        remedy = (
            f" If no cell is quoted, give {option('quoting', 'none')}." * source.remarks.has_options
        )
        raise LmsqlError(
            f"Cannot read {source.name}: a quotation mark in the row on line {error.line:,} "
            f"{error.fault}. {_REQUOTE}{remedy}"
        ) from error


def delimited(blocks: Iterable[str], source: Source, options: TableOptions) -> Delimited:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    name, header_row = source.name, options.get("header_row")
    lines = split_lines(blocks, name)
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
    quoting, is_whole = options.get("quoting"), size <= _SAMPLE_CHARACTERS
    dialects = [_Dialect(each, quoted=quoting != Quoting.NONE) for each in separators]
    stray = None
    for index, dialect in enumerate(dialects):
        # Many programs write tabs between cells and never quote one.
        if not quoting and dialect.separator == "\t":
            stray = _stray_quote(dialect, sample, is_whole)
            dialects[index] = replace(dialect, quoted=stray is None)
    dialect = _best(dialects, sample, header_row and max(header_row - skipped, 1))
    if stray and not dialect.quoted:
        source.remarks.add(_UNQUOTED, name, f"line {stray + skipped:,}")
    judge = _Judge(dialect, sample, source)
    on_quoted = (lambda *_: None) if quoting else judge.quoted
    rows = partial(dialect.rows, on_quoted=on_quoted, on_inner_cr=judge.inner_cr)
    line_end = "\r\n" if sample and sample[0].endswith("\r\n") else "\n"
    style = Style(dialect.separator, dialect.quoted, line_end)
    return Delimited(chain(sample, lines), skipped, style, rows)


class _Judge:
    """Refuses a file's doubtful rows, or remarks on the first of each kind."""

    def __init__(self, dialect: _Dialect, sample: list[str], source: Source | None = None) -> None:
        self._dialect, self._sample, self._source = dialect, sample, source
        self._said: set[Remark] = set()

    def quoted(self, row: Row, doubt: Doubt) -> None:
        if doubt is Doubt.NONE:
            return
        # Spreadsheets write a CSV of one column just so, but seldom a TSV.
        is_usual = len(row[1]) == 1 and self._dialect.separator not in "\t" + row[1][0]
        if doubt is Doubt.STRONG and not is_usual and not self._quotes_cells:
            has_options = self._source and self._source.remarks.has_options
            remedy = f" (if it is one cell, give {option('quoting', 'csv')})" if has_options else ""
            raise BadQuotesError(row[0], f"encloses what looks like several rows or cells{remedy}")
        if doubt is not Doubt.FAINT or not self._quotes_cells:
            self._remark(replace(_SPANNING, warns=not self._quotes_cells), row[0])

    def inner_cr(self, line: int) -> None:
        self._remark(INNER_CR, line)

    def _remark(self, remark: Remark, line: int) -> None:
        if self._source and remark not in self._said:
            self._said.add(remark)
            self._source.remarks.add(remark, self._source.name, f"line {line:,}")

    @cached_property
    def _quotes_cells(self) -> bool:
        """Whether the sample shows that the file's writer quotes cells."""
        doubts: dict[int, Doubt] = {}
        needs_quotes = re.compile(f"[\r\n{re.escape(self._dialect.separator)}]").search
        with suppress(BadQuotesError):
            rows = self._dialect.rows(
                self._sample, 0, lambda row, doubt: doubts.update({row[0]: doubt})
            )
            for line, cells in rows:
                if doubts.get(line, Doubt.NONE) is Doubt.NONE and any(map(needs_quotes, cells)):
                    return True
        return bool(_QUOTED_CELL.match(self._sample[0]))


def _stray_quote(dialect: _Dialect, sample: list[str], is_whole: bool) -> int | None:
    """The line of the first quotation mark that does not seem to open a cell."""
    try:
        list(dialect.rows(sample, 0, _Judge(dialect, sample).quoted))
    except BadQuotesError as error:
        return None if error.may_close_later and not is_whole else error.line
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
    rows = []
    with suppress(BadQuotesError):
        for line, cells in dialect.rows(sample):
            if filled(cells) and line >= (header_row or 0):
                rows.append(cells)
            if len(rows) == OPENING_ROWS:
                break
    if not rows:
        return False, -OPENING_ROWS, 0, 0
    index = header_index(rows) if header_row is None else 0
    width = len(rows[index])
    share = sum(len(row) == width for row in rows[index:]) / len(rows)
    # With no header, a first row that has a semicolon is as likely to be a sentence.
    if width == 1 or (header_row == 0 and share < 1):
        return False, 0, 0, 0
    return True, any(cell.strip().lower() == "text" for cell in rows[index]), share, width
