"""The warehouse as a browser gets it: SQL that a user typed is confined, and only reads."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

from lmsql.analysis.search import alternatives
from lmsql.catalog.macros import MACROS
from lmsql.catalog.on_demand import Catalog
from lmsql.catalog.saved import queries_reached
from lmsql.commands import parts, queries, stored
from lmsql.commands.declaration import Command
from lmsql.core.errors import LmsqlError
from lmsql.core.parameters import DataFrame
from lmsql.corpus.citations import citations
from lmsql.corpus.document_columns import columns_of, saved_measures
from lmsql.corpus.texts import Text
from lmsql.engine import user_sql
from lmsql.engine.relations import relation, values
from lmsql.engine.session import Session, known_frame
from lmsql.readers.batches import typed_batches
from lmsql.readers.options import Loading
from lmsql.storage.manifest import Manifest
from lmsql.storage.store import MANIFEST
from lmsql.warehouse import Warehouse
from lmsql.web import choosing, looking, reading, word_lists

_LINE = re.compile(r"\nLINE (\d+): (.*)")
_UNKNOWN = re.compile(r'(?:Referenced \w+ "|with name )(\w+)')
_LONGEST_QUOTED = 200
_EXPLAIN = re.compile(r"(?i)^(?:\s|--.*\n)*explain(?:\s+analy[sz]e)?\b")


@dataclass(frozen=True)
class Features:
    """What a corpus has, which decides what can be asked of it."""

    columns: list[str]
    layers: list[str]
    language: str
    # Those of the columns that `measure` saved.
    measures: list[str]


def _features(session: Session, corpus: str) -> Features:
    text = Text.of(session, session.manifest.corpus(corpus))
    columns = [each for each in columns_of(text) if each not in ("corpus", "text")]
    layers = [each.name for each in text.corpus.layers]
    return Features(columns, layers, text.tokenizer.language, saved_measures(text))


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
        for statement in user_sql.statements(engine.connection, query):
            user_sql.require_reading(engine.connection, _EXPLAIN.sub("", statement), MACROS)


def _sql(
    session: Session,
    query: str,
    *,
    most_rows: int | None = None,
    save: str | None = None,
    view: bool = False,
    replace: bool = False,
) -> DataFrame:
    session.explain(query)
    with _with_its_line(query):
        _confine(session, query)
        if save:
            return queries.sql.in_session(session, query, save=save, view=view, replace=replace)
        return Catalog(session).run(query, most_rows=most_rows)


@contextmanager
def _with_its_line(script: str) -> Iterator[None]:
    """DuckDB quotes the line of a syntax error, and for an unknown name gives only the name."""
    try:
        yield
    except LmsqlError as error:
        cause: BaseException = error
        while isinstance(cause, LmsqlError) and cause.__context__:
            cause = cause.__context__
        lines = dict(enumerate(script.split("\n"), 1))
        if quoted := _LINE.search(str(cause)):
            # It counts from the start of a statement, so the line is that one or a later one.
            part = quoted[2].removeprefix("...").removesuffix("...")
            found = [k for k, line in lines.items() if k >= int(quoted[1]) and part in line][:1]
        else:
            name = _UNKNOWN.search(str(cause))
            found = [k for k, line in lines.items() if name and name[1] in re.findall(r"\w+", line)]
        if len(found) != 1:
            raise
        line = lines[found[0]].strip()[:_LONGEST_QUOTED]
        raise LmsqlError(f"Line {found[0]}: {line}\n{error.message}") from error


def _subset(
    session: Session, corpus: str, part: str, *, where: str, by: str, replace: bool = False
) -> DataFrame:
    if user_sql.is_expression(where):  # Else `subset` refuses it, and says why.
        _confine(session, f"select ({where}\n)")
    return parts.subset.in_session(session, corpus, part, where=where, by=by, replace=replace)


def _last_sentence(session: Session, model: str, typed: str) -> str:
    """Where the model would take the last sentence to begin, and all that follows."""
    loading = Loading.of({}, session.manifest.model(model).tokenizer)
    sentences = [
        each for batch in typed_batches(typed, loading) for each in batch.sentences["text"]
    ]
    return typed[max(typed.rfind(sentences[-1]), 0) :] if sentences else typed


def _manifest(session: Session) -> Manifest:
    return session.manifest


@dataclass(frozen=True, repr=False)
class Served(Warehouse):
    # A folder for the results that pages have shown, from which they are downloaded.
    kept: Path | None = None

    _opens_addresses = False
    stored = Command(_stored)
    features = Command(_features)
    citations = Command(_citations)
    digest = Command(_digest)
    manifest = Command(_manifest)
    last_sentence = Command(_last_sentence)
    any_of = Command(alternatives.any_of)
    look = Command(looking.look)
    offers = Command(choosing.offers)
    groups = Command(choosing.groups)
    dating = Command(choosing.dating)
    condition = Command(choosing.condition)
    leaf = Command(reading.leaf)
    surroundings = Command(reading.surroundings)
    matches = Command(reading.matches)
    lists = Command(word_lists.stored)
    keep_list = Command(word_lists.keep)
    categories = Command(word_lists.categories)
    category_patterns = Command(word_lists.patterns)
    # These take other keywords than the methods that they replace.
    sql = cast(Any, Command(_sql))
    subset = cast(Any, Command(_subset))

    def version(self) -> str:
        """It differs after any write that can change an answer, by any process."""
        try:
            return _state(self, (self.path / MANIFEST).read_bytes())
        except OSError:
            return ""


@lru_cache(1)
def _state(db: Served, _stored: bytes) -> str:
    return db.manifest().state()
