"""Windows' rule, on Linux: a file that is open or mapped cannot be deleted, renamed or replaced.

LMSQL_HELD_FILES=1 puts every test under it, with the processes that it starts.
"""

import errno
import os
import sys
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import psutil

from lmsql.core import files

# The process of the test. It and its children are those that may hold a file.
_FAMILY = "LMSQL_HELD_FILES_OF"
_in_force = []


@contextmanager
def enforced():
    """Yields the list of the files for which this process was refused."""
    _listen()
    refused, usual = [], files.ARE_LOCKED
    _in_force.append(refused)
    is_first = _FAMILY not in os.environ
    os.environ.setdefault(_FAMILY, str(os.getpid()))
    files.ARE_LOCKED = True
    try:
        yield refused
    finally:
        files.ARE_LOCKED = usual
        _in_force.pop()
        if is_first:
            del os.environ[_FAMILY]


def prelude():
    """Python that puts another process under the rule, if this one is."""
    here = str(Path(__file__).parent)
    enforcing = "import held_files; rule = held_files.enforced(); rule.__enter__()"
    return f"sys.path.append({here!r}); {enforcing}" if _in_force else ""


@cache
def _listen():
    if sys.platform != "win32":  # Which has the rule itself.
        sys.addaudithook(_refuse_held)


def _refuse_held(event, arguments):
    if not _in_force or event not in ("os.remove", "os.rename"):
        return
    # Each event gives its names, and then the folder that each starts from.
    count = len(arguments) // 2
    held = _held()
    for name, folder in zip(arguments[:count], arguments[count:], strict=True):
        start = Path(f"/proc/self/fd/{folder}" if folder >= 0 else ".")
        if str(path := (start / os.fsdecode(name)).resolve()) in held:
            _in_force[-1].append(path)
            raise PermissionError(errno.EACCES, "It is being used by another process", str(path))


def _held():
    test, paths = psutil.Process(int(os.environ[_FAMILY])), set()
    for process in (test, *test.children(recursive=True)):
        folder = Path("/proc", str(process.pid))
        with suppress(OSError):
            maps = os.fsdecode((folder / "maps").read_bytes())
            paths.update(line[line.index("/") :] for line in maps.split("\n") if "/" in line)
            for descriptor in list((folder / "fd").iterdir()):
                with suppress(OSError):
                    paths.add(str(descriptor.readlink()))
    return paths
