"""Writing a file so that a failure leaves the earlier one whole."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lmsql.core.errors import LmsqlError
from lmsql.core.held_files import patiently


@contextmanager
def replacing(path: Path, draft: Path | None = None) -> Iterator[Path]:
    """Yield a draft to write. It takes the name and permissions of `path` if the block succeeds."""
    target = path.resolve()
    draft = draft or target.with_name(f".lmsql-{secrets.token_hex(8)}{target.suffix}")
    try:
        with write_errors(path):
            draft.touch(0o600 if target.exists() else 0o666)
            yield draft
            sync_file(draft)
            if target.exists():
                copy_permissions(target, draft)
            patiently(lambda: draft.replace(target), path)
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
        raise LmsqlError(
            f"Cannot write {name}: {error.strerror or error}. "
            "Check that its folder exists, is writable and has room."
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
