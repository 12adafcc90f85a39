"""A scored sentence, shaded by surprise: in pieces for a page, or for a terminal."""

import unicodedata
from collections.abc import Iterator, Sequence
from io import StringIO
from typing import TypedDict

import polars as pl
from rich.console import Console
from rich.text import Text

from lmsql.core.escaping import printable
from lmsql.output.formats import Screen
from lmsql.tokenize.spaces import SPACE_FORM

# The least probability that takes each shade, from the lightest.
_LEAST = (1e-1, 1e-2, 1e-3, 1e-4, 0.0)
SHADE_NAMES = [f"≥ {least:g}" if least else "less" for least in _LEAST]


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


class Factor(TypedDict):
    form: str | None
    probability: float
    is_oov: bool


def shade_of(probability: float) -> int:
    return next(shade for shade, least in enumerate(_LEAST) if probability >= least)


def pieces(text: str, factors: Sequence[Factor]) -> Iterator[tuple[str, Factor | None]]:
    """The sentence on one line, and its end. What was not predicted has no factor."""
    line = " ".join(unicodedata.normalize("NFC", text).split())
    done = 0
    for factor in factors:
        form = factor["form"]
        if form is None:
            yield from ((line[done:] + " ", None), ("<EOS>", factor))
            return
        if form == SPACE_FORM and not line.startswith(SPACE_FORM, done):
            form = " "
        if (start := line.find(form, done)) >= 0:
            yield from ((line[done:start], None), (form, factor))
            done = start + len(form)
    yield line[done:], None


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
    for piece, factor in pieces(text, factors):
        style = _STYLES[shade_of(factor["probability"])] if factor else ""
        yield printable(piece), f"{style} {_UNKNOWN}" if factor and factor["is_oov"] else style
