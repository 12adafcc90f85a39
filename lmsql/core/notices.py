"""What the user should know beside a result. It goes to the logger `lmsql`, a line each."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from lmsql.core.escaping import one_line

logger = logging.getLogger("lmsql")


@dataclass(frozen=True)
class Said:
    notices: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


_records: ContextVar[tuple[Said, ...]] = ContextVar("records", default=())


def notice(message: str) -> None:
    """Say what was done on the user's behalf."""
    for said in _records.get():
        said.notices.append(one_line(message))
    logger.info(one_line(message))


def guessed(message: str) -> None:
    """Say what was guessed about a file, or left out of it.

    It is a notice, logged at a warning's level, since Python shows nothing lower by default.
    """
    for said in _records.get():
        said.notices.append(one_line(message))
    logger.warning(one_line(message), extra={"is_guess": True})


def is_warning(record: logging.LogRecord) -> bool:
    return record.levelno >= logging.WARNING and not getattr(record, "is_guess", False)


def warn(message: str) -> None:
    """Say why a result may mislead."""
    for said in _records.get():
        said.warnings.append(one_line(message))
    logger.warning(one_line(message))


@contextmanager
def recording() -> Iterator[Said]:
    """Keep what this call says, whatever the logger's level and whatever other threads say."""
    said = Said()
    token = _records.set((*_records.get(), said))
    try:
        yield said
    finally:
        _records.reset(token)


@contextmanager
def without_repeats() -> Iterator[None]:
    """Drop repeated messages, for a command that runs one step several times."""
    said: dict[str, logging.LogRecord] = {}

    def is_first(record: logging.LogRecord) -> bool:
        return said.setdefault(record.getMessage(), record) is record

    logger.addFilter(is_first)
    try:
        yield
    finally:
        logger.removeFilter(is_first)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """'1 file', '2,000 files'."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def some(names: Sequence[object], most: int = 5) -> str:
    """The first few in quotes, and how many more there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(f"'{name}'" for name in names[:most]) + more
