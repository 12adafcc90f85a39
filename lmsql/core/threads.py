"""Parallel maps that keep their order, and waits that Ctrl-C can end.

Once Polars is imported, a system call resumes after the signal, so every wait has a timeout.
"""

import importlib
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_POLL_SECONDS = 0.05


def in_order(running: Iterable[Future[Outcome]], ahead: int) -> Iterator[Outcome]:
    """The outcomes of lazily submitted work. It takes only a few `ahead`, which bounds memory."""
    waiting: deque[Future[Outcome]] = deque()
    for future in running:
        waiting.append(future)
        while waiting and (len(waiting) > ahead or waiting[0].done()):
            yield _awaited(waiting.popleft())
    while waiting:
        yield _awaited(waiting.popleft())


def in_threads(
    work: Callable[[Item], Outcome], items: Iterable[Item], threads: int, ahead: int = 0
) -> Iterator[Outcome]:
    """Like `map`. By default it takes as many items `ahead` as there are threads."""
    pool = ThreadPoolExecutor(threads)
    try:
        running = (pool.submit(copy_context().run, work, item) for item in items)
        yield from in_order(running, ahead or threads)
    finally:
        pool.shutdown(cancel_futures=True)


def pipelined(work: Callable[[Item], Outcome], items: Iterable[Item]) -> Iterator[Outcome]:
    """Like `map`, but each item is worked on in a thread while the next is being made."""
    import polars as pl

    return map(work, items) if pl.thread_pool_size() == 1 else in_threads(work, items, 1)


def _awaited(running: Future[Outcome]) -> Outcome:
    while not wait([running], _POLL_SECONDS).done:
        pass
    return running.result()


def interruptibly(work: Callable[[], Outcome], interrupt: Callable[[], object]) -> Outcome:
    """For a query whose rows are streaming to Polars, where Python sees no signal."""
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)
        try:
            return _awaited(running)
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
    """Import it while other work goes on, except on Windows.

    There Polars allocates with mimalloc, which crashes if the thread that loaded it has ended and
    a new one gets its id: https://github.com/microsoft/mimalloc/issues/1287
    """
    if sys.platform == "win32":
        importlib.import_module(module)
    elif module not in sys.modules:
        threading.Thread(target=importlib.import_module, args=[module]).start()
