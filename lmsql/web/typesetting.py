"""Stored sentences as paragraphs to read: verse keeps its lines, and wrapped prose flows."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, NamedTuple

Row = Mapping[str, Any]
Span = tuple[int, int]

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
# As Project Gutenberg marks italics.
_EMPHASIS = re.compile(r"(?<!\w)_(?=\S)[^_]+(?<=\S)_(?!\w)")
# In columns: few wrap prose narrower or wider than this, and few lines of verse reach the first.
_NARROWEST, _WIDEST = 58, 130
# Shares of the width that a page was wrapped at: a line that is full, and one that was cut short.
_FULL, _SHORT = 0.9, 0.6
_DEEPEST = 4


class Run(NamedTuple):
    """Text in one style. What is `hidden` is still selected with the words around it."""

    text: str
    is_marked: bool
    is_italic: bool
    is_hidden: bool


class Line(NamedTuple):
    indent: int
    # Each sentence's runs, and under None those of the space between two.
    pieces: list[tuple[int | None, list[Run]]]


@dataclass(frozen=True)
class Paragraph:
    """`sentences` has the span of `text` that each one takes."""

    text: str
    sentences: dict[int, Span]

    @classmethod
    def of(cls, rows: Sequence[Row]) -> "Paragraph":
        text, spans = "", {}
        for row in rows:
            text += row["gap"] if text else re.split(r"[\r\n]", row["gap"])[-1]
            spans[row["sentence"]] = len(text), len(text) + len(row["text"])
            text += row["text"]
        return cls(text, spans)

    def written_lines(self) -> list[Span]:
        return [line.span() for line in _LINE.finditer(self.text)]

    def reaches(self) -> list[int]:
        """For each line break, how wide the line would be with the next word on it."""
        lines = [self.text[start:end] for start, end in self.written_lines()]
        return [_width(f"{a} {b.split()[0][:20]}") for a, b in pairwise(lines)]

    def lines(self, width: int, marks: Sequence[Sequence[int]]) -> list[Line]:
        """As they are shown, on a page whose prose was wrapped at a `width`."""
        written = self.written_lines()
        if not written:
            return []
        kept = self._kept_breaks(width)
        starts = [
            written[0][0],
            *(b[0] for b, keeps in zip(written[1:], kept, strict=True) if keeps),
        ]
        ends = [*(a[1] for a, keeps in zip(written, kept, strict=False) if keeps), written[-1][1]]
        indents = [_width(re.split(r"[\r\n]", self.text[:start])[-1]) for start in starts]
        emphases = [each.span() for each in _EMPHASIS.finditer(self.text)]
        hidden = [span for a, b in emphases for span in ((a, a + 1), (b - 1, b))]
        # Chinese and Japanese have no space where a line was wrapped.
        hidden += [
            (end, start)
            for (_, end), (start, _) in pairwise(written)
            if _width(self.text[end - 1] + self.text[start]) == 4
        ]
        styles = [list(self._marked(marks)), emphases, hidden]
        least = min(indents)
        return [
            Line(min((indent - least + 1) // 2, _DEEPEST), self._pieces(start, end, styles))
            for start, end, indent in zip(starts, ends, indents, strict=True)
        ]

    def _kept_breaks(self, width: int) -> list[bool]:
        """Prose breaks a line only where the next word would not fit, and whatever its case."""
        reaches = self.reaches()
        following = (self.text[start:end] for start, end in self.written_lines()[1:])
        capitals = [next(filter(str.isalpha, line), "").isupper() for line in following]
        full = sum(reach >= _FULL * width for reach in reaches)
        is_verse = 2 * full < len(reaches) or (len(reaches) > 2 and all(capitals))
        return [
            is_verse or reach < _SHORT * width or (reach > _WIDEST and is_capital)
            for reach, is_capital in zip(reaches, capitals, strict=True)
        ]

    def _marked(self, marks: Sequence[Sequence[int]]) -> Iterator[Span]:
        own = self.sentences
        for first, starts, last, ends in marks:
            if first <= next(reversed(own)) and last >= next(iter(own)):
                yield (
                    own[first][0] + starts if first in own else 0,
                    own[last][0] + ends if last in own else len(self.text),
                )

    def _pieces(
        self, start: int, end: int, styles: Sequence[Sequence[Span]]
    ) -> list[tuple[int | None, list[Run]]]:
        def on_line(spans: Sequence[Span]) -> list[Span]:
            return [(a, b) for a, b in spans if a < end and b > start]

        own = {span: k for k, span in self.sentences.items() if on_line([span])}
        styles = [on_line(spans) for spans in styles]
        edges = {edge for spans in (own, *styles) for span in spans for edge in span}
        cuts = sorted({start, end, *(edge for edge in edges if start < edge < end)})

        def sentence_of(cut: Span) -> int | None:
            return next((k for (a, b), k in own.items() if a <= cut[0] < b), None)

        def run(cut: Span) -> Run:
            has = (any(a <= cut[0] < b for a, b in spans) for spans in styles)
            return Run(self.text[slice(*cut)], *has)

        return [(k, [*map(run, group)]) for k, group in groupby(pairwise(cuts), sentence_of)]


def wrapped_at(paragraphs: Sequence[Paragraph]) -> int:
    """The width that a page's prose was wrapped at, if it has any."""
    reaches = sorted(e for each in paragraphs for e in each.reaches() if e <= _WIDEST)
    return max(reaches[len(reaches) // 2] - 5 if reaches else 0, _NARROWEST)


def _width(text: str) -> int:
    if text.isascii():
        return len(text.expandtabs(4))
    kinds = (unicodedata.east_asian_width(each) for each in text if not unicodedata.combining(each))
    return sum(2 if kind in "WF" else 1 for kind in kinds)
