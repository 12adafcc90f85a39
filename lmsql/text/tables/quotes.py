"""Telling a quoted cell of several lines from rows that two stray quotation marks enclose.

Both are valid CSV. The sign of stray marks is that each line of the cell would be a whole row.
"""

import re
from collections.abc import Sequence
from enum import Enum, auto

_LINE = re.compile(r"[^\r\n]+")
_BLANK_LINE = re.compile(r"\n\r?\n")
_TAB_AFTER_TEXT = re.compile(r"\S *\t")
# Separators that are likelier to belong to the text: punctuation, thousands and indents.
_IN_TEXT = {
    ",": re.compile(r", |\d,\d{3}\b"),
    ";": re.compile(r"; "),
    "\t": re.compile(r"[\r\n]\t"),
}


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
