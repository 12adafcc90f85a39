"""A concordance for a terminal: one line a row, with the matches one above another."""

from collections.abc import Iterator, Sequence
from io import StringIO

import polars as pl
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from lmsql.core.escaping import one_line, printable
from lmsql.output.citations import shortened
from lmsql.output.surprise import SHADE_NAMES, Factor, pieces, shade_of
from lmsql.output.terminal.screen import Screen
from lmsql.readers.tables.table import as_text

_CUT = "…"

# The shades darken as they redden, so that they can be told apart without hue, and set their own
# foreground, so that they suit any background.
_STYLES = (
    "",
    "color(16) on color(230)",
    "color(16) on color(222)",
    "color(16) on color(209)",
    "color(231) on color(124)",
)
_UNKNOWN = "underline"


def aligned_lines(frame: pl.DataFrame, screen: Screen) -> Iterator[str]:
    """Each line opens with its sentence's number, its citation, and any columns that were added."""
    added = [
        name for name in frame.columns[frame.columns.index("after") + 1 :] if name != "citation"
    ]
    most = screen.width // (3 * len(added) + 3)
    cited = [
        [_start(one_line(each or ""), most) for each in as_text(frame[name])] for name in added
    ]
    if frame["citation"].count():
        most = max(most, screen.width // 4)
        own = (shortened(one_line(each or ""), most) for each in frame["citation"])
        cited.insert(0, [_start(each, most) for each in own])
    widths = [max(map(cell_len, cells), default=0) for cells in cited]
    padded = [
        [set_cell_size(each, w) for each in cells] for cells, w in zip(cited, widths, strict=True)
    ]
    digits = len(str(frame["sentence"].max()))
    places = [
        "  ".join(row)
        for row in zip((f"{n:{digits}}" for n in frame["sentence"]), *padded, strict=True)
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
    return set_cell_size(text, width - 1) + _CUT if width > 0 else ""


def shaded(sentences: pl.DataFrame, screen: Screen) -> str:
    """A legend, and each sentence that has `factors`."""
    listed = sentences.filter(pl.col("factors").is_not_null())
    if listed.is_empty():
        return ""
    page = StringIO()
    console = Console(
        file=page, width=screen.width, force_terminal=True, color_system="256", no_color=False
    )
    console.print(Text("\n") + _legend())
    for text, factors in listed.select("text", "factors").iter_rows():
        console.print(Text.assemble(*_styled(text, factors)))
    if listed.height < sentences.height:
        console.print(Text(f"Only the first {listed.height} sentences are shaded.", "dim"))
    return page.getvalue()


def _legend() -> Text:
    bands = [(f" {name} ", style) for name, style in zip(SHADE_NAMES, _STYLES, strict=True)]
    return Text.assemble(("Probability:", "dim"), *bands, " ", ("unknown word", _UNKNOWN), "\n")


def _styled(text: str, factors: Sequence[Factor]) -> Iterator[tuple[str, str]]:
    for piece in pieces(text, factors):
        factor = piece.factor
        style = _STYLES[shade_of(factor["probability"])] if factor else ""
        yield printable(piece.text), f"{style} {_UNKNOWN}" if factor and factor["is_oov"] else style
