"""A lease tells writers that a command is running, and gives that command scratch space.

It is an operating-system lock, so it ends with its process, however that process ends.
"""

import shutil
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from lmsql.storage.folders import new_id, own_paths


class Lease:
    def __init__(self, folder: Path) -> None:
        self.scratch = folder / new_id()
        self._lock_file = self.scratch.with_suffix(".lock")
        self._lock = FileLock(self._lock_file)
        self._lock.acquire()

    def end(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)
        self._lock.release()
        with suppress(OSError):
            self._lock_file.unlink()

    def is_alone(self) -> bool:
        """Whether no other command is running. Clears away what dead ones left."""
        others = set(own_paths(self.scratch.parent, ".lock")) - {self._lock_file}
        running = [path for path in others if not _clear_if_dead(path)]
        # Such as a cancelled Spark task leaves, when it writes on after its command has ended.
        for scratch in own_paths(self.scratch.parent):
            if not scratch.with_suffix(".lock").exists():
                shutil.rmtree(scratch, ignore_errors=True)
        return not running


def _clear_if_dead(lock_file: Path) -> bool:
    try:
        with FileLock(lock_file, blocking=False):
            shutil.rmtree(lock_file.with_suffix(""), ignore_errors=True)
            with suppress(OSError):
                lock_file.unlink()
    except Timeout:
        return False
    return True
