"""What the user should know beside a result. It goes to the logger `lmsql`, a line each."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from lmsql.core.errors import as_keyword, spell
from lmsql.core.escaping import one_line

logger = logging.getLogger("lmsql")


@dataclass(frozen=True)
class Said:
    notices: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


_records: ContextVar[tuple[Said, ...]] = ContextVar("records", default=())


def notice(message: str) -> None:
    """Say what was done on the user's behalf."""
    _say(message, logging.INFO, is_warning=False)


def guessed(message: str) -> None:
    """Say what was guessed about a file, or left out of it.

    It is a notice, logged at a warning's level, since Python shows nothing lower by default.
    """
    _say(message, logging.WARNING, is_warning=False)


def warn(message: str) -> None:
    """Say why a result may mislead."""
    _say(message, logging.WARNING, is_warning=True)


def _say(message: str, level: int, is_warning: bool) -> None:
    line = one_line(message)
    for said in _records.get():
        (said.warnings if is_warning else said.notices).append(line)
    logger.log(level, spell(line, as_keyword), extra={"line": line, "is_warning": is_warning})


def is_warning(record: logging.LogRecord) -> bool:
    return bool(vars(record)["is_warning"])


def message_of(record: logging.LogRecord) -> str:
    """With its parameters still marked, for a front to spell."""
    return str(vars(record)["line"])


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
