"""Errors whose message is written for the user: the cause, then the remedy."""

from collections.abc import Iterable
from difflib import get_close_matches


class LmsqlError(Exception):
    """The work failed. The command line prints the message and exits with 1."""


class UsageError(LmsqlError):
    """The request itself is wrong, whatever the data. The command line exits with 2."""


class DamageError(LmsqlError):
    """A file of the warehouse is not as it was written. The message names it."""


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence to append to an error, naming the nearest spelling; empty if none is near."""
    spellings = {each.lower(): each for each in known}
    nearest = get_close_matches(name.lower(), spellings, n=1)
    return f" Did you mean '{spellings[nearest[0]]}'?" if nearest else ""


def unexpected(error: BaseException) -> str:
    """What to say of a failure that is lmsql's own fault."""
    return f"lmsql failed unexpectedly: {error!r}\nSet LMSQL_DEBUG=1 to see where."


def require(condition: bool, message: str) -> None:
    """Refuse a request as wrong usage unless the condition holds."""
    if not condition:
        raise UsageError(message)
