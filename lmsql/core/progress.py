"""A progress bar on standard error, drawn only when that is a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from lmsql.core.escaping import one_line

# Each is told a step's description, how much of it is done, and of how much. They replace the bar.
watchers: list[Callable[[str, int, int | None], None]] = []


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances the bar. Without a total it counts up."""
    if watchers or not sys.stderr.isatty():
        done = 0

        def advance(steps: int) -> None:
            nonlocal done
            done += steps
            for watcher in watchers:
                watcher(description, done, total)

        advance(0)
        yield advance
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    amount = "{task.percentage:3.0f}%" if total else "{task.completed:,.0f}"
    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn(amount),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(one_line(description), total=total)
        yield lambda steps: bar.advance(task, steps)
