"""Saved tables and views: storing them, defining them for a statement, and what they rest on."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import reduce

from lmsql.catalog.macros import MACROS
from lmsql.catalog.views import commenting, views
from lmsql.core.errors import DamageError, LmsqlError, invocation, require
from lmsql.core.notices import warn
from lmsql.core.parameters import DataFrame
from lmsql.engine import user_results, user_sql
from lmsql.engine.databases import Connection
from lmsql.engine.failures import reworded
from lmsql.engine.relations import Relation, Sql, identifier
from lmsql.engine.render import render, statement
from lmsql.engine.session import Session
from lmsql.engine.user_sql import Mention
from lmsql.storage.entries import Saved
from lmsql.storage.folders import Folder, own_tables
from lmsql.storage.manifest import Manifest

_RESERVED = re.compile(
    r"(duckdb|sqlite|pg|pragma|lmsql|staged)_.*|information_schema|catalog_status"
)
_MISSING = re.compile(r'Table with name "?([\w-]+)"? does not exist')
_NO_TABLE = re.compile(r"is not an? table|Can only (update|delete from) base table")
_DROPPED = re.compile(r'Existing object "?([\w-]+)"? is of type View, trying to drop type Table')
_ROWS = "rows"
_COMMENT = "A table or view that is saved in the warehouse."


def claim(session: Session, name: str, replace: bool) -> None:
    """Refuse, before the work, a name that a saved table or view cannot take."""
    is_built_in = name.lower() in (*views(), *MACROS) or _RESERVED.fullmatch(name.lower())
    require(not is_built_in, f"'{name}' is the name of a built-in relation. Choose another.")
    session.claim(name, Saved, replace)


def save_tables(
    session: Session, tables: Mapping[str, "Relation | DataFrame"], replace: bool
) -> None:
    """Keep a command's results as tables, in one commit. First `claim` each name."""
    connection, folder = session.duckdb.connection, session.new_folder()
    with user_sql.keeping_row_order(connection), reworded(""):
        entries = [
            written(name, connection.sql(statement(rows)), folder)
            if isinstance(rows, Relation)
            else written(name, connection.from_arrow(rows), folder)
            for name, rows in tables.items()
        ]
    commit(session, entries, replace)


def written(name: str, rows: user_results.Rows, folder: Folder, query: str = "") -> Saved:
    """The entry of a table, whose rows are now in the folder."""
    import pyarrow.parquet as pq

    path = folder.file(_ROWS, len(own_tables(folder.path)))
    user_results.to_table(rows, path)
    columns, count = user_results.column_types(rows), pq.read_metadata(path).num_rows
    return Saved(name, query, columns, count, {_ROWS: [folder.seal(path)]})


def commit(session: Session, entries: Iterable[Saved], replace: bool) -> None:
    def add(manifest: Manifest, entry: Saved) -> Manifest:
        return manifest.with_entry(entry, replace=replace)

    session.commit(lambda manifest: reduce(add, entries, manifest))


def reached(manifest: Manifest, query: str) -> list[Saved]:
    """The tables and views that a query names, and those that its views name in turn."""
    found: dict[str, Saved] = {}
    queries = [query] if manifest.saved else []
    while queries:
        for mention in user_sql.mentions(queries.pop()):
            saved = manifest.find_saved(mention.name) if mention.may_be_table else None
            if saved and saved.name not in found:
                found[saved.name] = saved
                queries += [saved.query] if saved.is_view else []
    return list(found.values())


def queries_reached(manifest: Manifest, query: str) -> list[str]:
    """Those of the saved views that it runs."""
    return [each.query for each in reached(manifest, query) if each.is_view]


def warn_of_views(before: Manifest, after: Manifest) -> None:
    """Name the views that need something that is no longer stored."""
    gone = before.contents().keys() - after.contents().keys()
    for view in after.saved:
        through = reached(before, view.query) if view.is_view else []
        lost = {name for each in (view, *through) for name in each.needs} & gone
        if lost:
            warn(
                f"The saved view '{view.name}' needs '{min(lost)}', and will fail or lack its rows "
                "until that is stored again."
            )


def define_all(session: Session, connection: Connection, condition: str = "true") -> list[str]:
    """Define each in a database that has the built-in relations, in place of earlier ones.

    Reading one tests the `condition`. Returns the names that the user's own tables there keep.
    """
    manifest, taken = session.manifest, set()
    for name, _, comment in connection.execute(render("catalog/own_tables")).fetchall():
        if comment == _COMMENT:
            user_sql.execute(connection, f"drop view {identifier(name)}")
        else:
            taken.add(name.lower())
    # A view reaches more than any view that it reads.
    ordered = sorted(
        manifest.saved, key=lambda x: x.is_view and len(reached(manifest, x.query)) + 1
    )
    for saved in (each for each in ordered if each.name.lower() not in taken):
        try:
            rows = f"select * from (\n{_query(session, saved)}\n) where {condition}"
            _create(connection, saved.name, rows)
        except LmsqlError as error:
            message, columns = str(_failure(saved, error)), [*map(identifier, saved.columns)]
            warn(message.partition("\n")[0])
            failing = render("catalog/damaged", message=message, columns=columns, key=None)
            _create(connection, saved.name, failing)
    return [each.name for each in ordered if each.name.lower() in taken]


def _query(session: Session, saved: Saved) -> str:
    session.store.owners_read.add(saved.name)
    if saved.is_view:
        return saved.query
    files = session.files(saved.name, saved.tables[_ROWS])
    return render("catalog/saved", columns=_columns(saved), files=files)


def _columns(saved: Saved) -> list[tuple[Sql, Sql]]:
    return [(identifier(name), Sql(kind)) for name, kind in saved.columns.items()]


def _create(connection: Connection, name: str, query: str) -> None:
    user_sql.execute(connection, f"create view {identifier(name)} as\n{query}")
    user_sql.execute(connection, commenting("view", identifier(name), _COMMENT))


def _failure(saved: Saved, error: LmsqlError) -> LmsqlError:
    if not saved.is_view or isinstance(error, DamageError):
        return error
    cause = error.message.partition("\n")[0]
    if missing := _MISSING.search(cause):
        cause = f"There is no relation named '{missing[1]}'."
    return LmsqlError(
        f"The saved view '{saved.name}' fails. {cause}\nStore what it needs again, save it anew, "
        "or drop it."
    )


class SavedRelations:
    """Defines in a database those that a statement names. One that fails harms no other."""

    def __init__(self, session: Session, prepare: Callable[[str], object]) -> None:
        """`prepare` defines what a view's query names."""
        self._session, self._prepare = session, prepare
        self._connection = session.duckdb.connection
        # By name in lower case. A `listed` one has its columns and no rows, for `show tables`.
        self._defined: set[str] = set()
        self._listed: set[str] = set()
        self._failures: dict[str, LmsqlError] = {}
        self._under_way: set[str] = set()

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._defined | self._listed

    def provide(self, mentions: list[Mention], taken: Collection[str], lists_all: bool) -> None:
        """A table of the user's, whose name is `taken`, hides a saved one."""
        tables = [each for each in mentions if each.may_be_table]
        created = {each.name for each in tables if each.is_created}
        read = {each.name for each in tables} - created
        for name in filter(self.__contains__, created):
            self._drop(name)
        for saved in self._session.manifest.saved:
            name = saved.name.lower()
            if name in {*map(str.lower, taken), *created, *self._defined, *self._under_way}:
                continue
            if name in read or user_sql.BY_A_STRING & read:
                self._define(saved)
            elif lists_all and name not in self._listed:
                empty = render("catalog/view", columns=_columns(saved), branches=[])
                _create(self._connection, saved.name, empty)
                self._listed.add(name)

    def refresh(self) -> None:
        """After the warehouse has changed. A view of the user's may rest on any that is defined."""
        wanted = set(self._defined)
        self._failures.clear()
        for name in wanted | self._listed:
            self._drop(name)
        for saved in self._session.manifest.saved:
            if saved.name.lower() in wanted - self._defined:
                self._define(saved)

    def failure_behind(self, error: LmsqlError) -> LmsqlError | None:
        """What DuckDB cannot know: why a saved table or view is missing, or takes no change."""
        if self._defined and _NO_TABLE.search(str(error)):
            return LmsqlError("SQL cannot change a view or a saved table. Save its rows anew.")
        if (dropped := _DROPPED.search(str(error))) and dropped[1] in self:
            name = dropped[1]
            return LmsqlError(f"SQL cannot drop '{name}'. Use {invocation('drop', name)}.")
        missing = _MISSING.search(str(error))
        return self._failures.get(missing[1].lower()) if missing else None

    def _define(self, saved: Saved) -> None:
        name = saved.name.lower()
        self._drop(name)
        self._under_way.add(name)
        try:
            if saved.is_view:
                self._prepare(saved.query)
            _create(self._connection, saved.name, _query(self._session, saved))
            self._defined.add(name)
            self._failures.pop(name, None)
        except LmsqlError as error:
            self._failures[name] = _failure(saved, self.failure_behind(error) or error)
        finally:
            self._under_way.remove(name)

    def _drop(self, name: str) -> None:
        if name in self:
            user_sql.execute(self._connection, f"drop view if exists {identifier(name)}")
        self._defined.discard(name)
        self._listed.discard(name)
