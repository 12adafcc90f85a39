"""Notices and errors on standard error."""

import logging
import sys

from lmsql.core.errors import as_flag, spell
from lmsql.core.escaping import printable
from lmsql.core.notices import is_warning, message_of


def say(message: str) -> None:
    print(printable(spell(message, _as_flag)), file=sys.stderr)


def _as_flag(name: str, value: str) -> str:
    """The library's `chart` is here one more kind of output."""
    return as_flag("output" if name == "chart" else name, value)


class Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(("Warning: " if is_warning(record) else "") + message_of(record))
