"""Defines, in an engine, the views and macros that a user's statement names."""

from collections.abc import Iterable

from lmsql.catalog.corpus_filters import CorpusFilters
from lmsql.catalog.macros import MACROS, Macro
from lmsql.catalog.views import View, commenting, views
from lmsql.core.errors import LmsqlError, require, suggest
from lmsql.core.frames import DataFrame
from lmsql.core.notices import warn
from lmsql.engine import user_sql
from lmsql.engine.render import literal, quoted, render, statement
from lmsql.engine.session import Session

# A statement that has one of these looks at the catalog itself, so it needs all of it.
_INTROSPECTION = ("show", "information_schema", "duckdb_", "sqlite_", "pg_", "pragma", "query")


class Catalog:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._connection = session.duckdb.connection
        # The corpora that each defined view has been needed for, in lower case; None for all.
        # They only grow, since a view or macro of the user's may rest on it.
        self._views: dict[str, set[str] | None] = {}
        self._calls: dict[str, dict[tuple[str, ...], str]] = {}

    def refresh(self) -> None:
        """Catch up with what other commands have stored. Tables that the user made stay."""
        if self._session.store.refresh():
            self._session.forget_derived()
            self._calls.clear()
            for name, needed in self._views.items():
                self._define_view(views()[name], needed)

    def run(
        self, script: str, parameters: user_sql.Parameters = None, most_rows: int | None = None
    ) -> DataFrame:
        """Run statements in turn, and return the rows of the last."""
        literal(script)  # It refuses what is not UTF-8.
        queries = user_sql.statements(self._connection, script)
        require(bool(queries), 'The query is empty. Try: lmsql sql "select * from corpora"')
        self._session.duckdb.is_reusable &= user_sql.only_reads(self._connection, script)
        for query in queries:
            mentions = self.prepare(query, parameters)
            try:
                result = user_sql.run(self._connection, query, parameters, most_rows)
            except LmsqlError as error:
                raise self._with_suggestion(error, mentions) from error
        return result

    def prepare(self, query: str, parameters: user_sql.Parameters = None) -> list[user_sql.Mention]:
        """Define the views and macros that some SQL names."""
        mentions = list(user_sql.mentions(query))
        names = {mention.name for mention in mentions if mention.may_be_table}
        filters = CorpusFilters(self._connection, query, parameters)
        if names & set(views()):
            filters.warn_of_unknown(self._session.manifest)
        if needs_all := any(name.startswith(_INTROSPECTION) for name in names):
            names |= {*views(), *MACROS}
        for name in names & set(views()):
            self._provide(views()[name], None if needs_all else filters.corpora_read(name))
        for name in names & set(MACROS):
            calls = [each.call for each in mentions if each.name == name and each.call]
            self._define(MACROS[name], calls, parameters)
        return mentions

    def _provide(self, view: View, needed: set[str] | None) -> None:
        defined = self._views.get(view.name, set())
        wider = None if needed is None or defined is None else needed | defined
        if view.name not in self._views or wider != defined:
            self._define_view(view, wider)
            self._views[view.name] = wider

    def _define_view(self, view: View, needed: set[str] | None) -> None:
        """A damaged corpus is left out, so that the view still works for the others."""
        corpora = [
            corpus
            for corpus in self._session.manifest.corpora
            if needed is None or corpus.name.lower() in needed or view.has_columns_of(corpus)
        ]
        try:
            self._execute(view.definition(self._session, corpora))
        except LmsqlError:
            fault_in = self._session.store.fault_in
            damaged = [each.name for each in corpora if any(map(fault_in, each.files()))]
            if not damaged:
                raise
            warn(f"`{view.name}` leaves out what is damaged: {', '.join(damaged)}.")
            sound = [each for each in corpora if each.name not in damaged]
            self._execute(view.definition(self._session, sound))

    def _define(self, macro: Macro, calls: list[str], parameters: user_sql.Parameters) -> None:
        """Each model has its own long query, so the macro gets a branch only for the calls made."""
        known = self._calls.setdefault(macro.name, {})
        listed = ", ".join(f"cast({name} as varchar)" for name in macro.parameters)
        self._execute([f"create or replace macro lmsql_arguments({macro.signature}) as [{listed}]"])
        for call in calls:
            found = user_sql.constants(
                self._connection, f"select lmsql_arguments{call}", parameters
            )
            arguments = tuple(each for each in found or () if each is not None)
            if len(arguments) == len(macro.parameters) and arguments not in known:
                known[arguments] = statement(macro.called(self._session, arguments))
        definition = render(
            "catalog/macro",
            name=macro.name,
            signature=macro.signature,
            first=next(iter(macro.parameters)),
            calls=[
                (list(zip(macro.parameters, arguments, strict=True)), quoted(query))
                for arguments, query in known.items()
            ],
            otherwise=f"{macro.name}({macro.signature}) needs constants, none of them null.",
        )
        comment = commenting("macro table", macro.name, macro.comment)
        self._execute([definition, "drop macro lmsql_arguments", comment])

    def _execute(self, commands: Iterable[str]) -> None:
        for command in commands:
            user_sql.execute(self._connection, command)

    def _with_suggestion(self, error: LmsqlError, mentions: list[user_sql.Mention]) -> LmsqlError:
        """DuckDB can suggest only what is defined, and a misspelt name defines nothing."""
        message = str(error)
        for mention in mentions:
            if f"with name {mention.name} does not exist" in message.lower().replace('"', ""):
                known = MACROS if mention.call else views()
                if hint := suggest(mention.name, known):
                    return LmsqlError(f"There is no relation named '{mention.name}'.{hint}")
        return error
