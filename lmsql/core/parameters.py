"""How a command declares a parameter: as `Annotated[its type, Option(its help)]`.

The library's keywords, the command line's flags and the help of both are made from these.
"""

import inspect
import os
import re
import shlex
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from enum import Flag, auto
from types import UnionType
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    NamedTuple,
    Protocol,
    TypeAlias,
    Union,
    get_args,
    get_origin,
    runtime_checkable,
)

from lmsql.core.errors import UsageError, flag, option, require, suggest

if TYPE_CHECKING:
    import polars as pl

REQUIRED = inspect.Parameter.empty
# DuckDB's integers have 64 bits, and two counts may be added.
_LARGEST = 2**62 - 1


@runtime_checkable
class Table(Protocol):
    """A Polars or Arrow table, known without importing either."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


@runtime_checkable
class LazyTable(Protocol):
    """A Polars lazy frame."""

    def collect_batches(self) -> Iterable[Any]: ...


# A name or a path.
Location = str | os.PathLike[str]
# Or else a table, with a row for each document.
Input = Location | Table | LazyTable
# The same, a dict a row.
Dicts = Iterable[Mapping[str, object]]
DataFrame: TypeAlias = "pl.DataFrame"
# One table, or named sections.
Result: TypeAlias = "DataFrame | Mapping[str, DataFrame]"


_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+(?:::[a-z][a-z0-9+.-]+)*://", re.IGNORECASE)
# A password may hold a slash, but a port is followed by one.
_USER = re.compile(r"(?<=://)(?:[^/:@]*:(?!\d*/)[^@]*@|[^/@]*@)(?:[^/@?]*@)*")
_QUERY = re.compile(r"(https?://[^?#]*).*", re.IGNORECASE | re.DOTALL)


class Address(str):
    """A URL. As text it lacks any user, password and query, so those cannot be shown or stored."""

    typed: str

    def __new__(cls, typed: str) -> "Address":
        address = super().__new__(cls, _QUERY.sub(r"\1", _USER.sub("", typed)))
        address.typed = typed
        return address

    @property
    def scheme(self) -> str:
        return self.partition("://")[0].lower()


def is_address(name: object) -> bool:
    return isinstance(name, str) and _SCHEME.match(name) is not None


def located(name: Any) -> Any:
    """A URL as an `Address`, and one of a file here as its path. A list gives a list of them."""
    if isinstance(name, list | tuple):
        return [located(each) for each in name] if any(map(is_address, name)) else name
    if isinstance(name, Address) or not is_address(name):
        return name
    # As a path, it is safe from the command's own outputs.
    if not name.lower().startswith(("file://", "local://")):
        return Address(name)
    path = name.partition("://")[2]
    return path[1:] if os.path.splitdrive(path[1:])[0].endswith(":") else path  # file:///C:/a.txt


class Stored(Flag):
    """The names in a warehouse that a parameter takes."""

    NOTHING = 0
    TEXT = auto()
    MODEL = auto()
    SAVED = auto()


@dataclass(frozen=True, eq=False)
class Option:
    """A keyword in Python, and a flag on the command line. `help` may name others in backticks."""

    help: str
    metavar: str = ""
    _: KW_ONLY
    choices: Iterable[str] = ()
    # Whether it takes other values than its choices, which the command then checks.
    is_open: bool = False
    least: float | None = None
    most: float | None = None
    stored: Stored = Stored.NOTHING
    # What happens when it is left out, if its default does not say.
    unset: str = ""
    # Whether its flag may be given several times.
    repeats: bool = False
    # The default of a key of a TypedDict, which has no other place for one.
    default: object = None


class Argument(Option):
    """Given by its place on the command line."""


class Keyword(Option):
    """Only in Python."""


@dataclass(frozen=True)
class Parameter:
    name: str
    hint: Any
    declared: Option
    default: object
    kind: inspect._ParameterKind

    @property
    def types(self) -> tuple[Any, ...]:
        """The members of its union, without their own arguments."""
        is_union = get_origin(self.hint) in (Union, UnionType)
        members = get_args(self.hint) if is_union else (self.hint,)
        return tuple(get_origin(each) or each for each in members)

    @property
    def is_variadic(self) -> bool:
        return self.kind is inspect.Parameter.VAR_POSITIONAL

    @property
    def is_required(self) -> bool:
        return self.default is REQUIRED and not self.declared.unset

    @property
    def help(self) -> str:
        """With its choices or its range, and its default."""
        is_plain = self.default not in (REQUIRED, None, "", ())
        default = self.declared.unset or (str(self.default) if is_plain else "")
        notes = [
            "" if self.declared.is_open else ", ".join(self.declared.choices),
            f"{self.declared.least} to {self.declared.most:,}" if self.declared.most else "",
            f"default: {default}" if default and bool not in self.types else "",
        ]
        noted = "; ".join(filter(None, notes))
        return f"{self.declared.help} [{noted}]" if noted else self.declared.help

    def parse(self, typed: str) -> object:
        """The value of what was typed on a command line or in a form."""
        named, choices = option(self.name), [*self.declared.choices]
        if choices and not self.declared.is_open:
            require(
                typed.lower() in choices,
                f"{named} takes one of {', '.join(choices)}, not '{typed}'."
                + suggest(typed, choices),
            )
            return typed.lower()
        if str in self.types:
            self.check(typed)
            return typed
        try:
            return int(re.sub(r"\.0+$", "", typed)) if int in self.types else float(typed)
        except ValueError:
            wanted = "a whole number" if int in self.types else "a number"
            raise UsageError(f"{named} takes {wanted}, not '{typed}'.") from None

    def check(self, value: Any) -> None:
        """Refuse a number out of range, and an empty path, which would be the current folder."""
        if type(self.declared) is Option and self.declared.metavar in ("FILE", "DIR"):
            is_empty = isinstance(value, str) and not value
            require(not is_empty, f"{option(self.name)} takes a path, and this one is empty.")
        least, most = self.declared.least, self.declared.most
        if least is not None and value is not None and not least <= value <= (most or _LARGEST):
            is_bounded = most is not None or value > _LARGEST
            allowed = f"from {least} to {most or _LARGEST:,}" if is_bounded else f"{least} or more"
            raise UsageError(f"{option(self.name)} must be {allowed}, not {value}.")


def parameters_of(function: Callable[..., object]) -> dict[str, Parameter]:
    """Those that are declared, with each key of `**options` as one."""
    found: dict[str, Parameter] = {}
    for name, each in inspect.signature(function).parameters.items():
        if each.kind is each.VAR_KEYWORD:
            found |= keys_of(*get_args(each.annotation))
        elif get_origin(each.annotation) is Annotated:
            hint, declared = get_args(each.annotation)
            found[name] = Parameter(name, hint, declared, each.default, each.kind)
    return found


def keys_of(group: type) -> dict[str, Parameter]:
    """The keys of a TypedDict."""
    annotated = {name: get_args(each) for name, each in group.__annotations__.items()}
    return {
        name: Parameter(name, hint, declared, declared.default, inspect.Parameter.KEYWORD_ONLY)
        for name, (hint, declared) in annotated.items()
    }


class Call(NamedTuple):
    """A command and its arguments, which a commit records. A command may amend them."""

    command: str
    parameters: Mapping[str, Parameter]
    given: dict[str, object]
    id: str
    # The user's SQL that it has run.
    queries: list[str]


def command_words(arguments: Iterable[object], options: Mapping[str, object]) -> list[str]:
    """What follows a command's name. None and False are left out, and a list repeats its flag."""
    places, flags = list(map(str, arguments)), []
    for name, given in options.items():
        for value in given if isinstance(given, list) else [given]:
            if value is not None and value is not False:
                flags += [flag(name)] if value is True else [flag(name), str(value)]
    has_dash = any(each.startswith("-") and each != "-" for each in places)
    return [*flags, "--", *places] if has_dash else [*places, *flags]


def command_line(command: str, arguments: Iterable[object], options: Mapping[str, object]) -> str:
    """A call as this system's shell takes it."""
    quote = for_powershell if os.name == "nt" else shlex.quote
    return " ".join(["lmsql", command, *map(quote, command_words(arguments, options))])


def for_powershell(word: str) -> str:
    """Double quotes are preferred, since cmd takes those too. Curly quotes count as straight."""
    if re.fullmatch(r"-[a-z-]*|\w[\w/:.@-]*", word):
        return word
    if re.search(r'["“”„$`%!\r\n]|\\$', word):
        return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
    return f'"{word}"'


def flattened(items: Iterable[object]) -> list[Any]:
    """Things given one by one or in lists, as one list."""
    nested = [item if isinstance(item, list | tuple) else [item] for item in items]
    return [each for item in nested for each in item]
