"""A result in each format: which writer takes it, and how its sections are set out."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from typing import BinaryIO

import polars as pl

from lmsql.core.errors import UsageError, option
from lmsql.core.escaping import one_line, printable
from lmsql.core.notices import counted, notice
from lmsql.core.parameters import Result
from lmsql.output.files import text_formats
from lmsql.output.files.text_formats import escape, markdown_lines
from lmsql.output.formats import BinaryFormat, Format
from lmsql.output.terminal.screen import Screen
from lmsql.output.terminal.table import table_lines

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
            return _joined(_titled(result, lambda name: f"## {escape(name)}", markdown_lines))
        case _:
            chunks = _records(result, format)
            return map(_escaped, chunks) if screen else chunks


def _records(result: Result, format: Format) -> Iterator[str]:
    if format is Format.JSONL:
        return text_formats.json_lines(_one_table(result))
    if format is not Format.JSON:
        return text_formats.delimited(_one_table(result), "\t" if format is Format.TSV else ",")
    if isinstance(result, pl.DataFrame):
        return chain(text_formats.json_array(result), ["\n"])
    return chain(text_formats.json_object(result), ["\n"])


def _escaped(chunk: str) -> str:
    """Escape control characters, which a terminal would act on. Tabs stay, for TSV."""
    return "\t".join(map(printable, chunk.split("\t")))


def write(result: Result, format: Format | BinaryFormat, file: BinaryIO) -> None:
    match format:
        case BinaryFormat.XLSX:
            from lmsql.output.files.spreadsheet import write_workbook

            write_workbook({"result": result} if isinstance(result, pl.DataFrame) else result, file)
        case BinaryFormat.PARQUET:
            try:
                _one_table(result).write_parquet(file)
            except pl.exceptions.ComputeError as error:
                # This is how Polars reports a full disk.
                raise OSError(str(error)) from error
        case Format.CSV | Format.TSV:
            _write_for_spreadsheet(_one_table(result), format, file)
        case _:
            file.writelines(chunk.encode() for chunk in as_text(result, format))


def _write_for_spreadsheet(table: pl.DataFrame, format: Format, file: BinaryIO) -> None:
    table, guarded = text_formats.without_formulas(table)
    is_ascii = True
    for chunk in as_text(table, format):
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
