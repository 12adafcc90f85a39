"""Running Python on the executors, and checking first that they can do the work."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from importlib import metadata
from logging.handlers import BufferingHandler
from pathlib import Path

from pyspark import SparkContext

from lmsql.core.errors import LmsqlError, option
from lmsql.core.notices import guessed, is_warning, logger, message_of, notice, warn
from lmsql.engine.base import Item, Outcome
from lmsql.engine.spark.failures import for_the_driver, within_the_wait

_MOST_NOTICES = 1000
Said = list[tuple[Callable[[str], None], str]]


def distribute(
    context: SparkContext, work: Callable[[Item], Outcome], items: Sequence[Item], tasks: int
) -> list[Outcome]:
    """The outcomes in order. The tasks' notices and warnings are given here, once."""
    done = context.parallelize(items, tasks).map(partial(_listened_to, work)).collect()
    for say, message in dict.fromkeys(each for _, said in done for each in said):
        say(message)
    return [outcome for outcome, _ in done]


def _listened_to(work: Callable[[Item], Outcome], item: Item) -> tuple[Outcome, Said]:
    listener = BufferingHandler(_MOST_NOTICES)
    logger.setLevel(logging.INFO)
    logger.addHandler(listener)
    try:
        outcome = work(item)
    except LmsqlError as error:
        raise for_the_driver(error) from None
    finally:
        logger.removeHandler(listener)
    return outcome, [(_said_by(each), message_of(each)) for each in listener.buffer]


def _said_by(record: logging.LogRecord) -> Callable[[str], None]:
    return warn if is_warning(record) else guessed if record.levelno > logging.INFO else notice


def require_ready(context: SparkContext, scratch: Path, warehouse: Path, tag: str) -> None:
    """Refuse executors that never start, lack this lmsql, or cannot write in the warehouse."""

    # Nested, so that it is sent whole and needs no lmsql at the other end.
    def report(_: int) -> tuple[bool, str | None]:
        import os
        from importlib import metadata, util

        version = metadata.version("lmsql") if util.find_spec("lmsql") else None
        return os.access(scratch, os.W_OK), version

    def ask() -> list[tuple[bool, str | None]]:
        context.addJobTag(tag)
        tasks = context.defaultParallelism
        return context.parallelize(range(tasks), tasks).map(report).collect()

    reports = within_the_wait(ask, "No executor took up work")
    if not all(sees for sees, _ in reports):
        raise LmsqlError(
            f"The executors cannot see or write the warehouse {warehouse}. Give "
            f"{option('warehouse')} a writable folder on a shared file system, mounted at one "
            "path on every machine."
        )
    ours = metadata.version("lmsql")
    for theirs in {version for _, version in reports} - {ours}:
        raise LmsqlError(
            f"The executors' Python has {f'lmsql {theirs}' if theirs else 'no lmsql'}, and needs "
            f"{ours}. Set PYSPARK_PYTHON to one that has it; docs/reference/scaling.md shows how."
        )
