"""What a reader finds in a document, and how much it may hold to find it."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from lmsql.core.errors import LmsqlError

if TYPE_CHECKING:
    from lmsql.readers.formats.annotated import Annotation

# War and Peace is 4 MiB as HTML.
WHOLE_BYTES = 128 << 20
NESTING = 2000
BETWEEN_PARAGRAPHS = "\n\n"


class LeftOut(StrEnum):
    """What a reader drops that might be taken for text, as a notice names it."""

    NOTES = "notes"
    NOTE_MARKS = "note marks"
    LINE_NUMBERS = "line numbers"
    HIDDEN = "hidden text"
    INCLUDED = "included files (xi:include)"
    REPEATS = "the repeated lines of rolling captions"
    LABELS = "speakers' labels"
    DIRECTIONS = "stage directions"
    DESCRIPTIONS = "descriptions such as [music]"
    HEADINGS = "headings"
    CAST = "the cast list"
    CODES = "CHAT's codes and dependent tiers"
    MARGINS = "the top and bottom margins"


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    level: int = 0  # Of a heading, from 1 for the highest.


@dataclass(frozen=True, slots=True)
class Chapter:
    """One that the markup states, as offsets in the document's text."""

    start: int
    end: int
    heading: str | None


class Turn(NamedTuple):
    """What someone says, as offsets in the document's text. `fields` has the `speaker`."""

    start: int
    end: int
    fields: Mapping[str, object]


@dataclass(frozen=True)
class Content:
    paragraphs: list[Paragraph]
    title: str | None = None
    author: str | None = None
    left_out: Set[LeftOut] = frozenset()
    metadata: Mapping[str, str] = field(default_factory=dict)
    # Of a document that is one of several in its file; empty if the file gives it none.
    id: str | None = None
    chapters: Sequence[Chapter] = ()
    annotation: "Annotation | None" = None
    turns: Sequence[Turn] = ()

    @property
    def is_marked(self) -> bool:
        """Whether offsets point into its text, from which nothing may then be removed."""
        return bool(self.annotation or self.turns)

    @property
    def text(self) -> str:
        return BETWEEN_PARAGRAPHS.join(each.text for each in self.paragraphs)


def check_size(size: int, name: str) -> None:
    """Refuse more text and markup than may be read whole."""
    if size > WHOLE_BYTES:
        raise LmsqlError(
            f"Cannot read {name}: it has to be read whole, and holds more than "
            f"{WHOLE_BYTES >> 20} MiB of text and markup. Split it into smaller files."
        )


def check_depth(depth: int, name: str) -> None:
    if depth > NESTING:
        raise LmsqlError(
            f"Cannot read {name}: its markup is nested more than {NESTING:,} deep. "
            "Save it as plain text."
        )


def one_line(text: str | None) -> str | None:
    return " ".join(unicodedata.normalize("NFC", text or "").split()) or None


def whole(blocks: Iterable[str], name: str) -> str:
    held, size = [], 0
    for block in blocks:
        size += len(block)
        check_size(size, name)
        held.append(block)
    return "".join(held)
