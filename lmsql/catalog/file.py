"""Writes the catalog file, which gives other DuckDB clients the views and macros."""

from __future__ import annotations

import glob
import re
import shutil
from pathlib import Path
from typing import Any

import duckdb

from lmsql.catalog.macros import (
    MACROS,
)
from lmsql.catalog.ready_macros import ReadyMacros, only_lmsql, stale
from lmsql.catalog.saved import define_all
from lmsql.catalog.scalars import SCALARS
from lmsql.catalog.views import commenting, metadata_types, views
from lmsql.core.errors import LmsqlError, option
from lmsql.core.outputs import output_draft
from lmsql.corpus.derived.lemmas import store_lemmas
from lmsql.engine.failures import reworded
from lmsql.engine.relations import identifier
from lmsql.engine.render import render
from lmsql.engine.session import Session
from lmsql.storage.folders import sha256_of
from lmsql.storage.store import MANIFEST

_INNER_MACROS = ("lmsql_entry", "lmsql_table", "lmsql_query", "lmsql_stale")
_CHANGED = "The warehouse has changed or moved. Write the catalog again with `lmsql catalog`."
# DuckDB opens a view's files before it runs any check, and its error for a missing one quotes the
# glob. So a table's first files end in a class of characters that matches the t of .parquet.
_LAST_LETTER = "[t (the warehouse has changed, so write the catalog again)]"
_IS_CURRENT = "(select if(is_current, true, lmsql_stale()) from catalog_status)"
_OFFLINE: dict[str, Any] = {"autoinstall_known_extensions": False}


def write_catalog(session: Session, path: Path, replace: bool) -> list[str]:
    """Returns the names that the user's own tables, views or macros in the file keep."""
    contents = _contents(path)
    if path.exists() and not contents and not replace:
        raise LmsqlError(
            f"{path} is not a catalog. Name another file, or pass {option('replace', True)}."
        )
    kinds = dict.fromkeys(views(), "view") | {"catalog_status": "view"}
    names = {*kinds.items(), *((name, "macro table") for name in MACROS)}
    names |= {(name, "macro") for name in SCALARS}
    dropped = [
        render("catalog/file/drop", kind=kind, name=identifier(name))
        for kind, name, is_ours in contents
        if is_ours and ((name, kind) in names or (kind == "macro" and name in _INNER_MACROS))
    ]
    taken = names & {
        (name.lower(), "view" if kind == "table" else kind)
        for kind, name, is_ours in contents
        if not is_ours
    }
    commands = _definitions(session, taken)
    session.explain(";\n\n".join(commands))
    with output_draft(path) as draft:
        if contents:
            shutil.copyfile(path, draft)
        else:
            draft.unlink()  # DuckDB will not open an empty file.
        with reworded(""), duckdb.connect(str(draft), config=_OFFLINE) as connection:
            for command in dropped + commands:
                connection.execute(command).fetchall()
            kept = define_all(session, connection, _IS_CURRENT)
    return sorted([*kept, *(name for name, _ in taken)])


def _contents(path: Path) -> list[tuple[str, str, bool]]:
    """The kind and name of all that a catalog file has, and whether lmsql may have written it.

    Empty if the file is no catalog.
    """
    if not path.is_file():
        return []
    # Opening it for writing takes in the log that a client left, which a copy would lose.
    has_log = Path(f"{path.resolve()}.wal").exists()
    try:
        with duckdb.connect(str(path), read_only=not has_log) as connection:
            found = connection.execute(render("catalog/file/contents")).fetchall()
    except duckdb.Error as error:
        if not re.search(r"(?i)\block\b|already open|another process|existing conn", str(error)):
            return []
        raise LmsqlError(f"A program has {path} open. Close it there, and try again.") from error
    return found if ("view", "catalog_status", True) in found else []


def _definitions(session: Session, taken: set[tuple[str, str]]) -> list[str]:
    root, commands = session.store.root, _status(session)
    store_lemmas(session, session.manifest.corpora)
    for name, view in views().items():
        check = stale(view.columns)
        if name == "documents":
            check = stale([*view.columns, *metadata_types(session, session.manifest.corpora)])
        elif name == "evaluations":  # The manifest does not list them.
            logs = "evaluations/lmsql-*.json"
            count = len(list(root.glob(logs)))
            check = stale(view.columns, f"{glob.escape(str(root))}/{logs}", count)
        if (name, "view") not in taken:
            commands += view.definition(session, view.entries(session), [check])
    macros = [macro for name, macro in MACROS.items() if (name, "macro table") not in taken]
    commands += ReadyMacros(session).definitions(macros)
    for name, (_, comment) in SCALARS.items():
        if (name, "macro") not in taken:
            refusal = only_lmsql(f"work out {name}()")
            commands.append(render("catalog/file/scalar", name=name, refusal=refusal))
            commands.append(commenting("macro", name, comment))
    first_file = re.compile(r"(lmsql-[0-9a-f]{16}[/\\][\w-]+-\d\.parque)t'")
    return [first_file.sub(rf"\1{_LAST_LETTER}'", command) for command in commands]


def _status(session: Session) -> list[str]:
    manifest = session.store.root / MANIFEST
    view = render(
        "catalog/file/status",
        warehouse=str(session.store.root),
        manifest=glob.escape(str(manifest)),
        message=_CHANGED,
        state=session.manifest.state(),
        digest=sha256_of(manifest),
    )
    comment = "Whether this catalog still matches its warehouse."
    return [view, commenting("view", "catalog_status", comment)]
