"""Windows will not delete or replace a file while any program has it open or mapped."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from lmsql.core.errors import LmsqlError

ARE_LOCKED = os.name == "nt"
# Another command or a virus scanner lets go within moments. Excel never does.
WAIT_SECONDS = 3.0
_PAUSE_SECONDS = 0.02
_OF_EXCEL = (".csv", ".tsv", ".xlsx")

Outcome = TypeVar("Outcome")


def patiently(act: Callable[[], Outcome], path: Path) -> Outcome:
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
        patiently(lambda: path.open("rb+").close(), path)


def delete_if_free(path: Path) -> None:
    """For a file that something later clears away, if it is held now."""
    with suppress(PermissionError):
        path.unlink(missing_ok=True)
