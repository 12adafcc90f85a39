"""Web archives (ISO 28500): the pages of a crawl, or their extracted text in a WET file.

warcio reads the HTTP responses. The records are told apart here, since it takes one that is cut
short for whole, and cannot find the next after it.
"""

import codecs
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache

from lmsql.core.errors import LmsqlError
from lmsql.readers.formats import content
from lmsql.readers.formats.record import Record, RecordFile
from lmsql.readers.sources.decoding import decode
from lmsql.readers.sources.rejects import BAD_BYTES
from lmsql.readers.sources.remarks import Remark, Remarks

_HEAD_BYTES = 1 << 16
_START = re.compile(rb"WARC/\d\.\d+(?:\r\n|\r|\n)(?=[\w-]+:)")
_HEAD = re.compile(rb"WARC/\d\.\d+(\r\n|\r|\n)((?:[^\r\n]++\1)++)\1")
_LENGTH = re.compile("[0-9]{1,18}")
_GAP = re.compile(rb"(?:\xef\xbb\xbf)?\s*")
# The next record, or as much of its first word as there is.
_NEXT = re.compile(rb"\s*(?:WARC/|W?A?R?C?\Z)")
_CHARSET = re.compile(rb"""charset\s*=\s*["']?([\w.:-]{1,40})""", re.IGNORECASE)
_PAGES = ("text/html", "application/xhtml+xml")
_NO_PAGE = Remark("Skipped {records} of {files}, for an HTTP error or a redirect")
_NOT_TEXT = Remark("Skipped {records} of {files}, for content that is not HTML or plain text")
_REVISIT = Remark("Skipped {records} of {files}, for a revisit, whose page is in another record")

_Head = dict[str, str]
# A page's text and title, or why it is skipped.
_Read = tuple[str, str | None] | Remark


class _BrokenError(Exception):
    """Its message completes "record 7 of a.warc …"."""


def read_warc(file: RecordFile) -> Iterator[Record]:
    skipped = Counter[Remark]()
    for number, (head, body, raw) in enumerate(_Archive(file).records(), 1):
        kind, url = head.get("warc-type"), head.get("warc-target-uri", "").strip("<>")
        try:
            if isinstance(body, str):
                raise _BrokenError(body)
            if kind == "revisit":
                skipped[_REVISIT] += 1
                continue
            # The others are about the crawl, and so are the resources in which Wget keeps its log.
            if kind not in ("conversion", "response", "resource") or url.startswith("metadata:"):
                continue
            read = _response(body, file) if kind == "response" else _resource(head, body, file)
        except _BrokenError as error:
            fault = f"({url[:200]}) {error}" if url else str(error)
            yield Record(number, raw.decode(errors="surrogateescape"), {}, fault, "record")
            continue
        if isinstance(read, Remark):
            skipped[read] += 1
            continue
        fields = {
            "id": head.get("warc-record-id", "").strip("<>") or None,
            "title": read[1],
            "url": url or None,
            "date": _time(head.get("warc-date", "")),
            "language": head.get("warc-identified-content-language"),
        }
        yield Record(number, read[0], fields)
    for reason, count in skipped.items():
        file.source.remarks.add(reason, file.source.name, rows=count)


class _Archive:
    def __init__(self, file: RecordFile) -> None:
        self._blocks, self._name = file.blocks(), file.source.name
        self._data = bytearray()
        self._is_cut = False

    def records(self) -> Iterator[tuple[_Head, bytes | str, bytearray]]:
        """Each one's header, its content or else its fault, and the whole of it."""
        data, is_first = self._data, True
        while len(data) >= _HEAD_BYTES or self._fill(_HEAD_BYTES) or data:
            if not data.startswith(b"W") and (gap := _GAP.match(data)) and gap.end():
                del data[: gap.end()]
                continue
            if is_first and not data.startswith(b"WARC/"):
                raise LmsqlError(
                    f"Cannot read {self._name}: it does not open as a web archive does, with "
                    "WARC/1.0 in ASCII. Download it again."
                )
            head, body, end = self._record()
            yield head, body, data[:end]
            del data[:end]
            is_first = False
            self._is_cut &= not isinstance(body, str)
        if self._is_cut:
            yield {}, "is cut short", data

    def _record(self) -> tuple[_Head, bytes | str, int]:
        data = self._data
        if not (found := _HEAD.match(data, 0, _HEAD_BYTES)):
            return {}, "is cut short in its header, or has none", self._next_start()
        start, head = found.end(), {}
        for line in found[2].decode(errors="replace").split(found[1].decode()):
            key, _, value = line.partition(":")
            head[key.lower()] = value.strip()
        if not _LENGTH.fullmatch(head.get("content-length", "")):
            return head, "has no Content-Length", self._next_start()
        length = int(head["content-length"])
        if length <= content.WHOLE_BYTES:
            if len(data) < (end := start + length) + 16:
                self._fill(end + 16)
            if len(data) >= end and _NEXT.match(data, end, end + 16):
                return head, bytes(data[start:end]), end + 4 * data.startswith(b"\r\n\r\n", end)
        body = bytes(data[start : (end := self._next_start())])
        # An editor may have changed the line ends, and so the length.
        with_lf = body.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        for each in (with_lf, with_lf.replace(b"\n", b"\r\n")):
            if len(each.rstrip()) <= length <= len(each):
                return head, each[:length], end
        size = len(body.rstrip(b"\r\n"))
        fault = "is cut short" if size < length else "is longer than its Content-Length"
        return head, f"{fault}, with {size:,} of {length:,} bytes", end

    def _next_start(self) -> int:
        """Where the next record starts, or else the file ends."""
        data, searched = self._data, 1
        while not (found := _START.search(data, searched)):
            if (size := len(data)) > content.WHOLE_BYTES:
                raise LmsqlError(
                    f"Cannot read {self._name}: a record holds more than "
                    f"{content.WHOLE_BYTES >> 20} MiB. Take it out of the archive."
                )
            if not self._fill(size + 1):
                return size
            searched = max(1, size - 100)
        return found.start()

    def _fill(self, size: int) -> bool:
        """Whether so many bytes could be read. What precedes a cut in the compression is kept."""
        try:
            while len(self._data) < size and (block := next(self._blocks, b"")):
                self._data += block
        except LmsqlError as error:
            if not isinstance(error.__cause__, EOFError):
                raise
            self._is_cut = True
        return len(self._data) >= size


def _resource(head: _Head, body: bytes, file: RecordFile) -> _Read:
    if head["warc-type"] != "conversion":
        return _page(body, head.get("content-type", ""), file)
    try:
        text = body.decode(file.encoding or "utf-8")
    except UnicodeError:
        raise _BrokenError(BAD_BYTES) from None
    is_plain = head.get("content-type", "text/plain").lower().startswith("text/plain")
    return (text, None) if is_plain else _page(body, head["content-type"], file)


def _response(body: bytes, file: RecordFile) -> _Read:
    from warcio.bufferedreaders import BufferedReader
    from warcio.recordloader import ArcWarcRecord
    from warcio.statusandheaders import StatusAndHeadersParser

    if not body.startswith(b"HTTP/"):
        return _NOT_TEXT
    stream = io.BytesIO(body)
    http = StatusAndHeadersParser([], verify=False).parse(stream)
    if not http.get_statuscode().startswith("2"):
        return _NO_PAGE
    packing = http.get_header("content-encoding", "identity").lower().removeprefix("x-")
    is_text = _media_type(kind := http.get_header("content-type", "")) in (*_PAGES, "text/plain")
    if is_text and packing in {"br", "zstd"} - {*BufferedReader.get_supported_decompressors()}:
        raise _BrokenError(f"is compressed with '{packing}', which warcio cannot unpack here")
    record = ArcWarcRecord("warc", "response", None, stream, http, kind, len(body))
    return _page(record.content_stream().read(content.WHOLE_BYTES + 1), kind, file)


def _media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


def _page(body: bytes, content_type: str, file: RecordFile) -> _Read:
    """As in a browser, a bad byte spoils only itself."""
    from lmsql.readers.formats.html import read_html

    kind = _media_type(content_type)
    if kind not in (*_PAGES, "text/plain") and (kind or b"<html" not in body[:1000].lower()):
        return _NOT_TEXT
    if len(body) > content.WHOLE_BYTES:
        raise _BrokenError(f"unpacks to more than {content.WHOLE_BYTES >> 20} MiB")
    encoding = file.encoding or _stated_encoding(content_type.encode() + b" " + body[:2000], body)
    try:
        text = "".join(decode(iter([body]), "", encoding, Remarks(), "replace")) if body else ""
    except LmsqlError:  # It is binary.
        return _NOT_TEXT
    if kind == "text/plain":
        return text, None
    try:
        page = read_html(text, "")
    except LmsqlError:
        raise _BrokenError(f"has markup nested more than {content.NESTING:,} deep") from None
    return page.text, page.title


def _stated_encoding(opening: bytes, body: bytes) -> str | None:
    """The header's or the page's. Browsers read Latin-1 and ASCII as Windows-1252."""
    if stated := _CHARSET.search(opening):
        with suppress(LookupError, ValueError):
            "a".encode(name := codecs.lookup(stated[1].decode()).name)
            return "cp1252" if name in ("iso8859-1", "ascii") else name
    with suppress(UnicodeError):
        return body.decode() and "utf-8"
    return None


@lru_cache  # A crawler fetches many pages in one second.
def _time(written: str) -> datetime | None:
    """In UTC."""
    with suppress(ValueError, OverflowError):
        time = datetime.fromisoformat(written)
        return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time
    return None
