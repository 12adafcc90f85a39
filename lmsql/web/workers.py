"""Processes that call the library. Ending one cancels its work, and a kill harms no warehouse."""

import logging
import multiprocessing
import os
import shutil
import signal
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

from lmsql.core import progress
from lmsql.core.errors import LmsqlError, option, unexpected
from lmsql.web.served import Served

Task = Callable[[Served], bytes]


@dataclass(frozen=True)
class Progress:
    description: str
    done: int
    total: int | None


class Worker:
    def __init__(self, db: Served, scratch: Path) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(theirs, db, scratch))
        self._process.start()
        theirs.close()

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    def run(self, task: Task, report: Callable[[Progress], None]) -> bytes | LmsqlError:
        try:
            self._pipe.send(task)
            while isinstance(message := self._pipe.recv(), Progress):
                report(message)
        except (EOFError, OSError):
            self.stop()
            return LmsqlError(
                "The work ended early, perhaps for lack of memory. Ask for less, or start "
                f"`lmsql serve` with a lower {option('memory_limit')}."
            )
        assert isinstance(message, bytes | LmsqlError)
        return message

    def stop(self) -> None:
        self._process.kill()
        self._process.join()


def _work(pipe: Connection, db: Served, scratch: Path) -> None:
    # Ctrl-C reaches every process of the terminal, and is the server's to answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_server, args=[scratch], daemon=True).start()
    logging.getLogger().addHandler(logging.NullHandler())
    sending = threading.Lock()

    def send(message: object) -> None:
        with sending:
            pipe.send(message)

    progress.watchers.append(lambda *step: send(Progress(*step)))
    import lmsql.web.tasks  # noqa: F401  (Now, while no page waits for it.)

    with suppress(EOFError, OSError):
        while True:
            send(_outcome(pipe.recv(), db))
    threading.Event().wait()


def _outcome(task: Task, db: Served) -> bytes | LmsqlError:
    try:
        return task(db)
    except LmsqlError as error:
        return LmsqlError(error.message)
    except Exception as error:
        if os.environ.get("LMSQL_DEBUG"):
            traceback.print_exc()
        return LmsqlError(unexpected(error))


def _end_with_the_server(scratch: Path) -> None:
    """A server that is killed can neither stop its workers nor delete its uploads."""
    server = multiprocessing.parent_process()
    assert server is not None
    server.join()
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)
