"""The `catalog` command: the views and macros, for a DuckDB client with no lmsql.

There a macro must be ready for any call. It has a branch for each model or way of reading, and
each branch's query has slots, which the macro fills with the files of the texts that it is given.
"""

from __future__ import annotations

import glob
import itertools
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from lmsql.catalog.macros import MACROS, Macro
from lmsql.catalog.typed_history import distribution_in_sql
from lmsql.core.errors import LmsqlError, require
from lmsql.core.files import replacing
from lmsql.core.notices import notice
from lmsql.core.options import Location
from lmsql.core.settings import Punctuation, TokenizerName, Unit
from lmsql.core.symbols import LARGEST_ORDER
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Files, Relation, Sql, relation
from lmsql.engine.session import Session, known_frame, ranked
from lmsql.models.predict import RANKING
from lmsql.storage.entries import Corpus
from lmsql.storage.folders import sha256_of
from lmsql.storage.store import MANIFEST
from lmsql.text.tokenize.tokenizer import Words

if TYPE_CHECKING:
    import polars as pl

_TABLES = ("documents", "sentences", "tokens", "vocabulary", "lemmas", "selection")
_TYPED_SLOT = "lmsql_slot_after"


def catalog(session: Session, file: Location, *, replace: bool = False) -> pl.DataFrame:
    """Write a DuckDB file that has the warehouse's views and macros. It copies no text."""
    from lmsql.catalog.views import views
    from lmsql.engine import user_sql

    path = Path(file).expanduser()
    require(path.suffix.lower() in (".duckdb", ".db"), f"End the name {path.name} in .duckdb.")
    if not session.manifest.entries():
        raise LmsqlError(f"Nothing is stored in {session.store.root}. Start with `lmsql add`.")
    if path.exists() and not replace and not user_sql.holds_only_a_catalog(path):
        raise LmsqlError(f"{path} holds more than a catalog. Name another file, or pass --replace.")
    for corpus in session.manifest.corpora:
        Text.of(session, corpus).table("lemmas")  # Storing these changes the manifest.
    session.store.refresh()
    commands = [command for view in views().values() for command in view.definition(session)]
    commands += _definitions(session)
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


class _Slot(Text):
    """Stands for whichever text the macro's parameter `label` will name."""

    @classmethod
    def named(cls, session: Session, parameter: str) -> _Slot:
        corpus = Corpus.empty(parameter, Words())
        return cls(session, parameter, corpus, corpus.sizes, None, _slot(parameter, "selection"))

    def table(self, name: str) -> Files:
        return _slot(self.label, name)


def _slot(parameter: str, table: str) -> Files:
    return Files([Path(f"lmsql-slot-{parameter}-{table}")])


def _definitions(session: Session) -> Iterator[str]:
    from lmsql.catalog.views import commenting
    from lmsql.engine.render import literal, render

    manifest = session.store.root / MANIFEST
    yield render(
        "portable/status",
        warehouse=str(session.store.root),
        manifest=glob.escape(str(manifest)),
        digest=sha256_of(manifest),
    )
    yield commenting("view", "catalog_status", "Whether this catalog still matches its warehouse.")
    yield render("portable/tables", scans=list(_scans(session)))
    models = session.manifest.models
    of_characters = [m.name.lower() for m in models if m.tokenizer.name is TokenizerName.CHARACTERS]
    for macro in MACROS.values():
        slots = {
            literal(_slot(text, table)): Sql(f"lmsql_table({text}, '{table}')")
            for text, table in itertools.product(macro.texts, _TABLES)
        }
        if "after" in macro.parameters:
            slots[_TYPED_SLOT] = render("portable/quoted", value=Sql("after"))
        yield render(
            "portable/macro",
            name=macro.name,
            signature=macro.signature,
            first=next(iter(macro.parameters)),
            of_characters=of_characters if macro.name == "score" else None,
            branches=[(call, _branch(session, macro, call)) for call in _calls(session, macro)],
            slots=slots,
            otherwise=f"This catalog has no such call of {macro.name}({macro.signature}). "
            "Check the arguments, or write the catalog again.",
        )
        yield commenting("macro table", macro.name, macro.comment)


def _scans(session: Session) -> Iterator[tuple[str, str, str]]:
    from lmsql.engine.render import literal

    for name in session.manifest.text_names():
        text = Text.of(session, *session.manifest.text(name))
        yield name, "tokenizer", text.tokenizer.name
        yield name, "selection", literal(text.selection or text.table("sentences"))
        for table in _TABLES[:-1]:
            yield name, table, literal(text.table(table))


def _calls(session: Session, macro: Macro) -> Iterator[dict[str, str]]:
    """Every combination of the arguments that decide the macro's query."""
    choices: dict[str, list[str]] = {
        "model": [model.name for model in session.manifest.models],
        "n": [str(n) for n in range(1, LARGEST_ORDER + 1)],
        "unit": list(Unit),
        "punctuation": list(Punctuation),
    }
    deciding = {name: choices[name] for name in macro.parameters if name in choices}
    for chosen in itertools.product(*deciding.values()):
        yield dict(zip(deciding, chosen, strict=True))


def _branch(session: Session, macro: Macro, call: Mapping[str, str]) -> dict[str, str | None]:
    from lmsql.engine.render import quoted, statement

    try:
        return {"sql": quoted(statement(_query(session, macro, call))), "refusal": None}
    except LmsqlError as error:
        return {"refusal": str(error)}


def _query(session: Session, macro: Macro, call: Mapping[str, str]) -> Relation:
    if "after" in macro.parameters:
        outcomes = distribution_in_sql(
            session, session.manifest.model(call["model"]), Sql(_TYPED_SLOT)
        )
        return ranked(relation("scoring/next_words", distribution=outcomes), RANKING, 0)
    arguments = [call.get(name) or _Slot.named(session, name) for name in macro.parameters]
    return macro.query(session, *arguments)
