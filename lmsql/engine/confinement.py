"""Keeps SQL that was typed in a browser from writing, and from reading outside the warehouse."""

import json
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

import duckdb

from lmsql.core.errors import require
from lmsql.engine import user_sql
from lmsql.engine.render import literal

# Others write logs and profiles, or run SQL that is held in a string.
_TABLE_FUNCTIONS = {
    *("range", "generate_series", "unnest", "repeat", "json_each", "json_tree", "read_parquet"),
    *("duckdb_columns", "duckdb_functions", "duckdb_views"),
}
_READING_NODES = {"SELECT_NODE", "SET_OPERATION_NODE", "CTE_NODE", "RECURSIVE_CTE_NODE"}
# What the engine itself sets while it works.
_STILL_SET = ("threads", "async_threads", "disabled_optimizers", "preserve_insertion_order")
_ELSEWHERE = "`lmsql sql`, on the command line, has no such limit."


def confine(connection: duckdb.DuckDBPyConnection, folders: Sequence[Path]) -> None:
    """From now on the database opens files in these folders alone. It cannot be undone."""
    for setting in (
        f"allowed_directories = [{', '.join(literal(str(each)) for each in folders)}]",
        f"allowed_configs = [{', '.join(map(literal, _STILL_SET))}]",
        "python_enable_replacements = false",
        "autoload_known_extensions = false",
        "enable_external_access = false",
        "lock_configuration = true",
    ):
        user_sql.execute(connection, f"set {setting}")


def require_reading(
    connection: duckdb.DuckDBPyConnection, script: str, macros: Collection[str]
) -> None:
    """Refuse all but queries, since even a confined database can write to its own folders."""
    refusal = f"The workbench runs only queries that read, such as `select`. {_ELSEWHERE}"
    for query in user_sql.statements(connection, script):
        (parsed,) = connection.execute("select json_serialize_sql(?)", [query]).fetchall()[0]
        tree = json.loads(parsed)
        require(not tree["error"] and user_sql.only_reads(connection, query), refusal)
        for node in _nodes(tree):
            kind = str(node.get("type"))
            require(kind in _READING_NODES or not kind.endswith("_NODE"), refusal)
            if kind == "TABLE_FUNCTION":
                name = str(node["function"].get("function_name")).lower()
                require(
                    name in _TABLE_FUNCTIONS or name in macros,
                    f"The workbench reads the warehouse and nothing else, so it has no {name}(). "
                    f"Its macros are {', '.join(macros)}. {_ELSEWHERE}",
                )


def _nodes(tree: object) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for each in tree:
            yield from _nodes(each)
