"""Writing a file so that a failure leaves the earlier one whole."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lmsql.core.errors import LmsqlError
from lmsql.core.held_files import patiently


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write, beside `path`; it takes that name once the block succeeds."""
    target = path.resolve()
    draft = target.with_name(f".lmsql-{secrets.token_hex(8)}{target.suffix}")
    try:
        draft.touch()
        yield draft
        sync_file(draft)
        patiently(lambda: draft.replace(target), path)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise LmsqlError(
            f"Cannot write {path}: {error.strerror or error}. "
            "Check that its folder exists, is writable and has room."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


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
