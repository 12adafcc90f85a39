"""Refusing long work at its start, when the disk plainly cannot hold it."""

import shutil
from pathlib import Path

from lmsql.core.errors import LmsqlError

# Work smaller than this is over before a warning would help.
_SMALL = 50_000_000


def require_room(folder: Path, needed: float, work: str) -> None:
    """`needed` is in bytes, and errs low, so that work that would fit is not refused."""
    if needed < _SMALL:
        return
    existing = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    free = shutil.disk_usage(existing).free
    if free < needed:
        raise LmsqlError(
            f"{work} needs about {needed / 1e6:,.0f} MB on the disk of {existing}, which has "
            f"{free / 1e6:,.0f} MB free. Free some space, or use a folder on a larger disk."
        )
