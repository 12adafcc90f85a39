"""Work that pages wait for. Each job has a worker to itself, so none holds up another.

A worker is a process that calls the library. Ending it cancels its work, and harms no warehouse.
"""

import asyncio
import logging
import multiprocessing
import os
import secrets
import shutil
import signal
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from multiprocessing.connection import Connection
from pathlib import Path

from starlette.requests import Request

from lmsql.core import progress
from lmsql.core.errors import LmsqlError, option, unexpected
from lmsql.web.fields import FieldError
from lmsql.web.served import Served

Task = Callable[[Served], bytes]
Outcome = bytes | LmsqlError

MOST_AT_ONCE = 5
_FEWEST_WORKERS, _MOST_IDLE = 2, 3
_MOST_KEPT = 200
# An open page asks after its jobs without a pause, but one that is loading may be slow to begin.
_SILENT_SECONDS, _GRACE_SECONDS = 5, 1
_CHECK_SECONDS = 0.1


@dataclass(frozen=True)
class Progress:
    description: str
    done: int
    total: int | None


@dataclass
class Job:
    """One with a `title` writes, and so goes on when its page is closed."""

    title: str = ""
    key: Hashable = None
    # What to show of how it ended. It is called when the worker can write no more.
    conclude: Callable[[Outcome], Outcome] = lambda outcome: outcome
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    started: float = field(default_factory=time.monotonic)
    asked_after: float = field(default_factory=time.monotonic)
    open_requests: int = 0
    # Whether the browser hung up on the last request for it.
    is_left: bool = False
    # Its work, if that was ended only because nobody asked after it.
    to_resume: Task | None = None
    progress: Progress | None = None
    outcome: Outcome | None = None
    worker: "Worker | None" = None
    ended: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def seconds(self) -> int:
        return int(time.monotonic() - self.started)

    async def wait(self, seconds: float, request: Request) -> None:
        deadline = time.monotonic() + seconds
        self.open_requests += 1
        try:
            while not self.ended.is_set() and time.monotonic() < deadline:
                self.is_left = await request.is_disconnected()
                if self.is_left:
                    return
                with suppress(TimeoutError):
                    await asyncio.wait_for(self.ended.wait(), _CHECK_SECONDS)
            self.asked_after, self.is_left = time.monotonic(), False
        finally:
            self.open_requests -= 1

    def is_abandoned(self, *, others_wait: bool) -> bool:
        """Ending a job ends its warm worker, so it gets some time unless its place is needed."""
        if self.title or self.open_requests:
            return False
        if self.is_left:
            patience = 0 if others_wait else _GRACE_SECONDS
        else:
            patience = _GRACE_SECONDS if others_wait else _SILENT_SECONDS
        return time.monotonic() - self.asked_after >= patience

    def cancel(self) -> None:
        if self.outcome is None:
            if self.worker:
                self.worker.stop()
            self.outcome = self.conclude(LmsqlError("Cancelled."))
            self.ended.set()


class Jobs:
    def __init__(self, db: Served) -> None:
        self.scratch = Path(tempfile.mkdtemp(prefix="lmsql-"))
        self._db = replace(db, kept=self.scratch)
        self._idle = [Worker(self._db, self.scratch) for _ in range(_FEWEST_WORKERS)]
        self._jobs: dict[str, Job] = {}
        self._running: set[asyncio.Task[None]] = set()
        self._places = asyncio.Semaphore(MOST_AT_ONCE)

    def close(self) -> None:
        for worker in filter(None, [*self._idle, *(job.worker for job in self._jobs.values())]):
            worker.stop()
        shutil.rmtree(self.scratch, ignore_errors=True)

    def find(self, id_: str) -> Job | None:
        """A page that comes back, as from sleep, has its work begun again."""
        job = self._jobs.get(id_)
        if job and job.to_resume:
            return self.start(job.to_resume, Job(key=job.key, id=job.id))
        return job

    def forget(self, job: Job) -> None:
        job.cancel()
        self._jobs.pop(job.id, None)

    def writing(self) -> list[Job]:
        return [job for job in self._jobs.values() if job.title and job.outcome is None]

    def under(self, key: Hashable) -> Job | None:
        """The job that has this key, unless it failed."""
        same = (job for job in self._jobs.values() if key is not None and job.key == key)
        return next((job for job in same if not isinstance(job.outcome, LmsqlError)), None)

    def start(self, task: Task, job: Job, files: Path | None = None) -> Job:
        """An earlier job with the same key stands in. `files` go when the job ends."""
        if earlier := self.under(job.key):
            return earlier
        for old in [each for each in self._jobs.values() if each.ended.is_set()][:-_MOST_KEPT]:
            self.forget(old)
        self._jobs[job.id] = job
        running = asyncio.create_task(self._run(job, task, files))
        self._running.add(running)
        running.add_done_callback(self._running.discard)
        return job

    async def _run(self, job: Job, task: Task, files: Path | None) -> None:
        def end_if_abandoned(*, others_wait: bool) -> None:
            if job.outcome is None and job.is_abandoned(others_wait=others_wait):
                job.to_resume = None if files else task
                job.cancel()

        was_queued = self._places.locked()
        async with self._places:
            if was_queued:
                end_if_abandoned(others_wait=True)
            if job.outcome is None:
                job.worker = worker = self._take()
                work = asyncio.create_task(
                    asyncio.to_thread(worker.run, task, lambda step: setattr(job, "progress", step))
                )
                try:
                    while not (await asyncio.wait([work], timeout=_CHECK_SECONDS))[0]:
                        if job.seconds:
                            self._keep_one_ready()
                        end_if_abandoned(others_wait=len(self._running) > MOST_AT_ONCE)
                except asyncio.CancelledError:  # The server is stopping.
                    job.cancel()
                    raise
                job.worker = None
                job.outcome = job.conclude(work.result()) if job.outcome is None else job.outcome
                self._give_back(worker)
        if files:
            shutil.rmtree(files, ignore_errors=True)
        job.ended.set()

    def _take(self) -> "Worker":
        """The one that worked last, which has the most already loaded."""
        while self._idle:
            if (worker := self._idle.pop()).is_alive:
                return worker
        return Worker(self._db, self.scratch)

    def _keep_one_ready(self) -> None:
        if not self._idle and len(self._running) < _MOST_IDLE:
            self._idle.append(Worker(self._db, self.scratch))

    def _give_back(self, worker: "Worker") -> None:
        if worker.is_alive:
            self._idle.append(worker)
        if len(self._idle) > _MOST_IDLE:
            self._idle.pop(0).stop()
        self._keep_one_ready()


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

    def run(self, task: Task, report: Callable[[Progress], None]) -> Outcome:
        try:
            self._pipe.send(task)
            while isinstance(message := self._pipe.recv(), Progress):
                report(message)
        except (EOFError, OSError):
            self.stop()
            return LmsqlError(
                "The work ended early, perhaps for lack of memory. Ask for less, or start "
                f"the workbench with a lower {option('memory_limit')}."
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


def _outcome(task: Task, db: Served) -> Outcome:
    try:
        return task(db)
    except FieldError as error:
        return FieldError(error.message, *error.fields)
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
