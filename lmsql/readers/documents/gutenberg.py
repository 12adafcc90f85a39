"""Removing Project Gutenberg's header and licence, and reading the title and author from them."""

import re
from collections.abc import Iterable, Iterator

from lmsql.tokenize.spaces import LINE_END

# How far from either end of a file its markers are sought. The licence is about 20,000 characters.
REACH = 60_000

_LINE_START = r"(?<![^\r\n])[ \t]*"
_BLANK_LINE = rf"{LINE_END}[ \t]*{LINE_END}"
_BOOK = r"(?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG"

# A long title wraps, which puts the closing stars on a later line.
_START = re.compile(
    rf"{_LINE_START}\*\*\* ?START OF {_BOOK}(?:(?:(?!{_BLANK_LINE})[^*]){{0,300}}\*\*\*)?[^\r\n]*",
    re.IGNORECASE,
)
_END = re.compile(rf"{_LINE_START}\*\*\* ?END OF {_BOOK}", re.IGNORECASE)
_SMALL_PRINT_END = re.compile(
    rf"{_LINE_START}\*+ ?END[* ]+THE SMALL PRINT[^\r\n]*"
    r"(?:\s*\[(?=[^\[\]]*(?:Gutenberg|header|e-?text|e-?book))[^\[\]]{1,600}\])*",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    rf"{_LINE_START}\**(?:End|END|The [Ee]nd) (?i:of {_BOOK}(?:['’]s|,? +e-?(?:text|book)))"
)
_CREDIT = re.compile(
    r"Project Gutenberg(?:['’]s)?(?: e-?(?:text|book)(?: of|,))? +"
    r"([^*\r\n]+?),? by +([^*\r\n]+)",
    re.IGNORECASE,
)


class Trimmer:
    """Passes a book's body through. Its attributes are final once the body has been read."""

    def __init__(self, between_books: bool) -> None:
        self._between_books = between_books
        self.trimmed = False
        self.header_length = 0
        self.holds_more_books = False
        self.title: str | None = None
        self.author: str | None = None

    def body(
        self, blocks: Iterable[str], *, opens: bool = True, closes: bool = True
    ) -> Iterator[str]:
        """Only blocks that open a file can hold its header, and those that close it its licence."""
        held, opening = "", opens
        for block in blocks:
            held += block
            if len(held) > 2 * REACH:
                if opening:
                    held, opening = self._without_header(held), False
                held = self._without_joins(held)
                yield self._checked(held[:-REACH])
                held = held[-REACH:]
        if opening:
            held = self._without_header(held)
        held = self._without_joins(held)
        yield self._checked(self._without_licence(held) if closes else held)

    def _without_header(self, text: str) -> str:
        opening = text[:REACH]
        if "gutenberg" not in opening.lower():
            return text
        marker = _START.search(opening) or _SMALL_PRINT_END.search(opening)
        # Some old files have their small print after the book.
        if not marker or _CLOSING.search(opening, 0, marker.start()):
            return text
        self._note(opening[: marker.start()])
        self.header_length = marker.end()
        return text[marker.end() :]

    def _without_licence(self, text: str) -> str:
        ending = text[-REACH:]
        if "gutenberg" not in ending.lower():
            return text
        cut = _licence_start(ending)
        if cut is None:
            return text
        if not self.trimmed:
            self._note(ending[cut:])
        return text[: len(text) - len(ending) + cut]

    def _without_joins(self, text: str) -> str:
        """Where books were joined, one's licence runs up to the end of the next one's header."""
        if not self._between_books or "START OF " not in text:
            return text
        kept, after = [], 0
        for marker in _START.finditer(text):
            start = max(after, marker.start() - REACH)
            if (cut := _licence_start(text[start : marker.start()])) is not None:
                kept.append(text[after : start + cut])
                after = marker.end()
        return "".join(kept) + text[after:]

    def _checked(self, body: str) -> str:
        if self.trimmed and "*** START OF TH" in body:
            self.holds_more_books = True
        return body

    def _note(self, removed: str) -> None:
        self.trimmed = True
        self.title, self.author = _field("Title", removed), _field("Authors?", removed)
        if self.title is None and (credit := _CREDIT.search(removed[:500])):
            self.title, self.author = credit[1].strip(), self.author or credit[2].strip()


def _licence_start(ending: str) -> int | None:
    """Where the closing "End of the Project Gutenberg…" paragraph starts, or else the marker."""
    end = max((marker.start() for marker in _END.finditer(ending)), default=None)
    body = ending[:end]
    for closing in _CLOSING.finditer(body):
        rest = body[closing.start() :].strip()
        # The same words earlier in the book are the author's.
        is_last = len(rest) < 500 and not re.search(_BLANK_LINE, rest)
        if is_last or _SMALL_PRINT_END.search(rest):
            return closing.start()
    return end


def _field(name: str, header: str) -> str | None:
    """A line such as `Title: …`, with the indented lines that continue it."""
    pattern = rf"{_LINE_START}{name}:[ \t]*(\S[^\r\n]*(?:{LINE_END}[ \t]+\S[^\r\n]*)*)"
    match = re.search(pattern, header)
    return " ".join(match[1].split()) if match else None
