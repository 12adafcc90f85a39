"""Reads sql/, wherever the package is installed."""

from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any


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
