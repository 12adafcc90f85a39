"""Runs a user's statements, having defined the views and macros that each one names."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from lmsql.catalog.macros import MACROS, Macro
from lmsql.catalog.name_filters import NameFilters, warn_of_unknown_models
from lmsql.catalog.saved import SavedRelations, queries_reached
from lmsql.catalog.scalars import SCALARS, provide_scalars
from lmsql.catalog.views import View, commenting, views
from lmsql.core.errors import LmsqlError, UsageError, require, suggest
from lmsql.core.notebook_values import plain_frame
from lmsql.core.outputs import check_inputs, guarding, is_stream, output_draft
from lmsql.core.parameters import DataFrame
from lmsql.engine import user_sql
from lmsql.engine.relations import identifier
from lmsql.engine.render import literal, quoted, render, statement
from lmsql.engine.session import Session, known_frame
from lmsql.engine.user_results import Rows, as_frame
from lmsql.engine.user_sql import Mention, Parameters, Taken

# With this, a statement may read any view, by a name that it works out.
_BY_A_STRING = "query"
# A statement that has one of these looks at the catalog itself, so it needs every name in it.
_INTROSPECTION = ("show", "information_schema", "duckdb_", "sqlite_", "pg_", "pragma", _BY_A_STRING)
_OF_A_VARYING_CALL = re.compile(r'Table function ("query" does not|cannot contain)|needs constants')
_SUBQUERY = re.compile(r"(?i)\(\s*(select|from|with)\b")
_KEEPING_A_QUERY = ("view", "macro", "function", "prepare", "import")


class Catalog:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._connection = session.duckdb.connection
        # The corpora or models that each defined view has been needed for; None for all.
        # They only grow once the user has a view or macro, which may rest on it.
        self._views: dict[str, set[str] | None] = {}
        # The costly columns that each has been needed for. They only grow.
        self._columns: dict[str, set[str]] = {}
        self._calls: dict[str, dict[tuple[str, ...], str]] = {}
        # The macro that was last called with something other than constants.
        self._varying: Macro | None = None
        self._may_have_own_tables = self._may_have_own_views = False
        # The statements that made or filled the user's tables and views. Their files are inputs.
        self._loads: list[tuple[str, Parameters]] = []
        self._saved = SavedRelations(session, self._prepare_saved)

    def register(self, frames: Mapping[str, object]) -> None:
        """Let queries read frames in memory. One that is named like a view takes its place."""
        names = [name.lower() for name in frames if isinstance(name, str) and name]
        require(
            len(set(names)) == len(frames),
            "Each of `tables` needs a name of its own, whatever its case, as in {'mine': frame}.",
        )
        for name, frame in frames.items():
            user_sql.register(self._connection, name, plain_frame(frame))
            self._may_have_own_tables = True

    def _own_tables(self) -> list[tuple[str, str]]:
        """The name and kind of each table or view that the user has made."""
        if not self._may_have_own_tables:
            return []
        found = self._connection.execute(render("catalog/own_tables")).fetchall()
        return [
            (name, kind)
            for name, kind, _ in found
            if not (name in self._views or name in self._saved)
        ]

    def run(
        self, script: str, most_rows: int | None = None, parameters: Parameters = None
    ) -> DataFrame:
        """Run statements in turn, and return the rows of the last."""
        frame = self._run(script, partial(as_frame, most=most_rows), parameters)
        return known_frame({}, []) if frame is None else frame

    def result(self, script: str, take: Callable[[Rows], Taken]) -> Taken:
        """What `take` makes of the rows of the last statement, which have not been read yet."""
        taken = self._run(script, lambda rows: [take(rows)], None)
        if taken is None:
            raise UsageError("The last statement gives no rows to keep. End with a `select`.")
        return taken[0]

    def _run(
        self, script: str, take: Callable[[Rows], Taken], parameters: Parameters
    ) -> Taken | None:
        literal(script)  # It refuses what is not UTF-8.
        queries = user_sql.statements(self._connection, script)
        require(bool(queries), 'The query is empty. Try "select * from corpora".')
        if not user_sql.only_reads(self._connection, script):
            self._session.duckdb.is_reusable, self._may_have_own_tables = False, True
        for number, query in enumerate(queries, 1):
            mentions = self.prepare(query, parameters)
            with self._guarded(query, parameters) as safe:
                try:
                    if number < len(queries):
                        user_sql.run(self._connection, safe, parameters, as_frame)
                    else:
                        result = user_sql.run(self._connection, safe, parameters, take)
                except LmsqlError as error:
                    cause = self._saved.failure_behind(error)
                    raise cause or self._with_suggestion(error, mentions) from error
            is_load = self._may_have_own_tables and not user_sql.only_reads(self._connection, query)
            if is_load and not user_sql.target(self._connection, query, parameters):
                self._loads.append((query, parameters))
        return result

    def prepare(
        self, query: str, parameters: Parameters = None, as_written: str | None = None
    ) -> list[Mention]:
        """Define the views and macros that some SQL names, with the columns that it may read.

        If it is a user's query that was rewritten, they are those of the query `as_written`.
        """
        for each in self._with_saved_views(query):
            check_inputs(user_sql.files_named(each, parameters))
        self._session.note_query(query)
        mentions = list(user_sql.mentions(query))
        names = {mention.name for mention in mentions if mention.may_be_table}
        self._may_have_own_views |= any(mention.name in _KEEPING_A_QUERY for mention in mentions)
        looks_at_all = any(name.startswith(_INTROSPECTION) for name in names)
        if self._session.manifest.saved:
            self._saved.provide(mentions, [name for name, _ in self._own_tables()], looks_at_all)
        filters = NameFilters(self._connection, query, parameters, as_written)
        self._provide_views(mentions, filters, looks_at_all)
        for name in MACROS if looks_at_all else names & set(MACROS):
            calls = [each.call for each in mentions if each.name == name and each.call]
            self._define(MACROS[name], calls, parameters)
        if looks_at_all or any(each.call and each.name in SCALARS for each in mentions):
            provide_scalars(self._session)
        return mentions

    def _prepare_saved(self, query: str) -> None:
        self._may_have_own_views = True
        self.prepare(query)

    def _with_saved_views(self, query: str) -> list[str]:
        return [query, *queries_reached(self._session.manifest, query)]

    @contextmanager
    def _guarded(self, query: str, parameters: Parameters) -> Iterator[str]:
        """The statement to run in place of `query`.

        `copy … to` and `export database` are guarded as any other output is, and one that would
        replace a file writes a draft.
        """
        target = user_sql.target(self._connection, query, parameters)
        if target is None:
            yield query
            return
        path = Path(target.name).expanduser()
        with guarding():
            self._session.output(path, "the query", may_be_folder=True)
            own = self._with_saved_views(f"{target.before} null {target.after}")
            readers = [*self._loads, *((each, parameters) for each in own)]
            check_inputs(file for each in readers for file in user_sql.files_named(*each))
        if not (target.is_written_now and path.is_file()) or is_stream(path):
            yield query
            return
        with output_draft(path) as draft:
            # DuckDB takes the format and the compression from the name.
            named = draft.with_name(f"copy{''.join(path.suffixes)}")
            yield f"{target.before} {literal(str(named))} {target.after}"
            named.replace(draft)

    def _provide_views(
        self, mentions: list[Mention], filters: NameFilters, looks_at_all: bool
    ) -> None:
        """A table of the user's keeps its name, so that a new view breaks no script."""
        tables = [each for each in mentions if each.may_be_table]
        # `probabilities` is both a view and a macro.
        read = {e.name for e in tables if not (e.is_created or (e.call and e.name in MACROS))}
        created = {each.name for each in tables if each.is_created} - read
        for name in created & set(self._views):
            self._execute([f"drop view if exists {name}"])
            del self._views[name]
        if not (looks_at_all or read & set(views())):
            return
        taken = created | {name.lower() for name, _ in self._own_tables()}
        ours = [view for view in views().values() if view.name not in taken]
        if any(view.name in read and view.key == "corpus" for view in ours):
            filters.warn_of_unknown(self._session.manifest)
        for view in ours:
            if any(name.startswith(_BY_A_STRING) for name in read):
                self._provide(view, None, view.costly)
            elif view.name in read and filters.only_describes and view.name != "documents":
                self._provide(view, set())
            elif view.name in read:
                needed = filters.names_read(view.name, view.key)
                if view.key == "model":
                    warn_of_unknown_models(self._session.manifest, needed or set())
                columns = filters.columns_read(view.name, view.costly)
                if not self._may_have_own_views and (less := _cut_short(view, filters)) != view:
                    less = replace(less, unread=set(view.costly) - columns)
                    self._execute(
                        less.definition(self._session, less.entries(self._session, needed))
                    )
                    self._views[view.name] = set()  # So any later reader defines it again.
                else:
                    self._provide(view, needed, columns)
            elif looks_at_all:
                self._provide(view, set())

    def _provide(self, view: View, needed: set[str] | None, columns: Collection[str] = ()) -> None:
        had = self._columns.get(view.name, set())
        defined = self._views.get(view.name, set())
        wider = None if needed is None or defined is None else needed | defined
        if view.name == "documents" and needed and not self._may_have_own_views:
            wider = needed  # The types of its columns depend on which corpora it has.
        if view.name not in self._views or wider != defined or not had.issuperset(columns):
            self._define_view(view, wider, columns)
            self._views[view.name] = wider

    def _define_view(
        self, view: View, needed: set[str] | None, more_columns: Collection[str] = ()
    ) -> None:
        columns = self._columns.get(view.name, set()).union(more_columns)
        view = replace(view, unread=[each for each in view.costly if each not in columns])
        self._execute(view.definition(self._session, view.entries(self._session, needed)))
        self._columns[view.name] = columns

    def _define(self, macro: Macro, calls: list[str], parameters: Parameters) -> None:
        """Each model has its own long query, so the macro gets a branch only for the calls made."""
        known = self._calls.setdefault(macro.name, {})
        listed = ", ".join(f"cast({name} as varchar)" for name in macro.parameters)
        self._execute([f"create or replace macro lmsql_arguments({macro.signature}) as [{listed}]"])
        for call in calls:
            found = user_sql.constants(
                self._connection, f"select lmsql_arguments{call}", parameters
            )
            arguments = tuple(each for each in found or () if each is not None)
            if len(arguments) != len(macro.parameters) or _SUBQUERY.search(call):
                self._varying = macro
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
            otherwise=macro.needs_constants,
        )
        comment = commenting("macro table", macro.name, macro.comment)
        self._execute([definition, "drop macro lmsql_arguments", comment])

    def _execute(self, commands: Iterable[str]) -> None:
        for command in commands:
            user_sql.execute(self._connection, command)

    def _with_suggestion(self, error: LmsqlError, mentions: list[Mention]) -> LmsqlError:
        """DuckDB can suggest only what is defined, and a misspelled name defines nothing."""
        message = str(error)
        if self._varying and _OF_A_VARYING_CALL.search(message):
            return LmsqlError(self._varying.needs_constants)
        for mention in mentions:
            if f"with name {mention.name} does not exist" in message.lower().replace('"', ""):
                texts = {name.lower(): name for name in self._session.manifest.text_names()}
                if not mention.call and (corpus := texts.get(mention.name)):
                    return LmsqlError(
                        f"'{corpus}' is a corpus, and its rows are in the views. Write: "
                        f"from documents where corpus = {literal(corpus)}"
                    )
                saved = (each.name for each in self._session.manifest.saved)
                known = MACROS if mention.call else [*views(), *saved]
                if hint := suggest(mention.name, known):
                    return LmsqlError(f"There is no relation named '{mention.name}'.{hint}")
        return error


def _cut_short(view: View, filters: NameFilters) -> View:
    """With only the rows that one statement reads, where DuckDB would work out the rest too."""
    if view.costly:
        return replace(view, first_rows=filters.rows_read(view.name))
    words = filters.names_read(view.name, "w1") if view.name == "trigrams" else None
    return replace(view, first_word=words.pop()) if words and len(words) == 1 else view


class Shell(Catalog):
    """What an interactive shell needs: one database that lasts from query to query."""

    def run(
        self, script: str, most_rows: int | None = None, parameters: Parameters = None
    ) -> DataFrame:
        """First catch up with what other commands have stored. Tables that the user made stay."""
        if self._session.store.refresh():
            self._session.forget_derived()
            self._calls.clear()
            for name, needed in self._views.items():
                self._define_view(views()[name], needed)
            self._saved.refresh()
        return super().run(script, most_rows, parameters)

    def tables(self) -> DataFrame:
        rows: list[list[str | None]] = [
            [view.name, "view", view.comment] for view in views().values()
        ]
        rows += [[f"{m.name}({m.signature})", "macro", m.comment] for m in MACROS.values()]
        rows += [[f"{name}({each[0]})", "function", each[1]] for name, each in SCALARS.items()]
        rows += [[x.name, f"saved {x.kind}", x.query] for x in self._session.manifest.saved]
        rows += [[name, kind.removeprefix("base "), None] for name, kind in self._own_tables()]
        return known_frame(dict.fromkeys(("name", "kind", "comment"), "varchar"), rows)

    def describe(self, name: str) -> DataFrame:
        """A relation's columns, with their types and comments."""
        saved = (each.name for each in self._session.manifest.saved)
        known = [*views(), *MACROS, *saved, *(name for name, _ in self._own_tables())]
        found = next((each for each in known if each.lower() == name.lower()), None)
        if found is None:
            raise LmsqlError(f"There is no relation named '{name}'.{suggest(name, known)}")
        rows: list[list[str | None]]
        if found in MACROS and found not in views():
            rows = [[column, *facts] for column, facts in MACROS[found].columns.items()]
        else:
            comments = views()[found].columns if found in views() else {}
            described = self.run(f"describe {identifier(found)}")
            rows = [
                [column, kind.lower(), comments.get(column, [None, None])[1]]
                for column, kind in described.select("column_name", "column_type").rows()
            ]
        return known_frame(dict.fromkeys(("column", "type", "comment"), "varchar"), rows)

    def words(self) -> list[str]:
        """The relations, columns and stored names that are worth completing."""
        manifest = self._session.manifest
        columns = [name for view in views().values() for name in view.columns]
        columns += [name for macro in MACROS.values() for name in macro.columns]
        names = [*manifest.text_names(), *(model.name for model in manifest.models)]
        own = [name for name, _ in self._own_tables()]
        own += [name for saved in manifest.saved for name in (saved.name, *saved.columns)]
        with suppress(LmsqlError):
            columns += self.describe("documents")["column"].to_list()
        return sorted({*views(), *MACROS, *SCALARS, *columns, *names, *own})
