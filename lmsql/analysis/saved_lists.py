"""A saved table in place of a file that lists words, such as a dictionary or some aliases."""

from typing import Any

from lmsql.core.errors import require
from lmsql.core.parameters import Location
from lmsql.engine.session import Session
from lmsql.storage.folders import read_stored

# The first two columns are required.
DICTIONARY = ("category", "term", "weight")
ALIASES = ("name", "alias", "type")


def saved_list(
    session: Session, name: Location, columns: tuple[str, str, str]
) -> list[tuple[Any, ...]] | None:
    """Its rows as text, just as they stand. None if no saved table has that name."""
    if not isinstance(name, str) or (saved := session.manifest.find_saved(name)) is None:
        return None
    import polars as pl

    require(
        not saved.is_view and saved.columns.keys() >= {*columns[:2]},
        f"'{saved.name}' must be a saved table with the columns {columns[0]}, {columns[1]} and "
        f"perhaps {columns[2]}. It is a {saved.kind} with {', '.join(saved.columns)}.",
    )
    table = pl.concat(map(read_stored, session.files(saved.name, [*saved.files()]).paths))
    cells = (pl.col(e) if e in table.columns else pl.lit(None).alias(e) for e in columns)
    return table.select(each.cast(pl.String) for each in cells).drop_nulls(columns[0]).rows()
