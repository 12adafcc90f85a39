"""Scored sentences on a terminal, each token shaded by how much it surprised the model."""

from collections.abc import Iterator, Sequence
from io import StringIO

import polars as pl
from rich.console import Console
from rich.text import Text

from lmsql.core.escaping import printable
from lmsql.report.surprise import SHADE_NAMES, Factor, pieces, shade_of
from lmsql.report.terminal.screen import Screen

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
