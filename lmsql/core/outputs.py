"""Files that the user asks for: the guard that keeps them off inputs, and how they are written.

A command reserves each output before it reads anything, through `Session.output`. Whatever opens
a user's file calls `check_inputs`, which refuses a file that is reserved.
"""

import hashlib
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import IO, BinaryIO

from lmsql.core.errors import LmsqlError, UsageError
from lmsql.core.files import replacing, require_free, write_errors
from lmsql.core.notices import notice
from lmsql.core.parameters import Location

Identity = tuple[int, int]  # A device and an inode, which every name and link of a file share.


@dataclass(frozen=True)
class _Output:
    path: Path
    # What writing it may replace: the file if it exists, or those in the folder.
    files: dict[Identity, Path]


# The running command's outputs, by the argument that names each.
_reserved: ContextVar[dict[str, _Output] | None] = ContextVar("reserved", default=None)
_already_read: ContextVar[tuple[Path, ...]] = ContextVar("already_read", default=())


@contextmanager
def guarding(*already_read: Path) -> Iterator[None]:
    """The span of one command. Inside another, such as a command line's, it shares its outputs."""
    outputs = _reserved.set(_reserved.get())
    inputs = _already_read.set((*_already_read.get(), *already_read))
    try:
        yield
    finally:
        _reserved.reset(outputs)
        _already_read.reset(inputs)


def reserve(path: Path, argument: str, warehouse: Path, may_be_folder: bool) -> list[Path]:
    """Refuse a place that cannot take the output, and keep the command from reading it.

    `argument` is what a message calls it. Returns the files that the output may replace.
    """
    try:
        _check_place(path, warehouse, may_be_folder)
        inside = path.rglob("*") if path.is_dir() else [path]
        files = {key: each for each in inside if each.is_file() and (key := identity(each))}
    except OSError as error:
        raise LmsqlError(f"Cannot write {path}: {error.strerror}. Name another file.") from error
    if _stream_identity(sys.stdin) in files:
        raise refusal(path, "it is this command's standard input")
    reserved = _reserved.get() or {}
    for other, earlier in reserved.items():
        is_same = files.keys() & earlier.files.keys() or _spelling(path) == _spelling(earlier.path)
        if is_same and other != argument and not path.is_char_device():
            raise UsageError(f"{other} and {argument} name the same file. Give each its own.")
    _reserved.set({**reserved, argument: _Output(path, files)})
    check_inputs(_already_read.get())
    return list(files.values())


def _check_place(path: Path, warehouse: Path, may_be_folder: bool) -> None:
    if _is_inside(path, warehouse):
        raise refusal(path, f"it is inside the warehouse {warehouse}")
    if not path.parent.is_dir():
        raise LmsqlError(f"Cannot write {path}: there is no folder {path.parent}. Create it first.")
    if not path.is_dir():
        require_free(path)
    elif not may_be_folder:
        raise LmsqlError(f"Cannot write {path}: it is a folder. Name a file.")
    elif warehouse.resolve().is_relative_to(path.resolve()):
        raise refusal(path, f"it holds the warehouse {warehouse}")


def check_inputs(paths: Iterable[object]) -> None:
    """Refuse to read a file that the command would replace. Without one, `paths` is not listed."""
    at_risk = [each.files for each in (_reserved.get() or {}).values() if each.files]
    for path in (x for x in paths if isinstance(x, str | os.PathLike)) if at_risk else ():
        for files in at_risk:
            if (key := identity(path)) and (file := files.get(key)):
                alias = "" if Path(path) == file else f" ({os.fspath(path)})"
                raise refusal(file, f"it is an input of this command{alias}")


def is_output(path: Location) -> bool:
    """Whether the running command has reserved it."""
    outputs = (_reserved.get() or {}).values()
    return any(each.path == Path(os.path.expanduser(path)) for each in outputs)  # noqa: PTH111


def refusal(path: Path, reason: str) -> UsageError:
    return UsageError(f"Cannot write {path}: {reason}. Name another file.")


def identity(file: Location | int) -> Identity | None:
    try:
        status = os.stat(file)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def _stream_identity(stream: IO[str]) -> Identity | None:
    with suppress(OSError, ValueError, AttributeError):  # A notebook's streams have no descriptor.
        return identity(stream.fileno())
    return None


def _spelling(path: Path) -> str:
    """Files that do not exist yet have only names to compare, and many disks ignore their case."""
    return os.path.realpath(path).casefold()


def _is_inside(path: Path, warehouse: Path) -> bool:
    real = Path(os.path.realpath(path))
    # `data` may be a link to another disk.
    folders = {identity(warehouse), identity(warehouse / "data")} - {None}
    if real.is_relative_to(os.path.realpath(warehouse)) or folders & {*map(identity, real.parents)}:
        return True
    has_hard_links = path.is_file() and path.stat().st_nlink > 1
    return has_hard_links and identity(path) in map(identity, warehouse.rglob("*"))


def is_stream(path: Path) -> bool:
    """A pipe or a device, or an open descriptor such as /dev/stdout, wherever that leads."""
    if not path.is_file():
        return path.exists()
    is_descriptor = os.path.realpath(path.parent) in map(os.path.realpath, ["/dev", "/dev/fd"])
    return is_descriptor or identity(path) in map(_stream_identity, [sys.stdout, sys.stderr])


@contextmanager
def output_file(path: Path) -> Iterator[BinaryIO]:
    """A file appears under its name only once it is whole. A stream is written as it comes."""
    if is_stream(path):
        with write_errors(path), path.open("ab") as file:
            yield file
    else:
        with output_draft(path) as draft, draft.open("wb") as file:
            yield file


@contextmanager
def output_draft(path: Path) -> Iterator[Path]:
    """As `output_file`, for a library that takes a path. It cannot be a stream."""
    if is_stream(path):
        raise refusal(path, "this format needs a file, and that is a pipe or a device")
    with write_errors(path), _draft_folder(Path(os.path.realpath(path))) as folder:
        existed = path.exists()
        with replacing(path, folder / "draft") as draft:
            yield draft
    if existed:
        notice(f"Replaced {path}.")


@contextmanager
def _draft_folder(target: Path) -> Iterator[Path]:
    """A private folder beside the target. It is locked, so a later run can tell if it is stale."""
    from filelock import FileLock

    prefix = f".lmsql-{hashlib.sha256(os.fsencode(target.name)).hexdigest()[:8]}"
    for stale in target.parent.glob(f"{prefix}{'[0-9a-f]' * 8}.partial"):
        # Timeout is an OSError. A disk without locks gives NotImplementedError.
        with suppress(OSError, NotImplementedError):
            with FileLock(stale / "lock", blocking=False, mode=0o600):
                pass
            shutil.rmtree(stale)
    folder = target.with_name(f"{prefix}{os.urandom(4).hex()}.partial")
    folder.mkdir(0o700)
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        with suppress(NotImplementedError):
            stack.enter_context(FileLock(folder / "lock", mode=0o600))
        yield folder
