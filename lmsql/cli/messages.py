"""Notices and errors on standard error."""

import logging
import sys

from lmsql.core.escaping import printable
from lmsql.core.notices import is_warning


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


class Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(("Warning: " if is_warning(record) else "") + record.getMessage())
