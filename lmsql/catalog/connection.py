"""A DuckDB connection of the user's own, with every view and macro, on one state of a warehouse.

Nothing prepares its statements. Instead each view and macro asks a Python function for its query
when DuckDB binds it, so opening is quick, and only what is read gets worked out.
"""

import threading
import weakref
from collections.abc import Iterable

from lmsql.catalog.macros import MACROS
from lmsql.catalog.saved import define_all
from lmsql.catalog.scalars import define_scalars
from lmsql.catalog.views import commenting, views
from lmsql.core.errors import LmsqlError, require
from lmsql.engine import databases, user_sql
from lmsql.engine.databases import Connection
from lmsql.engine.relations import Source, Staged
from lmsql.engine.render import literal, statement
from lmsql.engine.session import Session


def open_connection(session: Session) -> Connection:
    """The session ends when the connection is closed or collected."""
    queries = _Queries(session)
    weakref.finalize(queries, session.close)
    # A database apart, since the session's own must answer while this one binds.
    connection = databases.take(session.limits, session.store.scratch().path)
    connection.create_function("lmsql_query", queries.of, ["varchar", "varchar[]"], "varchar")
    define_scalars(session, connection)
    commands = ["set preserve_insertion_order = true"]
    for name, view in views().items():
        commands += view.created_as(_asking(name, []))
    for name, macro in MACROS.items():
        rows = _asking(name, macro.parameters)
        commands.append(f"create macro {name}({macro.signature}) as table {rows}")
        commands.append(commenting("macro table", name, macro.comment))
    for command in commands:
        user_sql.execute(connection, command)
    define_all(session, connection)
    queries.has_rows = True
    return connection


def _asking(name: str, parameters: Iterable[str]) -> str:
    arguments = ", ".join(f"cast({each} as varchar)" for each in parameters)
    return f"select * from query(lmsql_query({literal(name)}, [{arguments}]))"


class _Queries:
    def __init__(self, session: Session) -> None:
        self._session, self._lock = session, threading.Lock()
        self._known: dict[tuple[object, ...], str] = {}
        # To create a view, DuckDB needs only its columns.
        self.has_rows = False

    def of(self, name: str, arguments: list[str]) -> str:
        """A view takes no arguments. A failure is a query too, which spares users a traceback."""
        key = name, *arguments, self.has_rows
        with self._lock:
            try:
                if key not in self._known:
                    self._known[key] = (
                        self._macro(name, arguments) if arguments else self._view(name)
                    )
            except LmsqlError as error:
                return f"from query(error({literal(str(error))}))"
            return self._known[key]

    def _view(self, name: str) -> str:
        view = views()[name]
        return view.query(
            self._session, view.entries(self._session, None if self.has_rows else set())
        )

    def _macro(self, name: str, arguments: list[str]) -> str:
        macro, origins = MACROS[name], self._session.duckdb.origins
        require(None not in arguments, macro.needs_constants)

        def unstaged(source: Source) -> Source:
            """The other database cannot see the session's tables."""
            return origins[source] if isinstance(source, Staged) else source

        return statement(macro.called(self._session, arguments), unstaged)
