"""What lasts from call to call: in-memory DuckDB databases, and recent results.

A database takes time to start. One that waits here is empty and holds no file, so it blocks no
writer and hides no change.
"""

import os
import threading
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import duckdb

from lmsql.core.limits import Limits
from lmsql.core.parameters import DataFrame
from lmsql.engine.render import literal

Connection = duckdb.DuckDBPyConnection

_MOST_WAITING = 4
# DuckDB refuses the first if it has spilled to disk, and such a database is better closed.
_EMPTYING = """
set temp_directory = '';
attach ':memory:' as spare; use spare; detach memory;
attach ':memory:' as memory; use memory; detach spare
"""
_waiting: list[tuple[Limits, Connection]] = []
_lock = threading.Lock()

_MOST_RESULTS, _MOST_BYTES = 100, 100_000
_results: OrderedDict[str, DataFrame] = OrderedDict()


def take(limits: Limits, scratch: Path) -> Connection:
    """An empty database for one command alone."""
    with _lock:
        place = next((k for k, each in enumerate(_waiting) if each[0] == limits), None)
        database = None if place is None else _waiting.pop(place)[1]
    database = database or duckdb.connect(
        config={
            "threads": limits.threads,
            "memory_limit": f"{limits.memory}B",
            "preserve_insertion_order": False,
            # The system already caches files, and this cache would count against the limit.
            "enable_external_file_cache": False,
            "autoinstall_known_extensions": False,
        }
    )
    database.execute(f"set temp_directory = {literal(str(scratch))}")
    return database


def give_back(limits: Limits, database: Connection) -> None:
    """For a database whose settings are as `take` left them."""
    with suppress(duckdb.Error):
        database.execute(_EMPTYING)
        with _lock:
            _waiting.append((limits, database))
            if len(_waiting) <= _MOST_WAITING:
                return
            database = _waiting.pop(0)[1]
    database.close()


def _close_all() -> None:
    """A forked process would get the databases without their threads."""
    with _lock:
        while _waiting:
            _waiting.pop()[1].close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_close_all)


def cached(query: str, run: Callable[[], DataFrame]) -> DataFrame:
    """A query names its files, and those never change, so its text decides its result."""
    with _lock:
        if query in _results:
            _results.move_to_end(query)
            return _results[query].clone()
    result = run()
    if len(query) + result.estimated_size() <= _MOST_BYTES:
        with _lock:
            _results[query] = result.clone()
            if len(_results) > _MOST_RESULTS:
                _results.popitem(last=False)
    return result
