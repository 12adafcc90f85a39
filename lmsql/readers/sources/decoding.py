"""Bytes to text, a block at a time."""

import codecs
import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import cast

from lmsql.core.errors import LmsqlError, option
from lmsql.readers.sources.finding import Source, unreadable
from lmsql.readers.sources.remarks import AT_ONCE, SIDE_FILE, Remark, Remarks

BLOCK_BYTES = 1 << 20
# Detection must see the whole input. Larger input is taken to be UTF-8.
DETECTED_BYTES = 32 << 20
# Text has no NUL; git looks this far for one.
_OPENING = 8000
_UNICODE = ("ascii", "utf-8", "utf-16", "utf-32")
_JSON = re.compile(rb'\s*(?:\[\s*)?\{\s*"')
_GUESSED = Remark(
    "Guessed the encoding of {files}",
    f"If letters come out wrong, name the right one with {option('encoding')}.",
    "If letters come out wrong, save it as UTF-8.",
)

MAX_LINE_CHARACTERS = 100_000_000

INNER_CR = Remark("Read a lone carriage return in {files} as part of its line, not as its end")
_CR_ENDS = Remark("Read carriage returns as the line ends of {files}, which has no line feed")


class NoTextError(LmsqlError):
    """The source is empty or binary. Raised before any of its text is handed on."""


def read_text(path: str | os.PathLike[str]) -> str:
    """The whole of a small file, or of standard input (`-`)."""
    return "".join(decode_source(Source(os.fspath(path), "", remarks=SIDE_FILE), None))


def _ignore(_: bytes) -> None:
    """The observer of a caller that needs no checksum."""


def read_bytes(
    source: Source, observe: Callable[[bytes], None] = _ignore, in_full_blocks: bool = True
) -> Iterator[bytes]:
    """The source's bytes, each block shown to `observe` on its way."""
    try:
        with source.open() as file:
            left = sys.maxsize
            read = file.read if in_full_blocks else cast(io.BufferedIOBase, file).read1
            if source.slice:
                left = source.slice.end - file.seek(source.slice.start)
            while block := read(min(BLOCK_BYTES, left)):
                left -= len(block)
                observe(block)
                yield block
    except OSError as error:
        raise unreadable(source.name, error) from error


def decode_source(
    source: Source, encoding: str | None, observe: Callable[[bytes], None] = _ignore
) -> Iterator[str]:
    if source.slice and source.slice.encoding:
        if encoding is None and source.opens:
            _remark_on(source.slice.encoding, source.name, source.remarks)
        encoding = source.slice.encoding
    # A bad byte then spoils only its own record.
    errors = "surrogateescape" if source.rejects else "strict"
    return decode(read_bytes(source, observe), source.name, encoding, source.remarks, errors)


def with_encoding(
    blocks: Iterator[bytes], name: str, given: str | None
) -> tuple[Iterator[bytes], str]:
    """The same blocks, and the encoding that was given or else detected."""
    if given is not None:
        return blocks, given
    held = list(islice(blocks, DETECTED_BYTES // BLOCK_BYTES + 1))
    fits = sum(map(len, held)) <= DETECTED_BYTES
    return chain(iter(held), blocks), _detect(b"".join(held), name) if fits else "utf-8"


def decode(
    blocks: Iterator[bytes],
    name: str,
    given: str | None,
    remarks: Remarks = AT_ONCE,
    errors: str = "strict",
) -> Iterator[str]:
    """The text, without a byte order mark and otherwise untouched."""
    blocks, encoding = with_encoding(blocks, name, given)
    texts = _decoded(blocks, name, encoding, errors)
    opening = next(texts)
    if "\0" in opening[:_OPENING]:
        raise _binary(name)
    if given is None:
        _remark_on(encoding, name, remarks)
    yield opening.removeprefix("\ufeff")
    yield from texts


def _remark_on(detected: str, name: str, remarks: Remarks) -> None:
    codec = codecs.lookup(detected).name
    if not codec.startswith(_UNICODE):
        remarks.add(_GUESSED, name, codec.replace("cp125", "windows-125"))


def _detect(data: bytes, name: str) -> str:
    import chardet

    if _is_damaged_utf8(data):
        return "utf-8"
    encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise _binary(name)
    # chardet names ASCII by its superset, but nothing was guessed.
    return "ascii" if encoding.lower() == "windows-1252" and data.isascii() else encoding


def _is_damaged_utf8(data: bytes) -> bool:
    """Whether some bytes are not UTF-8 although most are. chardet would take all for Latin-1."""
    valid = data.decode(errors="ignore")
    bad_bytes = len(data) - len(valid.encode())
    if not bad_bytes or b"\0" in data[:_OPENING]:
        return False
    good_bytes = len(data) - bad_bytes - len(valid.encode("ascii", "ignore"))
    lines = data.splitlines()
    accented = [line for line in lines if not line.isascii()]
    bad_lines = sum(line.decode(errors="ignore").encode() != line for line in accented)
    # JSON is UTF-8 by RFC 8259, and is often written with escapes, which leave no good bytes.
    if _JSON.match(data) and (2 * bad_lines) ** 2 < len(lines):
        return True
    # Text in another encoding forms valid UTF-8 only by chance, in well under half of its bytes.
    return good_bytes >= bad_bytes or 2 * bad_lines <= len(accented)


def _decoded(blocks: Iterable[bytes], name: str, encoding: str, errors: str) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder(encoding)(errors)
    read = line_feeds = 0
    try:
        for block in chain(blocks, [b""]):
            read += len(block)
            text = decoder.decode(block, final=not block)
            line_feeds += text.count("\n")
            yield text
    except UnicodeError as error:
        place = ""
        if isinstance(error, UnicodeDecodeError):
            before = error.object[: error.start].decode(encoding, "replace")
            line = 1 + (line_feeds + before.count("\n") or before.count("\r"))
            place = f" at byte {read - len(error.object) + error.start + 1:,}, on line {line:,}"
        raise LmsqlError(
            f"Cannot read {name}: it is not valid {encoding}{place}. Correct it or, if the whole "
            f"file has another encoding, name that with {option('encoding')}, such as "
            "windows-1252 or utf-16-le."
        ) from error


def _binary(name: str) -> NoTextError:
    return NoTextError(
        f"Cannot read {name}: it looks binary, not like plain text. Save it as text or, if it is "
        f"text, name its encoding with {option('encoding')}."
    )


def split_lines(blocks: Iterable[str], name: str) -> Iterator[str]:
    """Lines with their ends, which are LF, CR LF or CR and none of Unicode's others."""
    return chain.from_iterable(_lines_by_block(blocks, name))


def segment_lines(blocks: Iterable[str], name: str, remarks: Remarks = AT_ONCE) -> list[str]:
    """Lines as sacreBLEU and `wc -l` count them: a lone CR ends none, unless there is no LF."""
    parts = list(split_lines(blocks, name))
    if not any(part.endswith("\n") for part in parts):
        if len(parts) > 1:
            remarks.add(_CR_ENDS, name)
        return parts
    if not any(part.endswith("\r") for part in parts):
        return parts
    lines = io.StringIO("".join(parts), newline="\n").readlines()
    if inner := next((at for at, line in enumerate(lines, 1) if "\r" in line.strip()), None):
        remarks.add(INNER_CR, name, f"line {inner:,}")
    return lines


def _lines_by_block(blocks: Iterable[str], name: str) -> Iterator[list[str]]:
    held: list[str] = []
    count = size = 0
    for block in filter(None, blocks):
        lines = io.StringIO(block, newline="").readlines()
        if held and held[-1].endswith("\r") and lines[0] != "\n":
            lines.insert(0, "")
        # A last CR may be half of a line end.
        unfinished = "" if lines[-1].endswith("\n") else lines.pop()
        if (size := size + len(lines[0] if lines else unfinished)) > MAX_LINE_CHARACTERS:
            raise LmsqlError(
                f"Cannot read {name}: line {count + 1:,} is longer than "
                f"{MAX_LINE_CHARACTERS:,} characters. Divide it into several records."
            )
        if lines:
            lines[0] = "".join([*held, lines[0]])
            held, size, count = [], len(unfinished), count + len(lines)
            yield lines
        if unfinished:
            held.append(unfinished)
    if held:
        yield ["".join(held)]
