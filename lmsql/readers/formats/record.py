"""Files of many records, such as a crawl, a download of articles or a chat.

A reader takes a `RecordFile` and yields a `Record` for each document, as it comes to it. Listed in
`RECORD_READERS` of `detection.py`, the file is then a table like any other, to `add` and `filter`.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from lmsql.readers.sources.decoding import decode_source, read_bytes, split_lines
from lmsql.readers.sources.finding import Source


class Record(NamedTuple):
    """Of its `fields`, `id` and `title` are the document's, and the others its metadata.

    A field holds text, a number, a date or a datetime: the same type in every record, or None.
    """

    place: int  # The number of its first line, or of another `unit`.
    text: str
    fields: Mapping[str, object]
    # If it is broken, what completes "line 7 of a.txt …". `text` is then the record as it came.
    fault: str | None = None
    unit: str = "line"


@dataclass(frozen=True)
class RecordFile:
    """`observe` is shown the bytes, for the checksum."""

    source: Source
    encoding: str | None
    observe: Callable[[bytes], None]

    def blocks(self) -> Iterator[bytes]:
        """Of any size, so that damage costs nothing that comes before it."""
        return read_bytes(self.source, self.observe, in_full_blocks=False)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each with its number, and without its end."""
        texts = decode_source(self.source, self.encoding, self.observe)
        lines = split_lines(texts, self.source.name)
        return enumerate((line.rstrip("\r\n") for line in lines), 1)
