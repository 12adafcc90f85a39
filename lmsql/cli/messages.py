"""Notices and errors on standard error."""

import logging
import sys

from lmsql.core.escaping import printable


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


class Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(("Warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())
