"""A concordance for a terminal: one line a row, with the matches one above another."""

from collections.abc import Iterator

import polars as pl
from rich.cells import cell_len, set_cell_size

from lmsql.core.escaping import one_line
from lmsql.output.cells import to_text, values
from lmsql.output.citations import shortened
from lmsql.output.formats import Screen

_ELLIPSIS = "…"


def aligned_lines(frame: pl.DataFrame, screen: Screen) -> Iterator[str]:
    """Each line opens with its sentence's number, its citation, and any columns that were added."""
    added = [
        name for name in frame.columns[frame.columns.index("after") + 1 :] if name != "citation"
    ]
    groups = ["label"] if frame.columns[0] == "label" else []
    added = [*groups, *added]
    most = screen.width // (3 * len(added) + 3)
    cited = [[_start(one_line(to_text(e)), most) for e in values(frame[name])] for name in added]
    if frame["citation"].count():
        most = max(most, screen.width // 4)
        own = (shortened(one_line(each or ""), most) for each in frame["citation"])
        cited.insert(len(groups), [_start(each, most) for each in own])
    columns = [[str(each) for each in frame["sentence"]], *cited]
    digits, *widths = (max(map(cell_len, cells), default=0) for cells in columns)
    places = [
        "  ".join([number.rjust(digits), *map(set_cell_size, cells, widths)])
        for number, *cells in zip(*columns, strict=True)
    ]
    rows = [
        (place, *(one_line(part.replace("\t", " ")) for part in parts))
        for place, parts in zip(
            places, frame.select("before", "match", "after").rows(), strict=True
        )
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
        yield f"{screen.dim(number)}  {padding}{before}{screen.bold(match)}{after}\n"


def _start(text: str, width: int) -> str:
    """As much of the text's beginning as fits."""
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + _ELLIPSIS if width > 0 else ""
