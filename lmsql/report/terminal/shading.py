"""Scored sentences on a terminal, each token shaded by how much it surprised the model."""

import unicodedata
from collections.abc import Iterator, Sequence
from io import StringIO
from typing import TypedDict

import polars as pl
from rich.console import Console
from rich.text import Text

from lmsql.core.escaping import printable
from lmsql.report.terminal.screen import Screen
from lmsql.text.tokenize.spaces import SPACE_FORM

# Each shade and the least probability that takes it. They darken as they redden, so that they can
# be told apart without hue, and set their own foreground, so that they suit any background.
_SHADES = (
    (1e-1, ""),
    (1e-2, "color(16) on color(230)"),
    (1e-3, "color(16) on color(222)"),
    (1e-4, "color(16) on color(209)"),
    (0.0, "color(231) on color(124)"),
)
_UNKNOWN = "underline"


class Factor(TypedDict):
    form: str | None
    probability: float
    is_oov: bool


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
        console.print(Text.assemble(*_pieces(text, factors)))
    if listed.height < sentences.height:
        console.print(Text(f"Only the first {listed.height} sentences are shaded.", "dim"))
    return page.getvalue()


def _legend() -> Text:
    bands = [(f" ≥ {least:g} " if least else " less ", style) for least, style in _SHADES]
    return Text.assemble(("Probability:", "dim"), *bands, " ", ("unknown word", _UNKNOWN), "\n")


def _pieces(text: str, factors: Sequence[Factor]) -> Iterator[tuple[str, str]]:
    """The sentence as written, on one line. What the model did not predict stays plain."""
    line = " ".join(unicodedata.normalize("NFC", text).split())
    done = 0
    for factor in factors:
        form = factor["form"]
        if form is None:
            yield from ((printable(line[done:]) + " ", ""), ("<EOS>", _style(factor)))
            return
        if form == SPACE_FORM and not line.startswith(SPACE_FORM, done):
            form = " "
        if (start := line.find(form, done)) >= 0:
            yield from ((printable(line[done:start]), ""), (printable(form), _style(factor)))
            done = start + len(form)
    yield printable(line[done:]), ""


def _style(factor: Factor) -> str:
    shade = next(style for least, style in _SHADES if factor["probability"] >= least)
    return f"{shade} {_UNKNOWN}" if factor["is_oov"] else shade
