"""Explains a failed call by an argument of the wrong type, going by the function's annotations.

It looks only after a failure. So whatever works keeps working, such as a Path for a name or NumPy's
numbers, and a call that succeeds pays nothing.
"""

import inspect
import reprlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from numbers import Integral, Real
from os import PathLike
from types import NoneType, SimpleNamespace, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from lmsql.core.errors import LmsqlError, UsageError
from lmsql.core.options import Location

_ALSO_FITS: dict[type, type] = {int: Integral, float: Real, bool: object}
_PLAIN = float | Sequence[str] | None
_IN_WORDS = {
    str: "a string",
    int: "a whole number",
    float: "a number",
    PathLike: "a path",
    Sequence: "a list",
    Mapping: "a dict",
}


@contextmanager
def explaining_types(
    function: Callable[..., object], args: Sequence[object], kwargs: Mapping[str, object]
) -> Iterator[None]:
    """`args` leave out a command's session."""
    try:
        yield
    except UsageError:
        raise
    except Exception as error:
        for name, value, hint in _arguments(function, args, kwargs):
            # An error of lmsql's own stands, if the value may be one that works undeclared.
            is_suspect = _fits(value, _PLAIN) or not isinstance(error, LmsqlError)
            if is_suspect and not _fits(value, hint):
                raise UsageError(
                    f"`{name}` takes {_described(hint)}, not {reprlib.repr(value)}."
                ) from error
        raise


def _arguments(
    function: Callable[..., object], args: Sequence[object], kwargs: Mapping[str, object]
) -> Iterator[tuple[str, object, Any]]:
    """The name, value and annotation of each argument that was given."""
    import polars as pl
    import pyarrow as pa

    parameters = dict(inspect.signature(function).parameters)
    parameters.pop("session", None)
    try:
        given = inspect.Signature(list(parameters.values())).bind(*args, **kwargs).arguments
    except TypeError:  # Python has already said what is missing or unknown.
        return
    # The annotations name these, which their modules import only for the type checker.
    unimported = {"pl": pl, "pa": pa, "Location": Location, "SparkSession": object}
    annotated = SimpleNamespace(__annotations__={key: parameters[key].annotation for key in given})
    hints = get_type_hints(annotated, inspect.unwrap(function).__globals__, unimported)
    for name, value in given.items():
        parameter = parameters[name]
        if parameter.kind is parameter.VAR_POSITIONAL:
            yield from ((name, each, hints[name]) for each in value)
        elif parameter.kind is parameter.VAR_KEYWORD:
            for group in map(get_type_hints, get_args(hints[name])):
                yield from ((key, each, group.get(key, Any)) for key, each in value.items())
        else:
            yield name, value, hints[name]


def _choices(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def _fits(value: Any, hint: Any) -> bool:
    if len(choices := _choices(hint)) > 1:
        return any(_fits(value, choice) for choice in choices)
    kind = get_origin(hint) or hint
    if kind is Sequence and isinstance(value, Sequence):
        return not isinstance(value, bytes) and all(_fits(x, get_args(hint)[0]) for x in value)
    return hint is Any or isinstance(value, _ALSO_FITS.get(kind, kind))


def _described(hint: Any) -> str:
    kinds = (get_origin(choice) or choice for choice in _choices(hint) if choice is not NoneType)
    *others, last = dict.fromkeys(_IN_WORDS.get(kind, "a table") for kind in kinds)
    listed = f"{', '.join(others)} or {last}" if others else last
    return listed + (" of them" if others and last == _IN_WORDS[Sequence] else "")
