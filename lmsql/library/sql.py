"""The `sql` command."""

from collections.abc import Mapping

from lmsql.core.frames import DataFrame
from lmsql.engine.session import Session


def sql(session: Session, query: str, params: Mapping[str, object] | None = None) -> DataFrame:
    """Run SQL on the warehouse's views and macros. `params` binds each `$name` in the query."""
    from lmsql.catalog.on_demand import Catalog

    session.explain(query)
    return Catalog(session).run(query, params)
