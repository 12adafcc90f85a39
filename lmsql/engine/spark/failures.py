"""Spark's failures and hangs, reworded as a cause and a remedy."""

import json
import os
import re
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException

from lmsql.core.errors import LmsqlError, UsageError, invocation, require
from lmsql.engine.base import Outcome

WAIT_SECONDS = "120"
_SENT = re.compile(r"lmsql refused: (\[.*\])$", re.MULTILINE)
_CAUSE = re.compile(r"^(?:Caused by: |: )?(?:[\w$]+\.)*(\w+(?:Exception|Error): .*)", re.MULTILINE)
_LONGEST_CAUSE = 300
_REMEDIES = {
    "maxResultSize": "The rows asked for are too many to bring back. Ask for fewer, or keep them "
    f"in the warehouse with {invocation('score', by='document', save='NAME', top=20)}.",
    "OutOfMemoryError": "Raise spark.executor.memory or spark.driver.memory, or "
    "spark.sql.shuffle.partitions.",
    "No space left": "Free some space for the warehouse, or for spark.local.dir.",
    "parse Master URL": "Give one such as 'local[4]' or spark://host:7077.",
}


@dataclass
class _Log:
    """The file that Java prints to. It is deleted at exit, unless an error has named it."""

    path: str | None = None
    is_named: bool = False

    def kept(self) -> str:
        self.is_named = True
        return f" Spark's log is {self.path}" if self.path else ""

    def discard(self) -> None:
        if self.path and not self.is_named:
            with suppress(OSError):
                Path(self.path).unlink()


LOG = _Log()


def for_the_driver(error: LmsqlError) -> RuntimeError:
    """Spark carries only the text of a task's exception. `reworded` reads this one back."""
    sent = json.dumps([isinstance(error, UsageError), error.message])
    return RuntimeError(f"lmsql refused: {sent}")


@contextmanager
def reworded(what: str = "The Spark job failed") -> Iterator[None]:
    try:
        yield
    except (PySparkException, Py4JError, ConnectionError) as error:
        told = str(error)
        if sent := _SENT.search(told):
            is_usage, message = json.loads(sent[1])
            raise (UsageError if is_usage else LmsqlError)(message) from None
        cause = [told.strip().partition("\n")[0], *_CAUSE.findall(told)][-1][:_LONGEST_CAUSE]
        remedy = next((f" {each}" for sign, each in _REMEDIES.items() if sign in told), "")
        raise LmsqlError(f"{what}: {cause.rstrip('. ')}.{remedy}{LOG.kept()}") from error


def within_the_wait(work: Callable[[], Outcome], what: str) -> Outcome:
    """For steps where Spark would wait for ever: on a master, or for executors."""
    seconds = os.environ.get("LMSQL_SPARK_WAIT") or WAIT_SECONDS
    require(seconds.isdecimal(), f"LMSQL_SPARK_WAIT is a number of seconds, not '{seconds}'.")
    future: Future[Outcome] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        return future.result(int(seconds))
    except TimeoutError:
        raise LmsqlError(
            f"{what} within {seconds} seconds. Check that the master has workers with enough free "
            f"cores and memory, or set LMSQL_SPARK_WAIT to wait longer.{LOG.kept()}"
        ) from None
