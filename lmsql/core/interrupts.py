"""Keeps Ctrl-C working. Once Polars is imported, a system call resumes after the signal."""

import signal
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

Outcome = TypeVar("Outcome")

_POLL_SECONDS = 0.05


def awaited(running: Future[Outcome]) -> Outcome:
    """Wait in short steps, since only a wait with no timeout ignores Ctrl-C."""
    while not wait([running], _POLL_SECONDS).done:
        pass
    return running.result()


def interruptibly(work: Callable[[], Outcome], interrupt: Callable[[], object]) -> Outcome:
    """For a query whose rows are streaming to Polars, where Python sees no signal."""
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)
        try:
            return awaited(running)
        except KeyboardInterrupt:
            # An interrupt is lost if it comes before the query has started.
            while not wait([running], _POLL_SECONDS).done:
                interrupt()
            raise


def interrupt_reads() -> None:
    """Call it once Polars is imported, before a read from a pipe or socket that may be long."""
    if hasattr(signal, "siginterrupt"):
        signal.siginterrupt(signal.SIGINT, True)
