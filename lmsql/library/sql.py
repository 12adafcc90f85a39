"""The `sql` command."""

from collections.abc import Mapping

from lmsql.core.frames import DataFrame
from lmsql.engine.session import Session


def sql(
    session: Session,
    query: str,
    params: Mapping[str, object] | None = None,
    *,
    tables: Mapping[str, object] | None = None,
) -> DataFrame:
    """Run SQL on the warehouse's views and macros. `params` binds each `$name` in the query.

    `tables` names Polars, pandas or Arrow frames, which the query reads where they are.
    """
    from lmsql.catalog.on_demand import Catalog

    session.explain(query)
    catalog = Catalog(session)
    catalog.register({} if tables is None else tables)
    return catalog.run(query, params)
