"""The `sql` command."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from lmsql.engine.session import Session

if TYPE_CHECKING:
    import polars as pl


def sql(session: Session, query: str, params: Mapping[str, object] | None = None) -> pl.DataFrame:
    """Run SQL on the warehouse's views and macros. `params` binds each `$name` in the query."""
    from lmsql.catalog.on_demand import Catalog

    session.explain(query)
    return Catalog(session).run(query, params)
