"""Working in a forked process, which gets Polars without its threads, so that a query hangs."""

import os
import pickle
import re
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from lmsql.core.errors import LmsqlError

Result = TypeVar("Result")

SPAWN = 'Spawn the workers, as with multiprocessing.get_context("spawn").Pool(), or use threads.'
_POLARS_THREAD = re.compile(rb"polars-\d|async-executor|tokio-")

polars_would_hang = False
_would_hang_after_fork = False
_subprocess: "subprocess.Popen[bytes] | None" = None
_lock = threading.Lock()


def require_polars() -> None:
    if polars_would_hang:
        raise LmsqlError(
            f"This process was forked after Polars started its threads, so the call would hang. "
            f"{SPAWN} In a forked worker, a loaded model's `score` and `perplexity` work."
        )


def call_in_subprocess(function: Callable[..., Result], *arguments: object) -> Result:
    """Call a function in a new interpreter, which serves this process until it ends.

    `multiprocessing` cannot do this, since it lets no worker of a pool have children.
    """
    global _subprocess
    with _lock:
        process = _subprocess = _subprocess or subprocess.Popen(
            [sys.executable, "-P", "-c", f"import {__name__} as forks; forks._serve()"],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the caller.
        )
        assert process.stdin is not None
        assert process.stdout is not None
        try:
            process.stdin.write(pickle.dumps((function, arguments)))
            process.stdin.flush()
            outcome: Result | Exception = pickle.load(process.stdout)
        except BaseException as error:
            # An answer that is still to come must not be taken for the next call's.
            _subprocess = None
            process.kill()
            if isinstance(error, EOFError | BrokenPipeError):
                raise LmsqlError(f"A forked worker's subprocess ended early. {SPAWN}") from error
            raise
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _serve() -> None:
    with suppress(EOFError, BrokenPipeError):
        while True:
            function, arguments = pickle.load(sys.stdin.buffer)
            outcome: Any
            try:
                outcome = function(*arguments)
            except Exception as error:
                outcome = error
            sys.stdout.buffer.write(pickle.dumps(outcome))
            sys.stdout.buffer.flush()


def _polars_has_threads() -> bool:
    """It starts them on first use. Where threads cannot be listed, an import counts as a use."""
    if "polars" not in sys.modules:
        return False
    names = []
    for path in Path("/proc/self/task").glob("*/comm"):
        with suppress(OSError):  # The thread has ended.
            names.append(path.read_bytes())
    return not names or any(map(_POLARS_THREAD.match, names))


def _before_fork() -> None:
    global _would_hang_after_fork
    _would_hang_after_fork = polars_would_hang or _polars_has_threads()


def _after_fork() -> None:
    global polars_would_hang, _subprocess, _lock
    polars_would_hang, _subprocess, _lock = _would_hang_after_fork, None, threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_child=_after_fork)
