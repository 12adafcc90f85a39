"""Lets two stages of a load run at once. Work keeps its caller's context, and so its notices."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

import polars as pl

from lmsql.core.interrupts import awaited

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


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
