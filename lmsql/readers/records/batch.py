"""What reading records takes, and what it gives."""

import codecs
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

import polars as pl

from lmsql.core.errors import LmsqlError, option
from lmsql.readers.formats.exported_tokens import Export
from lmsql.readers.options import Loading
from lmsql.readers.records.blocks import Records
from lmsql.readers.sources.decoding import decode, read_bytes
from lmsql.readers.sources.finding import Source
from lmsql.readers.tables import table

Item = TypeVar("Item")

BAD_BYTES = f"has bytes that are not of the file's encoding (see {option('encoding')})"


@dataclass(frozen=True)
class Broken:
    """A line that is no record. `before` counts the records of its batch that precede it."""

    before: int
    text: str
    fault: str


@dataclass(frozen=True)
class RecordBatch:
    source: str
    records: Records
    texts: pl.Series
    text_column: str | None = None
    broken: Sequence[Broken] = ()
    # If the texts are lines of exported tokens.
    export: Export | None = None


@dataclass(frozen=True)
class RecordReading:
    """`added` names the fields that the records are about to get."""

    loading: Loading
    added: Sequence[str] = ()
    replaces: bool = False
    takes_broken: bool = False

    def broken(self, source: Source, line: int, fault: str, text: str, before: int) -> Broken:
        fault = f"Line {line:,} of {source.name} {fault}"
        if not self.takes_broken:
            raise LmsqlError(
                f"{fault}. Correct it, or give {option('rejected', 'FILE')} to set such records "
                "aside."
            )
        return Broken(before, ended(text), fault)

    def replaced(self, names: Iterable[str], place: str) -> list[str]:
        """Those of a record's fields that must make way."""
        taken = [name for name in names if name in self.added]
        if taken and not self.replaces:
            raise LmsqlError(
                f"There is already a field '{taken[0]}' in {place}. Give {option('prefix')} to "
                f"name the new fields apart, or {option('replace', True)} to overwrite it."
            )
        return taken


def runs(items: Iterable[Item], size_of: Callable[[Item], int]) -> Iterator[list[Item]]:
    """As many at a time as a frame of a table holds."""
    run, size = [], 0
    for item in items:
        run.append(item)
        size += size_of(item)
        if size >= table.FRAME_CHARACTERS or len(run) == table.FRAME_ROWS:
            yield run
            run, size = [], 0
    if run:
        yield run


def ended(line: str) -> str:
    return line if line.endswith(("\n", "\r")) else line + "\n"


def has_bad_bytes(text: str) -> bool:
    """Or half of a surrogate pair, which is how a bad byte is read."""
    try:
        text.encode()
    except UnicodeError:
        return True
    return False


def decoded(source: Source, given: str | None, *, is_json: bool = False) -> Iterator[str]:
    """The text, in which a bad byte spoils only its own line.

    Detection waits for much of the input, so it is left out where the start is UTF-8.
    """
    rest = read_bytes(source)
    opening = next(rest, b"")
    blocks: Iterator[bytes] = chain([opening], rest)
    encoding = given or (source.slice.encoding if source.slice and not is_json else None)
    # JSON is Unicode by its standard, and UTF-16 shows by its zeros.
    if not encoding and b"\0" not in opening[:4] and (is_json or _is_utf8(opening)):
        encoding = "utf-8"
    return decode(blocks, source.name, encoding, source.remarks, "surrogateescape")


def _is_utf8(opening: bytes) -> bool:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(opening)
    except UnicodeError:
        return False
    return True
