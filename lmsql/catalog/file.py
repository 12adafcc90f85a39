"""The `catalog` command: the views and macros, for a DuckDB client with no lmsql."""

import glob
from pathlib import Path

from lmsql.catalog.macros import MACROS
from lmsql.core.errors import LmsqlError, require
from lmsql.core.files import replacing
from lmsql.core.frames import DataFrame
from lmsql.core.notices import notice
from lmsql.core.options import Location
from lmsql.corpus.lemmas import store_lemmas
from lmsql.engine.session import Session, known_frame
from lmsql.storage.folders import sha256_of
from lmsql.storage.store import MANIFEST


def catalog(session: Session, file: Location, *, replace: bool = False) -> DataFrame:
    """Write a DuckDB file that has the warehouse's views and macros. It copies no text."""
    from lmsql.catalog.file_macros import FileMacros
    from lmsql.catalog.views import views
    from lmsql.engine import user_sql

    path = Path(file).expanduser()
    require(path.suffix.lower() in (".duckdb", ".db"), f"End the name {path.name} in .duckdb.")
    if not session.manifest.entries():
        raise LmsqlError(f"Nothing is stored in {session.store.root}. Start with `lmsql add`.")
    if path.exists() and not replace and not user_sql.holds_only_a_catalog(path):
        raise LmsqlError(f"{path} holds more than a catalog. Name another file, or pass --replace.")
    store_lemmas(session, session.manifest.corpora)  # It changes the manifest.
    session.store.refresh()
    commands = [
        each
        for view in views().values()
        for each in view.definition(session, view.entries(session))
    ]
    commands += _status(session) + FileMacros(session).definitions()
    session.explain(";\n\n".join(commands))
    with replacing(path) as draft:
        draft.unlink()  # DuckDB will not open an empty file.
        user_sql.write_database(draft, commands)
    notice(
        "The catalog points at the warehouse's files. Write it again after you change or move "
        "the warehouse; its view catalog_status tells when."
    )
    rows = [*([name, "view"] for name in views()), *([name, "macro"] for name in MACROS)]
    return known_frame({"name": "varchar", "kind": "varchar"}, rows)


def _status(session: Session) -> list[str]:
    from lmsql.catalog.views import commenting
    from lmsql.engine.render import render

    manifest = session.store.root / MANIFEST
    view = render(
        "catalog_file/status",
        warehouse=str(session.store.root),
        manifest=glob.escape(str(manifest)),
        digest=sha256_of(manifest),
    )
    comment = "Whether this catalog still matches its warehouse."
    return [view, commenting("view", "catalog_status", comment)]
