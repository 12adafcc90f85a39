"""Running a tagger in several processes, since Python's lock would hold threads to one core."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import TypeVar

from lmsql.core.errors import LmsqlError, option
from lmsql.core.interrupts import awaited

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"], "1")


def in_processes(
    work: Callable[[Item], Outcome], items: Iterable[Item], workers: int
) -> Iterator[Outcome]:
    """The outcomes in order. Only a few items are under way at once."""
    if workers == 1:
        yield from map(work, items)
        return
    # Unlike `multiprocessing`, loky neither forks nor runs the user's script again.
    import loky

    pool = loky.ProcessPoolExecutor(workers, timeout=30, env=_ONE_THREAD)
    try:
        waiting: deque[Future[Outcome]] = deque()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > 2 * workers:
                yield awaited(waiting.popleft())
        while waiting:
            yield awaited(waiting.popleft())
    except loky.BrokenProcessPool as error:
        raise LmsqlError(
            "A tagging process died, perhaps for want of memory. Try again with "
            f"{option('threads', 1)}."
        ) from error
    finally:
        pool.shutdown(kill_workers=True)
