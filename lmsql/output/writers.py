"""A result in each format: CSV, TSV and JSON a batch at a time, Markdown, a table, or a file."""

import html
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, islice
from typing import BinaryIO

import polars as pl

from lmsql.core.errors import UsageError, option
from lmsql.core.escaping import one_line, printable
from lmsql.core.notices import counted, notice
from lmsql.core.parameters import Result
from lmsql.output.cells import cells, is_simple, show_spaces, to_json, to_text, values
from lmsql.output.formats import BinaryFormat, Format, Screen
from lmsql.output.terminal.table import table_lines

# The rows of one table. The first batch is empty, and gives the columns.
Batches = Iterable[pl.DataFrame]

_BATCH_ROWS = 50_000
_FORMULA = r"^(\s*[=+\-@][\s\S])"

# An underscore inside a word is never emphasis, so `per_million` stays readable as it is.
_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|:(?=[\w+-]+:)")

_LINES_A_WRITE = 1000
# A byte order mark would tell Excel, but other programs take it for part of the first heading.
_FOR_EXCEL = "This CSV is UTF-8, whose accents Excel garbles. For Excel, end the name in .xlsx."


def as_text(result: Result, format: Format, screen: Screen | None = None) -> Iterator[str]:
    """The text, in chunks."""
    match format:
        case Format.TABLE:
            lines = _titled(result, partial(_title, screen), partial(table_lines, screen=screen))
            return _joined(lines)
        case Format.MARKDOWN:
            return _joined(_titled(result, lambda name: f"## {_markdown(name)}", _markdown_lines))
        case _:
            chunks = _records(result, format)
            return map(_for_a_terminal, chunks) if screen else chunks


def write(result: Result, format: Format | BinaryFormat, file: BinaryIO) -> None:
    match format:
        case BinaryFormat.XLSX:
            from lmsql.output.spreadsheet import write_workbook

            write_workbook({"result": result} if isinstance(result, pl.DataFrame) else result, file)
        case BinaryFormat.PARQUET:
            try:
                _one_table(result).write_parquet(file)
            except pl.exceptions.ComputeError as error:
                # This is how Polars reports a full disk.
                raise OSError(str(error)) from error
        case Format.CSV | Format.TSV:
            write_batches(_batches(_one_table(result)), format, file)
        case _:
            file.writelines(chunk.encode() for chunk in as_text(result, format))


def write_batches(batches: Batches, format: Format, file: BinaryIO) -> None:
    """As `write`, for CSV, TSV, JSON or JSON Lines that need not fit in memory."""
    if format in (Format.CSV, Format.TSV):
        _write_for_spreadsheet(batches, format, file)
    else:
        file.writelines(chunk.encode() for chunk in _batches_as_text(batches, format))


def _records(result: Result, format: Format) -> Iterator[str]:
    if format is Format.JSON and not isinstance(result, pl.DataFrame):
        return chain(_json_object(result), ["\n"])
    return _batches_as_text(_batches(_one_table(result)), format)


def _batches(frame: pl.DataFrame) -> Batches:
    return chain([frame.clear()], frame.iter_slices(_BATCH_ROWS)) if frame.width else []


def _batches_as_text(batches: Batches, format: Format) -> Iterator[str]:
    if format is Format.JSON:
        return chain(_json_array(batches), ["\n"])
    if format is Format.JSONL:
        return _json_lines(batches)
    return _delimited(batches, "\t" if format is Format.TSV else ",")


def _for_a_terminal(chunk: str) -> str:
    """Escape control characters, which a terminal would act on. Tabs stay, for TSV."""
    return "\t".join(map(printable, chunk.split("\t")))


def _write_for_spreadsheet(batches: Batches, format: Format, file: BinaryIO) -> None:
    guarded, is_ascii = 0, True

    def safe(batch: pl.DataFrame) -> pl.DataFrame:
        nonlocal guarded
        batch, changes = _without_formulas(batch)
        guarded += changes
        return batch

    for chunk in _batches_as_text(map(safe, batches), format):
        file.write(chunk.encode())
        is_ascii = is_ascii and chunk.isascii()
    if guarded:
        notice(
            f"Put an apostrophe before {counted(guarded, 'cell')} that a spreadsheet would run as "
            "a formula. For the exact text, write .xlsx, .parquet or standard output."
        )
    if format is Format.CSV and not is_ascii:
        notice(_FOR_EXCEL)


def _title(screen: Screen | None, name: str) -> str:
    title = f"== {one_line(name)} =="
    return screen.bold(title) if screen else title


def _titled(
    result: Result, title: Callable[[str], str], lines: Callable[[pl.DataFrame], Iterator[str]]
) -> Iterator[str]:
    if isinstance(result, pl.DataFrame):
        yield from lines(result)
        return
    for index, (name, frame) in enumerate(result.items()):
        if index:
            yield ""
        yield from (title(name), "")
        yield from lines(frame)


def _joined(lines: Iterator[str]) -> Iterator[str]:
    while batch := list(islice(lines, _LINES_A_WRITE)):
        yield "\n".join(batch) + "\n"


def _one_table(result: Result) -> pl.DataFrame:
    """Sections are stacked, under a first column that names each row's section."""
    if isinstance(result, pl.DataFrame):
        return result
    label = "section"
    while any(label in frame.columns for frame in result.values()):
        label += "_"
    labelled = [
        frame.clone().insert_column(0, pl.Series(label, [name] * frame.height, pl.String))
        for name, frame in result.items()
    ]
    remedy = f"For one alone, give {option('section')} with one of: {', '.join(result)}."
    try:
        stacked = pl.concat(labelled, how="diagonal_relaxed")
    except pl.exceptions.PolarsError as error:
        raise UsageError(f"These sections do not fit in one table. {remedy}") from error
    notice(f"This format holds one table, so the sections are stacked. {remedy}")
    return stacked


def _delimited(batches: Batches, separator: str) -> Iterator[str]:
    """Quoted as RFC 4180 says. Null is an empty field, and an empty text is `""`."""
    for number, batch in enumerate(batches):
        yield _flat(batch).write_csv(separator=separator, include_header=not number)


def _without_formulas(frame: pl.DataFrame) -> tuple[pl.DataFrame, int]:
    """CSV cannot say that a cell is text, so one that looks like a formula gets an apostrophe.

    Returns how many did. Headings count in a frame without rows.
    """
    columns: dict[str, pl.Series] = {}
    guarded = 0
    for column in frame:
        name, changes = re.subn(_FORMULA, r"'\1", column.name)
        while changes and (name in frame.columns or name in columns):
            name = f"'{name}"
        columns[name], changes = column, changes * frame.is_empty()
        if isinstance(column.dtype, pl.String | pl.Categorical | pl.Enum | pl.Binary):
            texts = column if is_simple(column.dtype) else _texts(column)
            if found := int(texts.str.contains(_FORMULA).sum()):
                columns[name] = texts.str.replace(_FORMULA, "'$1")
            changes += found
        guarded += changes
    return pl.DataFrame(columns), guarded


def _json_lines(batches: Batches) -> Iterator[str]:
    for batch in (each for each in batches if each.height):
        if all(map(is_simple, batch.dtypes)):
            yield batch.write_ndjson()
        else:
            names, rows = batch.columns, zip(*map(values, batch), strict=True)
            yield "".join(to_json(dict(zip(names, row, strict=True))) + "\n" for row in rows)


def _json_array(batches: Batches, indent: str = "") -> Iterator[str]:
    """An array with a row on each line, and no line end after it."""
    line_break = f"\n{indent}  "
    yield "["
    count = 0
    for count, lines in enumerate(_json_lines(batches), 1):
        rows = lines.removesuffix("\n").replace("\n", "," + line_break)
        yield ("," if count > 1 else "") + line_break + rows
    yield f"\n{indent}]" if count else "]"


def _json_object(sections: Mapping[str, pl.DataFrame]) -> Iterator[str]:
    yield "{"
    for index, (name, frame) in enumerate(sections.items()):
        yield f"{',' if index else ''}\n  {to_json(name)}: "
        yield from _json_array(_batches(frame), indent="  ")
    yield "\n}"


def _flat(frame: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame(
        {column.name: column if is_simple(column.dtype) else _texts(column) for column in frame}
    )


def _texts(column: pl.Series) -> pl.Series:
    texts = [None if each is None else to_text(each) for each in values(column)]
    return pl.Series(texts, dtype=pl.String)


def _markdown_lines(frame: pl.DataFrame) -> Iterator[str]:
    if not frame.width:
        return
    yield _markdown_row(map(_markdown, frame.columns))
    yield _markdown_row("---:" if dtype.is_numeric() else "---" for dtype in frame.dtypes)
    columns = [
        cells(column) if column.dtype.is_numeric() else map(_markdown, cells(column))
        for column in frame
    ]
    yield from map(_markdown_row, zip(*columns, strict=True))


def _markdown(text: str) -> str:
    if text.isalnum():
        return text
    visible = show_spaces(printable(text.replace("\r\n", "\n")))
    return html.escape(_MARKUP.sub(r"\\\g<0>", visible), quote=False).replace("\n", "<br>")


def _markdown_row(texts: Iterable[str]) -> str:
    return f"| {' | '.join(texts)} |"
