"""Writing a file so that a failure leaves the earlier one whole.

Windows will not delete or replace a file while any program has it open or mapped.
"""

import errno
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from lmsql.core.errors import LmsqlError

STANDARD_OUTPUT = "standard output"
ARE_LOCKED = os.name == "nt"
# Another command or a virus scanner lets go within moments. Excel never does.
WAIT_SECONDS = 3.0
_PAUSE_SECONDS = 0.02
_OF_EXCEL = (".csv", ".tsv", ".xlsx")

Outcome = TypeVar("Outcome")


def retry_while_locked(act: Callable[[], Outcome], path: Path) -> Outcome:
    """Try again while the file is held. Windows reports that as it does a lack of permission."""
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            return act()
        except PermissionError as error:
            if not ARE_LOCKED:
                raise
            if time.monotonic() > deadline:
                such_as = ", such as Excel" * (path.suffix.lower() in _OF_EXCEL)
                raise LmsqlError(
                    f"{path} is open in another program{such_as}. Close it there, and run this "
                    "again. If it is not open, check that you may change it."
                ) from error
        time.sleep(_PAUSE_SECONDS)


def require_free(path: Path) -> None:
    """Refuse, before the work, an output that could not be replaced after it."""
    if ARE_LOCKED and path.is_file():
        retry_while_locked(lambda: path.open("rb+").close(), path)


def delete_if_free(path: Path) -> None:
    """For a file that something later clears away, if it is held now."""
    with suppress(PermissionError):
        path.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path, draft: Path | None = None) -> Iterator[Path]:
    """Yield a draft to write. It takes the name and permissions of `path` if the block succeeds."""
    target = path.resolve()
    draft = draft or target.with_name(f".lmsql-{os.urandom(8).hex()}{target.suffix}")
    try:
        with write_errors(path):
            draft.touch(0o600 if target.exists() else 0o666)
            yield draft
            sync_file(draft)
            if target.exists():
                copy_permissions(target, draft)
            retry_while_locked(lambda: draft.replace(target), path)
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def write_errors(name: Path | str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        problem = f"{name}: {error.strerror or error}"
        if name != STANDARD_OUTPUT:
            raise LmsqlError(
                f"Cannot write {problem}. Check that its folder exists, is writable and has room."
            ) from error
        if os.name == "nt" and error.errno == errno.EINVAL:  # How it reports a closed pipe.
            raise BrokenPipeError(errno.EPIPE, "Broken pipe") from error
        raise LmsqlError(
            f"Cannot write to {problem}. Check that where it leads is writable and has room."
        ) from error


def copy_permissions(model: Path, path: Path) -> None:
    """Mode, access list, owner and group, as far as the user and the disk allow."""
    if os.name != "posix":
        return
    wanted = model.stat()
    for owner in (wanted.st_uid, -1):
        with suppress(OSError):
            os.chown(path, owner, wanted.st_gid)
            break
    with suppress(OSError):
        shutil.copystat(model, path)
        os.utime(path)
        if path.stat().st_gid != wanted.st_gid:  # Another group gets what everyone gets.
            path.chmod(wanted.st_mode & 0o707 | (wanted.st_mode & 0o007) << 3)


def sync_file(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def sync_folder(path: Path) -> None:
    """Make a folder's new names durable. Windows cannot open a folder, and has no need to."""
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
