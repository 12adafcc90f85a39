"""Turns relations into SQL text. This is the one place where values are quoted."""

import glob
import math
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemBytecodeCache, FunctionLoader, StrictUndefined
from jinja2.bccache import Bucket

from lmsql.core import symbols
from lmsql.core.errors import UsageError
from lmsql.engine.relations import Files, Relation, Source, Sql, Staged

Substitution = Callable[[Source], Source]

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_LEADING_WITH = re.compile(r"\A((?:--.*\n)*)with ")
_FILLED_LINE = re.compile(r"^(?=.)", re.MULTILINE)
_LOCAL_NAME = re.compile(r"^(?:with )?(\w+) as \($", re.MULTILINE)


def sql_folder() -> Traversable:
    return files("lmsql.sql")


@cache
def read_sql_file(name: str) -> str:
    return sql_folder().joinpath(name).read_text(encoding="utf-8")


@cache
def documentation(kind: str) -> dict[str, Any]:
    """The comments and columns of the `views` or the `macros`."""
    import tomllib

    return tomllib.loads(read_sql_file(f"catalog/{kind}.toml"))


def literal(value: object) -> str:
    match value:
        case Sql():
            return value
        case None:
            return "null"
        case bool() | int():
            return str(value).lower()
        case float() if math.isfinite(value):
            # Without an exponent, a number with a point is a decimal, which loses digits.
            return repr(value) if "e" in repr(value) else f"{value!r}e0"
        case float():
            return f"cast('{value}' as double)"
        case str():
            return _string(value)
        case Files():
            return _scan(value)
        case list() | tuple():
            return ", ".join(map(literal, value))
    raise TypeError(f"{value!r} cannot be written in SQL")


def quoted(text: str) -> Sql:
    """A string in plain quotes, line breaks and all."""
    return Sql("'" + text.replace("'", "''") + "'")


def _string(value: str) -> str:
    if re.search(r"[\ud800-\udfff]", value):
        raise UsageError(f"{value!a} is not valid UTF-8. Check the terminal's encoding.")
    escaped, changes = _UNPRINTABLE.subn(
        lambda found: f"' || chr({ord(found[0])}) || '", quoted(value)
    )
    return f"({escaped})" if changes else escaped


def _scan(table: Files) -> str:
    # DuckDB reads a path as a glob.
    paths = [_string(glob.escape(str(path))) for path in table.paths]
    listed = paths[0] if len(paths) == 1 else "[\n    " + ",\n    ".join(paths) + "\n]"
    return f"read_parquet({listed}{scan_options(table)})"


def scan_options(table: Files) -> str:
    """DuckDB would read a folder named a=b as a column."""
    options = ", union_by_name = true" if table.ragged else ""
    if any("=" in str(path) for path in table.paths):
        options += ", hive_partitioning = false"
    return options


def history(n: int, of: str = "") -> Sql:
    """The columns that hold an n-gram's history, nearest word first.

    A unigram's is the constant h0, so that one formula serves every order.
    """
    prefix = f"{of}." if of else ""
    return Sql(", ".join(f"{prefix}h{k}" for k in range(min(1, n - 1), n)))


def words(n: int) -> Sql:
    """The columns that hold an n-gram in reading order."""
    return Sql(", ".join(f"w{k}" for k in range(1, n + 1)))


class _Compiled(FileSystemBytecodeCache):
    """Templates as compiled, kept by checksum beside their files, as Python keeps its own."""

    def __init__(self) -> None:
        # Change the number with the settings of `_environment`, which the checksum leaves out.
        super().__init__(str(sql_folder() / "__pycache__"), "jinja-1-%s.cache")

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # A full disk or a read-only install must not fail a query.
            Path(self.directory).mkdir(exist_ok=True)
            super().dump_bytecode(bucket)


@cache
def _environment() -> Environment:
    environment = Environment(
        # Compiling the files that a command uses is a tenth of a short one.
        bytecode_cache=_Compiled(),
        loader=FunctionLoader(read_sql_file),
        undefined=StrictUndefined,
        finalize=literal,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["sql"] = Sql
    environment.globals.update(
        history=history,
        words=words,
        comma=lambda loop, separator=",": Sql("" if loop.last else separator),
        BOS=symbols.BOS,
        EOS=symbols.EOS,
        UNK=symbols.UNK,
        FIRST_WORD=symbols.FIRST_WORD,
    )
    for name in re.findall(r"{% macro (\w+)", read_sql_file("macros.jinja")):
        environment.globals[name] = partial(_call_macro, name)
    return environment


def _call_macro(name: str, *arguments: object) -> Sql:
    return Sql(
        getattr(_environment().get_template("macros.jinja").module, name)(*arguments).strip()
    )


def render(template: str, **arguments: object) -> Sql:
    """A file of sql/, filled in with arguments that are not relations."""
    return Sql(_environment().get_template(f"{template}.sql").render(arguments).strip())


@cache
def _local_names(template: str) -> list[str]:
    return _LOCAL_NAME.findall(read_sql_file(f"{template}.sql"))


class Step(NamedTuple):
    name: str
    relation: Relation
    body: str

    @property
    def with_its_file(self) -> str:
        return f"-- sql/{self.relation.template}.sql\n{self.body}"


class _Steps:
    """The relations that a statement depends on, each once, under names that do not collide."""

    def __init__(self, in_place_of: Substitution) -> None:
        self._in_place_of = cache(in_place_of)
        self.definitions: list[Step] = []
        self._names: dict[Relation, Sql] = {}
        self._taken: set[str] = set()

    def body(self, relation: Relation) -> str:
        self._taken.update(_local_names(relation.template))
        arguments = {key: self._named(value) for key, value in relation.arguments.items()}
        return render(relation.template, **arguments)

    def _named(self, value: object) -> object:
        if isinstance(value, list | tuple):
            return [self._named(item) for item in value]
        if isinstance(value, dict):
            return {key: self._named(item) for key, item in value.items()}
        if isinstance(value, Files | Relation | Staged):
            value = self._in_place_of(value)
        if not isinstance(value, Relation):
            return value
        if value not in self._names:
            body = self.body(value)
            name, copy = value.name, 1
            while name in self._taken:
                copy += 1
                name = f"{value.name}_v{copy}"
            self._taken.add(name)
            self._names[value] = Sql(name)
            self.definitions.append(Step(name, value, body))
        return self._names[value]


def steps(relation: Relation, in_place_of: Substitution = lambda source: source) -> list[Step]:
    """The relation, after all that it depends on."""
    found = _Steps(in_place_of)
    last = Step(relation.name, relation, found.body(relation))
    return [*found.definitions, last]


def statement(relation: Relation, in_place_of: Substitution = lambda source: source) -> Sql:
    """One self-contained query. An engine may put a table of its own in place of any source."""
    *earlier, last = steps(relation, in_place_of)
    if not earlier:
        return Sql(last.with_its_file)
    named = [f"{e.name} as (\n{_FILLED_LINE.sub('    ', e.with_its_file)}\n)" for e in earlier]
    body, continues = _LEADING_WITH.subn(r"\1", last.with_its_file)
    return Sql("with " + ",\n\n".join(named) + ("," if continues else "") + "\n\n" + body)
