"""`lmsql serve`: the socket, the files named at the start, and the server's life."""

import logging
import os
import socket
import threading
import webbrowser
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Self

import uvicorn

from lmsql.core.errors import LmsqlError, option
from lmsql.core.notices import notice, recording
from lmsql.core.parameters import located
from lmsql.warehouse import Warehouse
from lmsql.web.jobs import Jobs
from lmsql.web.privacy import LOOPBACK, Keys, Private
from lmsql.web.routes import Workbench
from lmsql.web.served import Served
from lmsql.web.uploads import corpus_names

# The same from run to run, so that bookmarks last.
USUAL_PORT = 8765


class Server:
    """It listens from the start, so a request that comes before `run` waits for its answer."""

    def __init__(self, warehouse: Warehouse, port: int | None) -> None:
        self._db = Served(warehouse.path, warehouse.limits)
        self._db.stored()  # A damaged warehouse is refused here, and not page by page.
        self._socket = _listening(port)
        self._keys = Keys(self._socket.getsockname()[1])
        self._jobs = Jobs(self._db)
        self._workbench = Workbench(self._db, self._jobs)
        self.address = self._keys.address()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._jobs.close()
        self._socket.close()

    def add(self, sources: Sequence[str], options: Mapping[str, Any]) -> None:
        """Store each source as a corpus. What is said about them is also on the first page."""
        stored = {name.lower() for name in self._db.stored()["name"]}
        files = [located(each) for each in sources if each.lower() not in stored]
        with recording() as self._workbench.said_at_start:
            for source, name in zip(files, corpus_names(files), strict=True):
                notice(self._store(name, source, options))

    def _store(self, name: str, source: str, options: Mapping[str, Any]) -> str:
        """Under a numbered name if its own is taken, unless what is stored there is the same."""
        stored = self._db.stored()
        taken = {each.lower() for each in stored["name"]}
        names = [name]
        while names[-1].lower() in taken:
            names.append(f"{name}-{len(names) + 1}")
        *earlier, free = names
        # It comes from the command line and not from a page, so it may be an address.
        Warehouse(self._db.path, self._db.limits).add(free, source, **options)
        corpora = {each.lower() for each in stored.filter(kind="corpus")["name"]}
        for each in earlier:
            if each.lower() in corpora and self._db.digest(each) == self._db.digest(free):
                self._db.drop(free)
                return f"'{each}' is already stored, and {source} has not changed."
        differs = f" It is not the same as '{name}'." * bool(earlier)
        return f"Stored {source} as '{free}' in {self._db.path}.{differs}"

    def run(self, *, opens_browser: bool) -> None:
        notice("The workbench is at that address, which is for you alone. Ctrl-C stops it.")
        # What a page says belongs on that page.
        logging.getLogger("lmsql").setLevel(logging.ERROR)
        if opens_browser:
            address = self._keys.address_for_one_use()
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        config = uvicorn.Config(
            Private(self._workbench.app(), self._keys),
            log_level="warning" if os.environ.get("LMSQL_DEBUG") else "critical",
            lifespan="off",
            http="h11",
            # An address may hold a long query, and so may the address of the page before it.
            h11_max_incomplete_event_size=2**20,
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=1,
        )
        uvicorn.Server(config).run([self._socket])


def _listening(port: int | None) -> socket.socket:
    if port is None:
        with suppress(LmsqlError):
            return _listening(USUAL_PORT)
    try:
        listener = socket.create_server((LOOPBACK, port or 0))
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise LmsqlError(
            f"Cannot listen on port {port}: {cause}. Give another {option('port')}, or 0 for any "
            "free one."
        ) from error
    # Otherwise a page's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
