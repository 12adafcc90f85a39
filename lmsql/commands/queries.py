"""Running a user's SQL on the warehouse, and writing its views for other DuckDB clients."""

import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Annotated

from lmsql.catalog import saved
from lmsql.catalog.file import write_catalog
from lmsql.catalog.macros import MACROS
from lmsql.catalog.on_demand import Catalog
from lmsql.catalog.views import views
from lmsql.commands.declaration import command
from lmsql.commands.shared import Replace
from lmsql.core.errors import LmsqlError, UsageError, invocation, option, require
from lmsql.core.limits import Limits
from lmsql.core.notebook_values import plain_parameter
from lmsql.core.notices import notice, some, warn
from lmsql.core.outputs import guarding, is_stream, output_draft, output_file
from lmsql.core.parameters import Argument, DataFrame, Keyword, Location, Option
from lmsql.engine import user_results, user_sql
from lmsql.engine.recording import without_credentials
from lmsql.engine.session import Session, known_frame
from lmsql.output.destination import emit, file_format
from lmsql.output.formats import BinaryFormat, Format
from lmsql.storage.entries import Saved

# Under this limit, DuckDB must leave room for what Python's libraries hold.
_AMPLE_MEMORY = 1_000_000_000
_SAVED = {"name": "varchar", "kind": "varchar", "rows": "bigint"}
_CREATES = re.compile(
    r"create (or replace )?(?P<temp>temp\w* )?(?P<kind>table|view|macro|function) "
    r"(if not exists )?(?P<name>\S+)"
)
_DROPS = re.compile(r"(drop|alter) (table|view) (if exists )?(?P<name>\S+)")


@command()
def sql(
    session: Session,
    query: Annotated[
        str | None,
        Argument("The SQL. On the command line, - is standard input; with none, a shell opens."),
    ] = None,
    params: Annotated[
        Mapping[str, object] | None, Keyword("A value for each $name in the query.")
    ] = None,
    *,
    file: Annotated[Location | None, Option("Read the query from a file.", "FILE")] = None,
    save: Annotated[str | None, Option("Keep the result as a table of the warehouse.")] = None,
    view: Annotated[
        bool, Option("With `save`: keep the query, to run whenever it is read.")
    ] = False,
    replace: Replace = False,
    output: Annotated[
        Location | None, Keyword("A file to stream the rows to, in the format of its suffix.")
    ] = None,
    tables: Annotated[
        Mapping[str, object] | None,
        Keyword("Polars, pandas or Arrow frames by name, which the query reads where they are."),
    ] = None,
) -> DataFrame:
    """Run SQL on the warehouse, or open a shell.

    The views are corpora, models, documents, sentences, parts, tokens, unigrams, bigrams, trigrams,
    probabilities and evaluations. The macros are ngrams(text, n), keywords(a, b),
    matches(text, pattern), overlap(a, b), probabilities(model), predict(model, after),
    score(model, text) and score_text(model, string). On any column there are tokenize(text),
    log10_probability(model, text) and perplexity(model, text).

    >>> db.sql("select w1, w2, count from bigrams order by count desc limit 5")
    """
    require(query is None or file is None, f"Give a query or {option('file')}, not both.")
    require(
        save is not None or not (view or replace),
        f"{option('view' if view else 'replace', True)} needs a name in {option('save')}.",
    )
    require(
        save is None or output is None, f"Give {option('save')} or {option('output')}, not both."
    )
    path = None if output is None else session.output(output)
    if save is not None:
        saved.claim(session, save, replace)
    if query is None:
        if file is None:
            raise UsageError(f"Give a query, or {option('file')}.")
        from lmsql.readers.sources.decoding import read_text

        query = read_text(file)
    session.explain(query)
    if (path or save) and session.limits.memory < _AMPLE_MEMORY:
        _spare_memory(session)
    params = {name: plain_parameter(value) for name, value in (params or {}).items()}
    catalog = Catalog(session)
    catalog.register({} if tables is None else tables)
    with guarding(*[Path(file).expanduser()] if file else []):
        if save is not None:
            query = user_sql.with_values(query, params)
            session.amend_call(query=query, file=None)
            entry = _view(session, catalog, save, query, tables) if view else None
            entry = entry or _table(session, catalog, save, query)
            saved.commit(session, [entry], replace)
            return known_frame(_SAVED, [[entry.name, entry.kind, entry.rows]])
        if path:
            result = _streamed(catalog, user_sql.with_values(query, params), path)
        else:
            result = catalog.run(query, parameters=params)
    _warn_if_lost(session, query)
    return result


def _spare_memory(session: Session) -> None:
    """To write rows in order, each thread holds its own until their turn, up to the limit. And
    DuckDB keeps what building a derived table has freed, unless a thread hands it back.
    """
    session.limits = Limits(session.limits.memory, threads=1)
    session.duckdb.is_reusable = False
    user_sql.execute(session.duckdb.connection, "set allocator_background_threads = true")


def _table(session: Session, catalog: Catalog, name: str, script: str) -> Saved:
    user_sql.require_rows(session.duckdb.connection, script)
    shown = without_credentials(script).strip()
    return catalog.result(
        script, lambda rows: saved.written(name, rows, session.new_folder(), shown)
    )


def _view(session: Session, catalog: Catalog, name: str, script: str, tables: object) -> Saved:
    query, *others = user_sql.statements(session.duckdb.connection, script) or [""]
    manifest, remedy = session.manifest, f"Leave {option('view')} out to save the rows."
    require(not others, f"A view is one query. Join the statements by `with`. {remedy}")
    require(not tables, f"A view cannot read {option('tables')}, which are not kept. {remedy}")
    require(without_credentials(query) == query, f"A view would store its credentials. {remedy}")
    through = [each.name for each in saved.reached(manifest, query)]
    require(
        name.lower() not in map(str.lower, through),
        f"The view '{name}' would read itself. Choose another name. {remedy}",
    )
    require(
        user_sql.only_reads(session.duckdb.connection, query),
        f"A view is a plain `select`. {remedy}",
    )
    columns = catalog.result(query, user_results.column_types)
    # A query that names no corpus reads them all.
    named = manifest.quoted_in(query)
    read = session.store.owners_read.intersection(manifest.text_names())
    needs = {*named, *through, *(() if named & read else read)}
    for file in (each for each in user_sql.files_named(query) if Path(each).is_file()):
        warn(f"The view reads {file} each time, which is not kept with the warehouse. {remedy}")
    return Saved(name, query.strip(), columns, None, {}, sorted(needs))


def _streamed(catalog: Catalog, script: str, path: Path) -> DataFrame:
    """A workbook or an aligned table needs all its rows at once."""
    from lmsql.output import writers

    format = file_format(None, path)
    if format is BinaryFormat.PARQUET and not is_stream(path):
        with output_draft(path) as draft:
            catalog.result(script, partial(user_results.to_parquet, path=draft))
    elif isinstance(format, Format) and format not in (Format.TABLE, Format.MARKDOWN):
        with output_file(path) as file:
            write = partial(writers.write_batches, format=format, file=file)
            catalog.result(script, lambda rows: write(user_results.in_batches(rows)))
    else:
        emit(catalog.result(script, user_results.as_frame), None, path)
    return known_frame({"file": "varchar"}, [[str(path)]])


def _warn_if_lost(session: Session, script: str) -> None:
    """A `temp` table that a later statement may use is as its author meant it."""
    openings = [*map(user_sql.opening, user_sql.statements(session.duckdb.connection, script))]
    if any(each.startswith("attach") for each in openings):
        return
    for number, opening in enumerate(openings, 1):
        made, dropped = _CREATES.match(opening), _DROPS.match(opening)
        if made and not (made["temp"] and number < len(openings)):
            keeping = f"{option('save', 'NAME')} keeps the result of a `select`"
            warn(
                f"The {made['kind']} '{made['name']}' lasts only for this call. {keeping}, and "
                f"with {option('view', True)} the query itself."
            )
            return
        if dropped and (kept := session.manifest.find_saved(dropped["name"])):
            warn(f"'{kept.name}' is still saved. {invocation('drop', kept.name)} removes it.")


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
    path = session.output(file, "FILE")
    require(path.suffix.lower() in (".duckdb", ".db"), f"End the name {path.name} in .duckdb.")
    if not session.manifest.contents():
        raise LmsqlError(
            f"Nothing is stored in {session.store.root}. Start with {invocation('add')}."
        )
    taken = write_catalog(session, path, replace)
    notice("The catalog points at the warehouse's files. Write it again after they change or move.")
    if taken:
        warn(f"Kept your own {some(taken)} in place of lmsql's.")
    rows = [*([name, "view"] for name in views()), *([name, "macro"] for name in MACROS)]
    rows += [[each.name, f"saved {each.kind}"] for each in session.manifest.saved]
    return known_frame({"name": "varchar", "kind": "varchar"}, rows)
