"""Blocks of text to lines, for the formats that have a record a line."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain

from lmsql.core.errors import LmsqlError

MAX_LINE_CHARACTERS = 100_000_000


def split_lines(blocks: Iterable[str], name: str) -> Iterator[str]:
    """Lines with their ends, which are LF, CR LF or CR and none of Unicode's others."""
    return chain.from_iterable(_lines_by_block(blocks, name))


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
