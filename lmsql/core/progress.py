"""A progress bar on standard error, drawn only when that is a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from lmsql.core.escaping import one_line


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances the bar. Without a total it counts up."""
    if not sys.stderr.isatty():
        yield lambda _: None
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
