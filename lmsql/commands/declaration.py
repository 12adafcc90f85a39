"""`@command`: from a function's signature and docstring to a method of `Warehouse`, with its help.

The docstring is a one-line summary, then perhaps more, then an example after `>>>`.
"""

import functools
import inspect
import os
import reprlib
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from numbers import Integral, Real
from os import PathLike
from types import MethodType, NoneType, UnionType
from typing import (
    TYPE_CHECKING,
    Any,
    Concatenate,
    Generic,
    ParamSpec,
    Protocol,
    TypeVar,
    Union,
    get_args,
    get_origin,
)

from lmsql.commands import Entry, method_name
from lmsql.core.errors import OF_CONNECT, LmsqlError, UsageError, option, require, suggest
from lmsql.core.forks import require_polars
from lmsql.core.notebook_values import plain_number
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import Call, Parameter, keys_of, located, parameters_of

if TYPE_CHECKING:
    from lmsql.engine.session import Session

Arguments = ParamSpec("Arguments")
Outcome = TypeVar("Outcome")

_ALSO_FITS: dict[type, type] = {int: Integral, float: Real, bool: object}
_IN_WORDS = {
    str: "a string",
    int: "a whole number",
    float: "a number",
    PathLike: "a path",
    Sequence: "a list",
    Mapping: "a dict",
}


class Declaration:
    """What the fronts show of a function."""

    on_spark = has_textbook = False

    def __init__(self, function: Callable[..., object]) -> None:
        self.function = function
        self.description, _, self.example = (inspect.getdoc(function) or "").partition("\n\n>>> ")

    @functools.cached_property
    def parameters(self) -> dict[str, Parameter]:
        return parameters_of(self.function)

    @property
    def file_options(self) -> list[str]:
        """The options for reading files, which only the help of `add` describes."""
        shared = [each.declared for each in keys_of(LoadOptions).values()]
        names = [name for name, each in self.parameters.items() if each.declared in shared]
        return [] if self.function.__name__ == "add" else names

    @property
    def python_help(self) -> str:
        lines, hidden = [self.description, ""], self.file_options
        for name, each in self.parameters.items():
            if name not in hidden:
                first, rest = f"{'*' * each.is_variadic + name:<19}", " " * 19
                lines += textwrap.wrap(each.help, 92, initial_indent=first, subsequent_indent=rest)
        if hidden:
            lines += ["", "The other keywords are for reading files: see help(db.add)."]
        return "\n".join([*lines, "", f">>> {self.example}"])

    def describe(self, function: Callable[..., object]) -> None:
        """Have `help` show the parameters in words, and not as their annotations."""
        function.__doc__ = self.python_help  # First, while it has its annotations.
        declared = inspect.signature(function).parameters.values()
        bare = [each.replace(annotation=each.empty) for each in declared]
        vars(function)["__signature__"] = inspect.Signature(bare)

    def check(self, *args: Any, **kwargs: Any) -> None:
        """Refuse a keyword that it lacks, and a value that is out of range."""
        for name, value in self._given(args, kwargs):
            if name in self.parameters:
                self.parameters[name].check(value)
            elif name in OF_CONNECT:
                raise UsageError(f"Give `{name}` to lmsql.connect, not to a method.")
            elif name not in inspect.signature(self.function).parameters:
                raise UsageError(f"There is no option '{name}'.{suggest(name, self.parameters)}")

    @contextmanager
    def explaining_types(self, *args: Any, **kwargs: Any) -> Iterator[None]:
        """Blame a failure on an argument of the wrong type, if there is one.

        It looks only after a failure, so what works undeclared keeps working, such as a Path for
        a name.
        """
        try:
            yield
        except UsageError:
            raise
        except Exception as error:
            for name, value in self._given(args, kwargs):
                if (parameter := self.parameters.get(name)) and not _fits(value, parameter.hint):
                    is_plain = _fits(value, float | Sequence[str] | None)
                    if is_plain or not isinstance(error, LmsqlError):
                        raise _wrong_type(parameter, value) from error
            raise

    def _located(
        self, db: "_Opener", args: Sequence[Any], kwargs: Mapping[str, Any]
    ) -> tuple[Any, Any]:
        """The same arguments, with each address that stands for a file as an `Address`."""

        def own(name: str, value: Any) -> Any:
            if (found := located(value)) is value or name not in self.parameters:
                return value
            if PathLike not in self.parameters[name].types:
                return value
            require(db._opens_addresses, "The workbench opens no address. The command line does.")
            return found

        placed = [own(name, value) for name, value in self._given(args, {})]
        return (*placed, *args[len(placed) :]), {key: own(key, kwargs[key]) for key in kwargs}

    def _given(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
        by_place = [e for e in self.parameters.values() if e.kind < inspect.Parameter.KEYWORD_ONLY]
        for place, each in enumerate(by_place):
            values = args[place:] if each.is_variadic else args[place : place + 1]
            yield from ((each.name, value) for value in values)
        yield from kwargs.items()


class _Opener(Protocol):
    _opens_addresses: bool

    def _session(self, on_spark: bool) -> AbstractContextManager["Session"]: ...


class Command(Declaration, Generic[Arguments, Outcome]):
    """As an attribute of `Warehouse`, it is a method that runs in a session of its own."""

    def __init__(
        self,
        function: Callable[Concatenate["Session", Arguments], Outcome],
        on_spark: bool = False,
        has_textbook: bool = False,
        after_fork: bool = False,
    ) -> None:
        super().__init__(function)
        self._typed = function
        self.on_spark, self.has_textbook, self.after_fork = on_spark, has_textbook, after_fork

    def in_session(
        self, session: "Session", /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Outcome:
        """Run it in a session that is open. Whatever it commits records this call."""
        given: dict[str, Any] = {}
        for name, value in self._given(args, kwargs):
            is_variadic = name in self.parameters and self.parameters[name].is_variadic
            given[name] = [*given.get(name, []), value] if is_variadic else value
        name, outer = Entry("", self.function.__name__, "").name, session.call
        session.call = Call(name, self.parameters, given, os.urandom(4).hex(), [])
        session.prepared = functools.partial(_prepared, session)
        try:
            return self._typed(session, *args, **kwargs)
        finally:
            session.call = outer

    def __get__(self, db: _Opener | None, owner: type) -> Callable[Arguments, Outcome]:
        return self._method if db is None else MethodType(self._method, db)

    @functools.cached_property
    def _method(self) -> Callable[..., Outcome]:
        @functools.wraps(self.function, assigned=())
        def method(db: _Opener, /, *args: Any, **kwargs: Any) -> Outcome:
            if not self.after_fork:
                require_polars()
            args = tuple(map(plain_number, args))
            kwargs = {name: plain_number(value) for name, value in kwargs.items()}
            args, kwargs = self._located(db, args, kwargs)
            with self.explaining_types(*args, **kwargs):
                self.check(*args, **kwargs)
                with db._session(self.on_spark) as session:
                    return self.in_session(session, *args, **kwargs)

        # A notebook completes the keywords of this signature, which names each of `**options`.
        listed = [inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)]
        for name, each in self.parameters.items():
            listed.append(inspect.Parameter(name, each.kind, default=each.default))
        vars(method)["__signature__"] = inspect.Signature(listed)
        method.__doc__ = self.python_help
        # Pickle finds a method by these names.
        method.__name__ = method_name(self.function.__name__)
        method.__module__, method.__qualname__ = "lmsql.warehouse", f"Warehouse.{method.__name__}"
        return method


def command(
    *, on_spark: bool = False, has_textbook: bool = False, after_fork: bool = False
) -> Callable[[Callable[Concatenate["Session", Arguments], Outcome]], Command[Arguments, Outcome]]:
    """`on_spark` gives it `--engine`, and `has_textbook` gives it `--textbook`.

    `after_fork` says that it works in a forked process, where Polars would hang.
    """
    return lambda function: Command(function, on_spark, has_textbook, after_fork)


def _prepared(session: "Session", expression: str, corpus: str) -> str:
    from lmsql.catalog.conditions import prepared

    return prepared(session, expression, corpus)


def _fits(value: Any, hint: Any) -> bool:
    if get_origin(hint) in (Union, UnionType):
        return any(_fits(value, member) for member in get_args(hint))
    kind = get_origin(hint) or hint
    if kind in (Sequence, Iterable) and isinstance(value, Sequence):
        return not isinstance(value, bytes) and all(_fits(x, get_args(hint)[0]) for x in value)
    return hint is Any or isinstance(value, _ALSO_FITS.get(kind, kind))


def _wrong_type(parameter: Parameter, value: object) -> UsageError:
    kinds = (kind for kind in parameter.types if kind is not NoneType)
    *others, last = dict.fromkeys(_IN_WORDS.get(kind, "a table") for kind in kinds)
    wanted = f"{', '.join(others)} or {last}" if others else last
    wanted += " of them" if others and last == _IN_WORDS[Sequence] else ""
    return UsageError(f"{option(parameter.name)} takes {wanted}, not {reprlib.repr(value)}.")
