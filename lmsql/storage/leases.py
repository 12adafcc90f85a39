"""A lease tells writers that a command is running, and gives that command scratch space.

It is an operating-system lock, so it ends with its process, however that process ends.
"""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from lmsql.core import files
from lmsql.core.files import replacing
from lmsql.storage.folders import new_id, own_paths

_HELD = "held.txt"


class Lease:
    def __init__(self, folder: Path) -> None:
        self.scratch = folder / new_id()
        self._lock_file = self.scratch.with_suffix(".lock")
        # A loaded model's lease is ended by whichever thread drops it last.
        self._lock = FileLock(self._lock_file, thread_local=False)
        self._lock.acquire()
        self._process = os.getpid()

    def hold_only(self, paths: Iterable[str]) -> None:
        """From now on, writers may reclaim any file but these."""
        self.scratch.mkdir(exist_ok=True)
        with replacing(self.scratch / _HELD) as draft:
            draft.write_text("\n".join(paths), encoding="utf-8")

    def end(self) -> None:
        if os.getpid() != self._process:  # A forked worker has only a copy of its parent's.
            return
        shutil.rmtree(self.scratch, ignore_errors=True)
        self._lock.release()
        with suppress(OSError):
            self._lock_file.unlink()

    def held_by_others(self) -> list[str] | None:
        """The files that other leases need, or None if one may need any. Clears away dead ones."""
        others = set(own_paths(self.scratch.parent, ".lock")) - {self._lock_file}
        running = [path.with_suffix("") for path in others if not _clear_if_dead(path)]
        # Such as a cancelled Spark task leaves, when it writes on after its command has ended.
        for scratch in own_paths(self.scratch.parent):
            if not scratch.with_suffix(".lock").exists():
                shutil.rmtree(scratch, ignore_errors=True)
        try:
            return [path for each in running for path in (each / _HELD).read_text("utf-8").split()]
        except FileNotFoundError:
            return None


def _clear_if_dead(lock_file: Path) -> bool:
    try:
        with FileLock(lock_file, blocking=False):
            shutil.rmtree(lock_file.with_suffix(""), ignore_errors=True)
            with suppress(OSError):
                lock_file.unlink()
    except Timeout:
        return False
    if files.ARE_LOCKED:  # There it could not go while it was locked.
        files.delete_if_free(lock_file)
    return True
