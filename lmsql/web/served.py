"""The warehouse as a browser gets it: SQL that a user typed is confined, and only reads."""

from dataclasses import dataclass
from typing import Any

from lmsql.catalog.macros import MACROS
from lmsql.catalog.on_demand import Catalog
from lmsql.catalog.saved import queries_reached
from lmsql.commands import parts, stored
from lmsql.commands.declaration import Command
from lmsql.core.parameters import DataFrame
from lmsql.corpus.citations import citations
from lmsql.corpus.document_columns import columns_of
from lmsql.corpus.texts import Text
from lmsql.engine import user_sql
from lmsql.engine.relations import relation, values
from lmsql.engine.session import Session, known_frame
from lmsql.storage.store import MANIFEST
from lmsql.warehouse import Warehouse


@dataclass(frozen=True)
class Features:
    """What a corpus has, which decides what can be asked of it."""

    columns: list[str]
    layers: list[str]
    language: str


def _features(session: Session, corpus: str) -> Features:
    text = Text.of(session, session.manifest.corpus(corpus))
    columns = [each for each in columns_of(text) if each not in ("corpus", "text")]
    return Features(columns, [each.name for each in text.corpus.layers], text.tokenizer.language)


def _citations(session: Session, corpus: str, documents: list[int]) -> DataFrame:
    wanted = values("wanted", {"document": "bigint"}, [[each] for each in documents])
    return session.engine.frame(
        citations(Text.of(session, session.manifest.corpus(corpus)), wanted)
    )


def _digest(session: Session, corpus: str) -> tuple[object, ...]:
    """Equal for two corpora that hold the same text and metadata, tokenized in the same way."""
    text = Text.of(session, session.manifest.corpus(corpus))
    hashed = session.engine.row(relation("corpus/digest", documents=text.documents()))
    return text.sizes, text.tokenizer.identity, hashed["digest"]


def _stored(session: Session) -> DataFrame:
    return known_frame(stored.LIST_COLUMNS, stored.listed(session.manifest))


def _confine(session: Session, script: str) -> None:
    engine, store = session.duckdb, session.store
    engine.is_reusable = False
    user_sql.confine(engine.connection, [store.root / "data", store.scratch().path.parent])
    for query in [script, *queries_reached(session.manifest, script)]:
        user_sql.require_reading(engine.connection, query, MACROS)


def _sql(session: Session, query: str, *, most_rows: int | None = None) -> DataFrame:
    session.explain(query)
    _confine(session, query)
    return Catalog(session).run(query, most_rows=most_rows)


def _subset(session: Session, corpus: str, part: str, *, where: str, by: str) -> DataFrame:
    if user_sql.is_expression(where):  # Else `subset` refuses it, and says why.
        _confine(session, f"select ({where}\n)")
    return parts.subset.in_session(session, corpus, part, where=where, by=by)


class Served(Warehouse):
    _opens_addresses = False
    stored = Command(_stored)
    features = Command(_features)
    citations = Command(_citations)
    digest = Command(_digest)
    # These take other keywords than the methods that they replace.
    sql: Any = Command(_sql)
    subset: Any = Command(_subset)

    def version(self) -> int:
        """It differs after any write, by any process."""
        try:
            return hash((self.path / MANIFEST).read_bytes())
        except OSError:
            return 0
