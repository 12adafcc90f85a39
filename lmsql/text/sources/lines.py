"""Blocks of text to lines, for the formats that have a record a line."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain

from lmsql.core.errors import LmsqlError
from lmsql.text.sources.remarks import AT_ONCE, Remark, Remarks

MAX_LINE_CHARACTERS = 100_000_000

INNER_CR = Remark("Read a lone carriage return in {files} as part of its line, not as its end")
_CR_ENDS = Remark("Read carriage returns as the line ends of {files}, which has no line feed")


def split_lines(blocks: Iterable[str], name: str) -> Iterator[str]:
    """Lines with their ends, which are LF, CR LF or CR and none of Unicode's others."""
    return chain.from_iterable(_lines_by_block(blocks, name))


def segment_lines(blocks: Iterable[str], name: str, remarks: Remarks = AT_ONCE) -> list[str]:
    """Lines as sacreBLEU and `wc -l` count them: a lone CR ends none, unless there is no LF."""
    parts = list(split_lines(blocks, name))
    if not any(part.endswith("\n") for part in parts):
        if len(parts) > 1:
            remarks.add(_CR_ENDS, name)
        return parts
    if not any(part.endswith("\r") for part in parts):
        return parts
    lines = io.StringIO("".join(parts), newline="\n").readlines()
    if inner := next((at for at, line in enumerate(lines, 1) if "\r" in line.strip()), None):
        remarks.add(INNER_CR, name, f"line {inner:,}")
    return lines


def _lines_by_block(blocks: Iterable[str], name: str) -> Iterator[list[str]]:
    held: list[str] = []
    count = size = 0
    for block in filter(None, blocks):
        lines = io.StringIO(block, newline="").readlines()
        if held and held[-1].endswith("\r") and lines[0] != "\n":
            lines.insert(0, "")
        # A last CR may be half of a line end.
        unfinished = "" if lines[-1].endswith("\n") else lines.pop()
        if (size := size + len(lines[0] if lines else unfinished)) > MAX_LINE_CHARACTERS:
            raise LmsqlError(
                f"Cannot read {name}: line {count + 1:,} is longer than "
                f"{MAX_LINE_CHARACTERS:,} characters. Divide it into several records."
            )
        if lines:
            lines[0] = "".join([*held, lines[0]])
            held, size, count = [], len(unfinished), count + len(lines)
            yield lines
        if unfinished:
            held.append(unfinished)
    if held:
        yield ["".join(held)]
