"""Giving SQL the warehouse."""

import glob
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from lmsql.catalog.macros import MACROS
from lmsql.commands.declaration import command
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import notice, some, warn
from lmsql.core.outputs import guarding, output_draft
from lmsql.core.parameters import (
    Argument,
    DataFrame,
    Keyword,
    Location,
    Option,
)
from lmsql.corpus.lemmas import store_lemmas
from lmsql.engine.relations import identifier
from lmsql.engine.session import Session, known_frame
from lmsql.storage.folders import sha256_of
from lmsql.storage.store import MANIFEST

_INNER_MACROS = ("lmsql_table", "lmsql_query", "lmsql_stale")
_CHANGED = "The warehouse has changed or moved. Write the catalog again with `lmsql catalog`."
# DuckDB opens a view's files before it runs any check, and its error for a missing one quotes the
# glob. So a table's first files end in a class of characters that matches the t of .parquet.
_LAST_LETTER = "[t (the warehouse has changed, so write the catalog again)]"


@command()
def sql(
    session: Session,
    query: Annotated[
        str | None, Argument("On the command line, - is standard input, and none opens a shell.")
    ] = None,
    params: Annotated[
        Mapping[str, object] | None, Keyword("A value for each $name in the query.")
    ] = None,
    *,
    file: Annotated[Location | None, Option("Read the query from a file.", "FILE")] = None,
    tables: Annotated[
        Mapping[str, object] | None,
        Keyword("Polars, pandas or Arrow frames by name, which the query reads where they are."),
    ] = None,
) -> DataFrame:
    """Run SQL on the warehouse, or open a shell.

    The views are corpora, models, documents, sentences, parts, tokens, unigrams, bigrams, trigrams,
    probabilities and evaluations. The macros are ngrams(text, n), keywords(a, b),
    matches(text, pattern), overlap(a, b), probabilities(model), predict(model, after),
    score(model, text) and score_text(model, string).

    >>> db.sql("select w2, count from bigrams where w1 = 'the' order by count desc limit 5")
    """
    from lmsql.catalog.on_demand import Catalog

    require(query is None or file is None, f"Give a query or {option('file')}, not both.")
    if query is None or query == "-":
        from lmsql.readers.sources.decoding import read_text

        query = read_text(file or "-")
    session.explain(query)
    catalog = Catalog(session)
    catalog.register({} if tables is None else tables)
    with guarding(*[Path(file).expanduser()] if file else []):
        return catalog.run(query, params)


@command()
def catalog(
    session: Session,
    file: Annotated[Location, Argument("The .duckdb file to write.")],
    *,
    replace: Annotated[bool, Option("Overwrite a file that is not a catalog.")] = False,
) -> DataFrame:
    """Write the views and macros for other DuckDB clients.

    The file copies no text.

    >>> db.catalog("books.duckdb")
    """
    from lmsql.catalog.views import views
    from lmsql.engine import user_sql
    from lmsql.engine.render import render

    path = session.output(file, "file")
    require(path.suffix.lower() in (".duckdb", ".db"), f"End the name {path.name} in .duckdb.")
    if not session.manifest.entries():
        raise LmsqlError(f"Nothing is stored in {session.store.root}. Start with `lmsql add`.")
    contents = _contents(path)
    if path.exists() and not contents and not replace:
        raise LmsqlError(
            f"{path} is not a catalog. Name another file, or pass {option('replace', True)}."
        )
    store_lemmas(session, session.manifest.corpora)  # It changes the manifest.
    session.store.refresh()
    kinds = dict.fromkeys(views(), "view") | {"catalog_status": "view"}
    names = {*kinds.items(), *((name, "macro table") for name in MACROS)}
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
        user_sql.write_database(draft, dropped + commands)
    notice("The catalog points at the warehouse's files. Write it again after they change or move.")
    if taken:
        warn(f"Kept your own {some(sorted(name for name, _ in taken))} in place of lmsql's.")
    rows = [*([name, "view"] for name in views()), *([name, "macro"] for name in MACROS)]
    return known_frame({"name": "varchar", "kind": "varchar"}, rows)


def _contents(path: Path) -> list[tuple[str, str, bool]]:
    """The kind and name of all that a catalog file has, and whether lmsql may have written it.

    Empty if the file is no catalog.
    """
    import duckdb

    from lmsql.engine.render import render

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
    from lmsql.catalog.file_macros import FileMacros, stale
    from lmsql.catalog.views import metadata_types, views

    root, commands = session.store.root, _status(session)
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
    commands += FileMacros(session).definitions(macros)
    first_file = re.compile(r"(lmsql-[0-9a-f]{16}[/\\][\w-]+-\d\.parque)t'")
    return [first_file.sub(rf"\1{_LAST_LETTER}'", command) for command in commands]


def _status(session: Session) -> list[str]:
    from lmsql.catalog.views import commenting
    from lmsql.engine.render import render

    manifest = session.store.root / MANIFEST
    view = render(
        "catalog/file/status",
        warehouse=str(session.store.root),
        manifest=glob.escape(str(manifest)),
        message=_CHANGED,
        digest=sha256_of(manifest),
    )
    comment = "Whether this catalog still matches its warehouse."
    return [view, commenting("view", "catalog_status", comment)]
