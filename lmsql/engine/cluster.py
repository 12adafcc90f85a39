"""Which Spark a command is to run on, as the user names it."""

from __future__ import annotations

import importlib.util
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lmsql.core.choices import EngineName, choose
from lmsql.core.errors import LmsqlError, option, require

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


@dataclass(frozen=True)
class Cluster:
    """With neither a master nor a session, Spark's own configuration decides."""

    master: str | None = None
    session: SparkSession | None = None

    @classmethod
    def of(
        cls, engine: str | None, master: str | None, session: SparkSession | None
    ) -> Cluster | None:
        """None stands for DuckDB. Naming a master or a session is enough to choose Spark."""
        named = master is not None or session is not None
        chosen = choose(EngineName, engine or ("spark" if named else "duckdb"))
        if chosen is EngineName.DUCKDB:
            require(
                not named,
                f"{option('spark_master')} goes with {option('engine', 'spark')}, not duckdb.",
            )
            return None
        require(master is None or session is None, "Give spark_master or spark_session, not both.")
        return cls(master, session)


def require_extra() -> None:
    if not all(importlib.util.find_spec(package) for package in ("pyspark", "sqlglot")):
        raise LmsqlError(
            f"{option('engine', 'spark')} needs the extra `spark`. In lmsql's folder: pip "
            "install '.[spark]'"
        )
