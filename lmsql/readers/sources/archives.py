"""Compressed streams and zip archives, with limits on how far they may expand."""

import io
import os
import sys
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, BinaryIO, cast

from lmsql.core.errors import LmsqlError

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

    from _typeshed import WriteableBuffer

# The module whose `open` reads each.
COMPRESSIONS = {
    ".gz": "gzip",
    ".bz2": "bz2",
    ".xz": "lzma",
    ".zst": "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd",
}
# Text expands 3 to 10 times, and a repetitive log about 50.
EXPANSION = 500
FREE_BYTES = 64 << 20
NESTING = 3
COPIED_BYTES = 8 << 30

# Higher levels take several times as long for little gain. With no date, each run is alike.
_PACKING = {".gz": {"compresslevel": 3, "mtime": 0}, ".xz": {"preset": 1}}
_BLOCK_BYTES = 1 << 20
_UTF8_NAME = 0x800


class Allowance:
    """How many bytes a file has expanded to, against how many it was stored in."""

    def __init__(self, name: str, stored: int = 0) -> None:
        self._name, self._stored, self._spent = name, stored, 0

    def earn(self, size: int) -> None:
        self._stored += size

    def spend(self, size: int) -> None:
        self._spent += size
        if self._spent > max(FREE_BYTES, EXPANSION * self._stored):
            raise LmsqlError(
                f"Cannot read {self._name}: it expands to more than {EXPANSION} times its size. "
                "If you trust it, unpack it first."
            )


@contextmanager
def reading(name: str, kind: str = "file") -> Iterator[None]:
    """Around a library's call. Each has its own errors for damage, with no common base."""
    try:
        yield
    except (LmsqlError, MemoryError):
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.strerror and error.filename:
            problem = f"{error.strerror}. Check the path and its permissions"
        elif "password" in str(error):
            problem = "it needs a password. Save a copy without one"
        elif isinstance(error, NotImplementedError):
            problem = "its kind of compression is not supported. Unpack it first"
        else:
            problem = f"it is damaged, cut short or not a {kind}. Download or save it again"
        raise LmsqlError(f"Cannot read {name}: {problem}.") from error


@contextmanager
def unpacked(
    stored: Callable[[], IO[bytes]], suffix: str, name: str, shared: Allowance | None
) -> Iterator[BinaryIO]:
    """The stored bytes, decompressed if the suffix says so."""
    with ExitStack() as stack:
        with reading(name):
            stream = stack.enter_context(stored())
        if suffix not in COMPRESSIONS:
            yield io.BufferedReader(_Watched(stream, name, "whole file", lambda _: None))
            return
        # Inside an archive, the archive's own size is all that was stored.
        own = Allowance(name)
        packed = io.BufferedReader(_Watched(stream, name, "whole file", own.earn))
        module, settings = import_module(COMPRESSIONS[suffix]), {}
        if suffix == ".zst":  # Reddit's dumps are made with --long=31.
            settings["options"] = {module.DecompressionParameter.window_log_max: 31}
        stream = stack.enter_context(module.open(packed, **settings))
        yield io.BufferedReader(_Watched(stream, name, f"{suffix} file", (shared or own).spend))


def compressed(block: bytes, suffix: str) -> bytes:
    """In each of these formats, compressed blocks that follow one another are one file."""
    return bytes(import_module(COMPRESSIONS[suffix]).compress(block, **_PACKING.get(suffix, {})))


def copy(stream: IO[bytes], file: IO[bytes], name: str) -> None:
    """Fill a temporary file."""
    try:
        while block := stream.read(_BLOCK_BYTES):
            if file.tell() + len(block) > COPIED_BYTES:
                raise LmsqlError(
                    f"Cannot read {name}: it needs a temporary copy of more than "
                    f"{COPIED_BYTES >> 30} GiB. Unpack it first."
                )
            file.write(block)
        file.flush()
    except OSError as error:
        raise LmsqlError(
            f"Cannot unpack {name}: {error.strerror}. Set TMPDIR to a folder with more room."
        ) from error


def read_zip(
    file: IO[bytes], name: str, kind: str, allowance: Allowance | None = None
) -> "ZipFile":
    """The archive can be read until its file is closed."""
    from zipfile import ZipFile

    allowance = allowance or Allowance(name, file.seek(0, os.SEEK_END))
    with reading(name, kind):
        archive = ZipFile(file)
    # zipfile never hands out more of a member than its stated size.
    allowance.spend(sum(member.file_size for member in archive.infolist()))
    return archive


def open_zip(stream: IO[bytes], name: str, shared: Allowance | None) -> tuple["ZipFile", Allowance]:
    """The archive outlives the stream: it stays open for as long as a member may be read."""
    with ExitStack() as stack:
        if stream.seekable():
            file: IO[bytes] = stack.enter_context(os.fdopen(os.dup(stream.fileno()), "rb"))
        else:
            file = stack.enter_context(TemporaryFile())
            copy(stream, file, name)
        allowance = shared or Allowance(name, file.seek(0, os.SEEK_END))
        archive = read_zip(file, name, "zip archive", allowance)
        weakref.finalize(archive, stack.pop_all().close)
    return archive, allowance


def members(archive: "ZipFile") -> list[tuple[str, "ZipInfo"]]:
    """The files by name, in the order that the same folder would have."""
    named = [(_name(member), member) for member in archive.infolist()]
    files = [(name, member) for name, member in named if not name.endswith("/")]
    return sorted(files, key=lambda file: file[0].split("/"))


def _name(member: "ZipInfo") -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        # macOS writes UTF-8 without setting the flag.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


class _Watched(io.RawIOBase):
    """A stream that reports the size of each read, and names its file when it fails."""

    def __init__(
        self, stream: IO[bytes], name: str, kind: str, observe: Callable[[int], None]
    ) -> None:
        self._stream, self._name, self._kind, self._observe = stream, name, kind, observe
        self._failure: LmsqlError | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        """What precedes any damage is handed on first."""
        view, size = memoryview(buffer).cast("B"), 0
        read = cast(io.BufferedIOBase, self._stream).read1
        try:
            with reading(self._name, self._kind):
                while not self._failure and size < len(view) and (block := read(len(view) - size)):
                    view[size : size + len(block)] = block
                    size += len(block)
        except LmsqlError as error:
            self._failure = error
        if self._failure and not size:
            raise self._failure
        self._observe(size)
        return size
