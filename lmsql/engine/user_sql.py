"""SQL that a user wrote: what it names, reads and writes, running it, and confining it."""

import glob
import json
import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, TypeVar

import duckdb

from lmsql.core.errors import UsageError, require
from lmsql.core.parameters import located
from lmsql.core.threads import interruptibly
from lmsql.engine.databases import Connection
from lmsql.engine.failures import reworded
from lmsql.engine.render import literal
from lmsql.engine.user_results import Rows

Parameters = Mapping[str, object] | None
Taken = TypeVar("Taken")
Node = dict[str, Any]
_REMEDY = 'The query "show tables" lists the relations, and "describe NAME" their columns.'
# With these, a statement may read any relation, by a name that it works out.
BY_A_STRING = {"query", "query_table"}

_CLAUSES = {"select": False, "where": False, "by": False, "from": True, "join": True, "table": True}
_CREATING = re.compile(
    r"create (or replace )?(temp\w* )?(table|view)( if not exists)?|alter \w+ \S+ rename to"
)
_MOST_BEFORE_A_NAME = 10
_COMMENTS = ("--", "/*")
_READER = re.compile(r"(?i)read_\w+|parquet_\w+|\w+_scan\b|sniff_csv")
_QUOTED = re.compile(r"""(?s)(['"])((?:(?!\1).|\1\1)*)\1""")
# DuckDB takes `from words.csv` for a file.
_UNQUOTED_FILE = re.compile(r"(?i)(?:\bfrom|\bjoin|,)\s*(\w+(?:\.\w+)+)")
_WRITING = re.compile(r"(explain (\w+ )*|prepare \S+ as )?(copy|export database)( |$)")
_PLACE = re.compile(
    r"""(?six) (\$\w*\$).*?\1 | \$\w+ | e'(?:[^'\\]|\\.|'')*' | (?:'[^']*'\s*)+
    | (?P<name> (?:"[^"]*")+ | \w+(?:\.\w+)* )"""
)

# Others write logs and profiles, or run SQL that is held in a string.
_TABLE_FUNCTIONS = {
    *("range", "generate_series", "unnest", "repeat", "json_each", "json_tree", "read_parquet"),
    *("duckdb_columns", "duckdb_functions", "duckdb_views"),
}
_READING_NODES = {"SELECT_NODE", "SET_OPERATION_NODE", "CTE_NODE", "RECURSIVE_CTE_NODE"}
# What the engine itself sets while it works.
_STILL_SET = ("threads", "async_threads", "disabled_optimizers", "preserve_insertion_order")
_ELSEWHERE = "The command line has no such limit."


@dataclass(frozen=True)
class Target:
    """The file or folder that a statement writes, and the statement's text on either side."""

    name: str
    before: str
    after: str
    # False for a `copy` that is only explained or prepared.
    is_written_now: bool


@dataclass(frozen=True)
class Mention:
    """A name in a query, in lower case. If it is called, `call` is its bracketed arguments."""

    name: str
    call: str | None
    # False where it can only be a column, as `tokens` is in `select tokens from corpora`.
    may_be_table: bool
    # Whether it is the name that the statement gives to a table or view.
    is_created: bool


def statements(connection: Connection, script: str) -> list[str]:
    with reworded("Check the query's spelling and punctuation."):
        connection.extract_statements(script)
    pieces, start = [], 0
    encoded = script.encode()
    for offset, token in _tokens(encoded):
        if token.startswith(";"):
            pieces.append(encoded[start:offset].decode())
            start = offset + 1
    return [piece for piece in [*pieces, encoded[start:].decode()] if duckdb.tokenize(piece)]


def only_reads(connection: Connection, script: str) -> bool:
    kinds = {each.type for each in connection.extract_statements(script)}
    return kinds <= {duckdb.StatementType.SELECT}


def require_rows(connection: Connection, script: str) -> None:
    """Before it runs. Of a statement that writes, DuckDB gives a count, which is no result."""
    for last in statements(connection, script)[-1:]:
        writes = re.match(r"(create|insert|update|delete|drop|alter|copy) ", opening(last))
        require(not writes, "The last statement gives no rows to keep. End with a `select`.")


def parse_tree(connection: Connection, query: str) -> list[Node]:
    """Every node of a statement. Empty unless it is a `select` that parses."""
    nodes: list[Node] = []

    def noted(node: Node) -> Node:
        nodes.append(node)
        return node

    try:
        tree = connection.execute("select json_serialize_sql(?)", [query]).fetchall()[0][0]
        return [] if json.loads(tree, object_hook=noted)["error"] else nodes
    except (duckdb.Error, RecursionError):  # If the query is at fault, running it will say why.
        return []


def is_complete(script: str) -> bool:
    """Whether the last statement has its semicolon, outside any string or comment."""
    # A word on a further line is a token of its own only if no string is still open.
    tokens = [token for _, token in _tokens(f"{script}\nend".encode())]
    return len(tokens) > 1 and tokens[-1] == "end" and tokens[-2].startswith(";")


def is_expression(text: str) -> bool:
    """Whether the text, put between brackets, would stay between them."""
    wrapped = f"({text}\n)".encode()
    tokens = list(_tokens(wrapped))
    has_one_statement = not any(token.startswith(";") for _, token in tokens)
    return len(tokens) > 2 and has_one_statement and _call(wrapped, tokens, 0) == wrapped.decode()


def mentions(query: str) -> Iterator[Mention]:
    """Every identifier and string in a statement, which is enough to tell what it needs."""
    encoded = query.encode()
    tokens = list(_tokens(encoded))
    takes_tables = [True]  # The present clause, at each depth of brackets.
    before: list[str] = []
    for index, (_, token) in enumerate(tokens):
        if token.startswith("("):
            takes_tables.append(takes_tables[-1])
        elif token.startswith(")") and len(takes_tables) > 1:
            takes_tables.pop()
        elif name := re.match(r"""["']?((?<=")[\w-]+|\w+)""", token):
            takes_tables[-1] = _CLAUSES.get(name[0].lower(), takes_tables[-1])
            is_created = bool(_CREATING.fullmatch(" ".join(before)))
            call = _call(encoded, tokens, index + 1)
            yield Mention(name[1].lower(), call, takes_tables[-1] or is_created, is_created)
            before = [*before, name[0].lower()][:_MOST_BEFORE_A_NAME]


def files_named(query: str, parameters: Parameters = None) -> Iterator[str]:
    """What may be files that a statement reads. A name that the query computes is not found."""
    tokens = [token for _, token in _tokens(query.encode()) if not token.startswith(_COMMENTS)]
    has_reader = any(_READER.match(token) for token in tokens)
    for before, token in zip(["", *tokens], tokens, strict=False):
        if quoted := _QUOTED.match(token):
            names: list[object] = [quoted[2].replace(quoted[1] * 2, quoted[1])]
        else:
            given = (parameters or {}).get(token.strip()) if before == "$" else None
            names = list(given) if isinstance(given, list | tuple) else [given]
        # Any other string may be a regular expression, which as a glob could list a whole disk.
        may_be_glob = has_reader or before.strip().lower() in ("from", "join")
        for name in (os.fspath(x) for x in names if isinstance(x, str | os.PathLike)):
            yield (path := os.path.expanduser(located(name)))  # noqa: PTH111
            if may_be_glob and "\0" not in path:
                yield from glob.iglob(path, recursive=True)  # noqa: PTH207
    yield from _UNQUOTED_FILE.findall(query)


def target(connection: Connection, query: str, parameters: Parameters) -> Target | None:
    """Where `copy … to` or `export database` writes, if that is on this machine."""
    encoded = query.encode()
    tokens = [each for each in _tokens(encoded) if not each[1].startswith(_COMMENTS)]
    outer, depth = {}, 0  # The words outside all brackets, by the number of their token.
    for index, (_, token) in enumerate(tokens):
        depth += token.startswith("(") - token.startswith(")")
        if depth == 0 and (word := re.match(r"""["']?\w+""", token)):
            outer[index] = word[0].lower()
    writing = _WRITING.match(" ".join(outer.values()))
    if not writing or "from" in outer.values():
        return None
    first = next((index + 1 for index, word in outer.items() if word == "to"), 2)
    if first >= len(tokens):
        return None
    before, rest = encoded[: tokens[first][0]].decode(), encoded[tokens[first][0] :].decode()
    place = _PLACE.match(rest)
    written = place[0] if place else _call(encoded, tokens, first) or ""
    if place and place["name"]:
        name = None if written.lower() == "stdout" else written.strip('"').replace('""', '"')
    else:
        (name,) = constants(connection, f"select [({written})::varchar]", parameters) or [None]
    if not name or "://" in (name := name.removeprefix("file://")):
        return None
    return Target(name, before, rest[len(written) :], writing[0].startswith("copy"))


def _tokens(query: bytes) -> Iterator[tuple[int, str]]:
    """Each token's offset in bytes, and the text from there to the next token."""
    starts = [offset for offset, _ in duckdb.tokenize(query.decode())]
    for start, end in zip(starts, [*starts[1:], len(query)], strict=False):
        yield start, query[start:end].decode()


def _call(query: bytes, tokens: list[tuple[int, str]], first: int) -> str | None:
    depth = 0
    for index in range(first, len(tokens)):
        offset, token = tokens[index]
        depth += token.startswith("(") - token.startswith(")")
        if depth <= 0:
            return query[tokens[first][0] : offset + 1].decode() if index > first else None
    return None


def constants(
    connection: Connection, query: str, parameters: Parameters
) -> list[str | None] | None:
    """The list that a query returns, or None if it cannot be evaluated on its own."""
    try:
        rows = connection.execute(query, _used(query, parameters)).fetchall()
    except duckdb.Error:
        return None
    return list(rows[0][0])


@contextmanager
def keeping_row_order(connection: Connection) -> Iterator[None]:
    """DuckDB's default, which `limit` and `offset` rely on. lmsql's own queries do without."""

    def keep(value: bool) -> None:
        # After an error in the user's transaction, DuckDB takes nothing but its end.
        with suppress(duckdb.Error):
            connection.execute(f"set preserve_insertion_order = {value}")

    keep(True)
    try:
        yield
    finally:
        keep(False)


def register(connection: Connection, name: str, frame: object) -> None:
    """Let queries read a frame in memory, until the connection closes."""
    try:
        connection.register(name, frame)
    except duckdb.Error as error:
        raise UsageError(
            f"The table '{name}' is a {type(frame).__name__} that SQL cannot read. "
            "Give a Polars, pandas or Arrow frame with at least one column."
        ) from error


def execute(connection: Connection, command: str, remedy: str = "") -> None:
    with reworded(remedy):
        connection.execute(command).fetchall()


def run(
    connection: Connection, query: str, parameters: Parameters, take: Callable[[Rows], Taken]
) -> Taken | None:
    """What `take` makes of a statement's rows. None if it is of a kind that returns none."""
    with keeping_row_order(connection), reworded(_REMEDY):
        rows = connection.sql(query, params=_used(query, parameters) or None)
        return None if rows is None else interruptibly(partial(take, rows), connection.interrupt)


def with_values(script: str, parameters: Parameters) -> str:
    """The same SQL with each `$name` written out, so that it can be kept, and runs lazily."""
    encoded = script.encode()
    tokens = list(_tokens(encoded))
    for (start, sign), (offset, token) in reversed(list(pairwise(tokens))):
        name = re.match(r"\w+", token)
        if sign == "$" and name and parameters and name[0] in parameters:
            value = parameters[name[0]]
            with reworded(""):
                written = literal(value) if type(value) is str else duckdb.ConstantExpression(value)
            end = offset + len(name[0].encode())
            encoded = encoded[:start] + f"({written})".encode() + encoded[end:]
    return encoded.decode()


def opening(query: str) -> str:
    """A statement's first few words, in lower case and without comments or quotes."""
    words = (re.match(r'"?([\w-]*)', token) for _, token in _tokens(query.encode()))
    found = (word[1].lower() for word in words if word and word[1].strip("-"))
    return " ".join(islice(found, _MOST_BEFORE_A_NAME))


def _used(query: str, parameters: Parameters) -> dict[str, object]:
    """DuckDB refuses a parameter that the statement does not name."""
    given = parameters or {}
    return {name: value for name, value in given.items() if re.search(rf"\${name}\b", query)}


def confine(connection: Connection, folders: Sequence[Path]) -> None:
    """From now on the database opens files in these folders alone. It cannot be undone."""
    for setting in (
        f"allowed_directories = [{', '.join(literal(str(each)) for each in folders)}]",
        f"allowed_configs = [{', '.join(map(literal, _STILL_SET))}]",
        "python_enable_replacements = false",
        "autoload_known_extensions = false",
        "enable_external_access = false",
        "lock_configuration = true",
    ):
        execute(connection, f"set {setting}")


def require_reading(connection: Connection, script: str, macros: Collection[str]) -> None:
    """Refuse all but queries, since even a confined database can write to its own folders."""
    refusal = f"The workbench runs only queries that read, such as `select`. {_ELSEWHERE}"
    for query in statements(connection, script):
        nodes = parse_tree(connection, query)
        require(bool(nodes) and only_reads(connection, query), refusal)
        for node in nodes:
            kind = str(node.get("type"))
            require(kind in _READING_NODES or not kind.endswith("_NODE"), refusal)
            if kind == "TABLE_FUNCTION":
                name = str(node["function"].get("function_name")).lower()
                require(
                    name in _TABLE_FUNCTIONS or name in macros,
                    f"The workbench reads the warehouse and nothing else, so it has no {name}(). "
                    f"Its macros are {', '.join(macros)}. {_ELSEWHERE}",
                )
