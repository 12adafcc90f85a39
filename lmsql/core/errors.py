"""Errors whose message is written for the user: the cause, then the remedy.

A message names a parameter with `option`, and each front spells it: as a flag, a keyword or a
field's label.
"""

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from keyword import iskeyword

# From a parameter's name and its value as Python writes it, which may be empty.
Spelling = Callable[[str, str], str]

# These are noncharacters, which Unicode keeps for a program's own use.
_MARKED = re.compile("\ufdd0(\\w+)=([^\ufdd0\ufdd1]*)\ufdd1")
# These are flags of the commands, but keywords of `connect` and of no method.
OF_CONNECT = ("warehouse", "memory_limit", "threads", "engine", "spark_master")


def option(name: str, value: object = None) -> str:
    """A parameter in a message, and perhaps a value for it."""
    written = "" if value is None else f'"{value}"' if isinstance(value, str) else value
    return f"\ufdd0{name}={written}\ufdd1"


def flag(name: str) -> str:
    return "-n" if name == "n" else f"--{name.rstrip('_').replace('_', '-')}"


def as_flag(name: str, value: str) -> str:
    if value in ("", "True"):
        return flag(name)
    return flag(name) + " " + re.sub(r'^"([\w.,:/=@-]+)"$', r"\1", value)


def as_keyword(name: str, value: str) -> str:
    name += "_" * iskeyword(name)
    if name in OF_CONNECT:
        return f"connect({name}={value})" if value else f"connect's `{name}`"
    return f"{name}={value}" if value else f"`{name}`"


def spell(message: str, spelling: Spelling) -> str:
    return _MARKED.sub(lambda found: spelling(found[1], found[2]), message)


class LmsqlError(Exception):
    """The work failed. The command line prints the message and exits with 1."""

    def __init__(self, message: str) -> None:
        super().__init__(spell(message, as_keyword))
        # For another front to spell, or another message to quote.
        self.message = message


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
