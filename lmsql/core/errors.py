"""Errors whose message is written for the user: the cause, then the remedy.

A message names a parameter with `option` and a command with `invocation`, and each front spells
them: as flags and a command line, as keywords and a method, or as the labels of a form.
"""

import os
import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from itertools import starmap, takewhile
from keyword import iskeyword

# From a parameter's name and its value as Python writes it, which may be empty.
Spelling = Callable[[str, str], str]

# These are noncharacters, which Unicode keeps for a program's own use.
_MARKED = re.compile("\ufdd0(\\w+)=([^\ufdd0\ufdd1]*)\ufdd1")
_NEXT, _IS = "\ufdd2", "\ufdd3"
# In place of a parameter's name, this marks an invocation.
COMMAND = "lmsql"
# And this, advice that is only for the command line.
SHELL = "shell"
# And this, another program's command, which every front's user must type in a terminal.
TERMINAL = "terminal"
# These are flags of the commands, but keywords of `connect` and of no method.
OF_CONNECT = ("warehouse", "memory_limit", "threads", "engine", "spark_master")


def option(name: str, value: object = None) -> str:
    """A parameter in a message, and perhaps a value for it."""
    return marked(name, _written(value))


def invocation(command: str, /, *arguments: str, **options: object) -> str:
    """A command in a message, and perhaps what to give it. None names an option alone."""
    named = (f"{name}{_IS}{_written(value)}" for name, value in options.items())
    return marked(COMMAND, _NEXT.join([command, *arguments, *named]))


def in_a_shell(advice: str) -> str:
    """Part of a message that only the command line shows."""
    return marked(SHELL, advice)


def in_a_terminal(command: str) -> str:
    """A command in a message, such as one that installs something. A page sets it apart."""
    return marked(TERMINAL, f"`{command}`")


def invoked(value: str) -> tuple[str, list[str], dict[str, str]]:
    """The command, arguments and options of an invocation, for a front to spell."""
    command, *given = value.split(_NEXT)
    options = dict(each.split(_IS, 1) for each in given if _IS in each)
    return command, [each for each in given if _IS not in each], options


def marked(name: str, value: str) -> str:
    """The spelling that leaves it to another front."""
    return f"\ufdd0{name}={value}\ufdd1"


def _written(value: object) -> str:
    return "" if value is None else f'"{value}"' if isinstance(value, str) else str(value)


def flag(name: str) -> str:
    return "-n" if name == "n" else f"--{name.rstrip('_').replace('_', '-')}"


def as_flag(name: str, value: str) -> str:
    if name in (SHELL, TERMINAL):
        return value
    if name == COMMAND:
        command, arguments, options = invoked(value)
        words = [f'"{each}"' if " " in each else each for each in arguments]
        return f"`{' '.join([COMMAND, command, *words, *starmap(as_flag, options.items())])}`"
    if value in ("", "True"):
        return flag(name)
    return flag(name) + " " + re.sub(r'^"([\w.,:/=@-]+)"$', r"\1", value)


def as_keyword(name: str, value: str) -> str:
    if name == SHELL:
        return ""
    if name == TERMINAL:
        return value
    if name == COMMAND:
        command, arguments, options = invoked(value)
        given = [*map(_written, arguments), *(f"{k}={v or '…'}" for k, v in options.items())]
        return f"`db.{command}({', '.join(given)})`"
    name += "_" * iskeyword(name)
    if name in OF_CONNECT:
        return f"connect({name}={value})" if value else f"connect's `{name}`"
    return f"{name}={value}" if value else f"`{name}`"


def spell(message: str, spelling: Spelling) -> str:
    return _MARKED.sub(lambda found: spelling(found[1], found[2]), message)


def parameters_in(message: str) -> list[str]:
    return [name for name, _ in _MARKED.findall(message) if name not in (COMMAND, SHELL, TERMINAL)]


class LmsqlError(Exception):
    """The work failed. The command line prints the message and exits with 1."""

    def __init__(self, message: str) -> None:
        super().__init__(spell(message, as_keyword))
        # For another front to spell, or another message to quote.
        self.message = message

    def _render_traceback_(self) -> list[str]:
        """What IPython shows: the caller's own lines and the message, without lmsql's frames."""
        import traceback

        if os.environ.get("LMSQL_DEBUG"):
            return "".join(traceback.format_exception(self)).splitlines()
        package = os.path.dirname(os.path.dirname(__file__)) + os.sep  # noqa: PTH120
        # The first frame is IPython's.
        frames = traceback.extract_tb(self.__traceback__)[1:]
        own = takewhile(lambda frame: not frame.filename.startswith(package), frames)
        lines = "".join(traceback.format_list(list(own))).splitlines()
        return [*lines, f"{type(self).__name__}: {self}"]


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
