"""What an interactive SQL shell needs: one engine that lasts from query to query."""

from contextlib import suppress

from lmsql.catalog.macros import MACROS
from lmsql.catalog.on_demand import Catalog
from lmsql.catalog.views import views
from lmsql.core.errors import LmsqlError, suggest
from lmsql.core.parameters import DataFrame
from lmsql.engine.relations import identifier
from lmsql.engine.session import Session, known_frame


class Shell:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._catalog = Catalog(session)

    def run(self, script: str, most_rows: int | None = None) -> DataFrame:
        self._catalog.refresh()
        return self._catalog.run(script, most_rows=most_rows)

    def tables(self) -> DataFrame:
        rows: list[list[str | None]] = [
            [view.name, "view", view.comment] for view in views().values()
        ]
        rows += [[f"{m.name}({m.signature})", "macro", m.comment] for m in MACROS.values()]
        rows += [
            [name, kind.removeprefix("base "), None] for name, kind in self._catalog.own_tables()
        ]
        return known_frame(dict.fromkeys(("name", "kind", "comment"), "varchar"), rows)

    def describe(self, name: str) -> DataFrame:
        """A relation's columns, with their types and comments."""
        known = [*views(), *MACROS, *(name for name, _ in self._catalog.own_tables())]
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
        own = [name for name, _ in self._catalog.own_tables()]
        with suppress(LmsqlError):
            columns += self.describe("documents")["column"].to_list()
        return sorted({*views(), *MACROS, *columns, *names, *own})
