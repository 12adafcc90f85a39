"""A concordance for a terminal: one line a row, with the matches one above another."""

from collections.abc import Iterator

import polars as pl
from rich.cells import cell_len, set_cell_size

from lmsql.core.escaping import one_line
from lmsql.report.terminal.screen import Screen

_CUT = "…"


def aligned_lines(frame: pl.DataFrame, screen: Screen) -> Iterator[str]:
    """Each line opens with its sentence's number."""
    rows = [
        (str(sentence), *(one_line(part.replace("\t", " ")) for part in parts))
        for sentence, *parts in frame.select("sentence", "before", "match", "after").iter_rows()
    ]
    if not rows:
        return
    numbers, befores, matches, _ = (max(map(cell_len, each)) for each in zip(*rows, strict=True))
    room = max(screen.width - numbers - 2, 2)
    left = min(befores, (room - min(matches, room // 2)) // 2)
    for number, before, match, after in rows:
        before = _start(before[::-1], left)[::-1]
        match = _start(match, room - left)
        after = _start(after, room - left - cell_len(match))
        padding = " " * (left - cell_len(before))
        yield f"{screen.dim(number.rjust(numbers))}  {padding}{before}{screen.bold(match)}{after}\n"


def _start(text: str, width: int) -> str:
    """As much of the text's beginning as fits."""
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + _CUT if width > 0 else ""
