"""A scored sentence as it was written, in pieces that a terminal or a page shades by surprise."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypedDict

from lmsql.tokenize.spaces import SPACE_FORM

# The least probability that takes each shade, from the lightest.
_LEAST = (1e-1, 1e-2, 1e-3, 1e-4, 0.0)
SHADE_NAMES = [f"≥ {least:g}" if least else "less" for least in _LEAST]


class Factor(TypedDict):
    form: str | None
    probability: float
    is_oov: bool


class Piece(NamedTuple):
    """What the model did not predict has no factor."""

    text: str
    factor: Factor | None = None


def shade_of(probability: float) -> int:
    return next(shade for shade, least in enumerate(_LEAST) if probability >= least)


def pieces(text: str, factors: Sequence[Factor]) -> Iterator[Piece]:
    """The sentence on one line, and then its end if that was predicted."""
    line = " ".join(unicodedata.normalize("NFC", text).split())
    done = 0
    for factor in factors:
        form = factor["form"]
        if form is None:
            yield from (Piece(line[done:] + " "), Piece("<EOS>", factor))
            return
        if form == SPACE_FORM and not line.startswith(SPACE_FORM, done):
            form = " "
        if (start := line.find(form, done)) >= 0:
            yield from (Piece(line[done:start]), Piece(form, factor))
            done = start + len(form)
    yield Piece(line[done:])
