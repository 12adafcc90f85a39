"""Keeps Ctrl-C working. Once Polars is imported, a system call resumes after the signal."""

import importlib
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from typing import TypeVar

import polars as pl

Outcome = TypeVar("Outcome")

_POLL_SECONDS = 0.05


Item = TypeVar("Item")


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


def preload(module: str) -> None:
    if module not in sys.modules:
        threading.Thread(target=importlib.import_module, args=[module]).start()


def pipelined(work: Callable[[Item], Outcome], items: Iterable[Item]) -> Iterator[Outcome]:
    """Like `map`, but each item is worked on in a thread while the next is being made."""
    if pl.thread_pool_size() == 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(1) as pool:
        running: Future[Outcome] | None = None
        for item in items:
            done = [running.result()] if running else []
            running = pool.submit(copy_context().run, work, item)
            yield from done
        if running:
            yield running.result()


def in_threads(
    work: Callable[[Item], Outcome], items: Iterable[Item], threads: int
) -> Iterator[Outcome]:
    """Like `map`. It takes only a few items ahead, so their number does not bear on memory."""
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[Outcome]] = deque()
        for item in items:
            running.append(pool.submit(copy_context().run, work, item))
            while running and (len(running) > threads or running[0].done()):
                yield awaited(running.popleft())
        while running:
            yield awaited(running.popleft())
