"""How much of the machine a command may use."""

import os
import re
from dataclasses import dataclass

from lmsql.core.errors import UsageError, option, require

DEFAULT_MEMORY_LIMIT = "2GB"
MOST_THREADS = 1024


def parse_size(size: str) -> int:
    """Bytes in '500MB', '1.5 GiB' or '2g'."""
    match = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*(?:([kmgt])(i?)b?|b)\s*", size.lower())
    if match is None:
        raise UsageError(f"'{size}' is not a memory limit. Give a size such as 500MB or 4GB.")
    number, prefix, binary = match.groups()
    return int(float(number) * (1024 if binary else 1000) ** " kmgt".index(prefix or " "))


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass(frozen=True)
class Limits:
    memory: int
    threads: int

    @classmethod
    def of(cls, memory_limit: str | None, threads: int | None) -> "Limits":
        require(
            threads is None or 1 <= threads <= MOST_THREADS,
            f"{option('threads')} must be from 1 to {MOST_THREADS}, not {threads}.",
        )
        size = memory_limit or os.environ.get("LMSQL_MEMORY_LIMIT") or DEFAULT_MEMORY_LIMIT
        return cls(parse_size(size), threads or usable_cores())
