"""Derived tables: worked out from a corpus's own, stored on first use, and always safe to drop.

A table is stored in segments, each for a span of sentences. That bounds the memory of a build, and
an append needs only one more.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from lmsql.core.errors import DamageError, LmsqlError, invocation
from lmsql.core.notices import warn
from lmsql.engine.relations import Files, Relation, Source, relation
from lmsql.engine.session import Session
from lmsql.storage.entries import Corpus, DataFile, Segment, Span
from lmsql.storage.folders import Folder
from lmsql.storage.manifest import Manifest
from lmsql.storage.store import Store

# A corpus of fewer tokens is scanned about as fast as it is looked up.
FEWEST_TOKENS = 1_000_000
SEGMENT_TOKENS = 13_000_000

# Writes the files of a segment for each span.
Build = Callable[[Sequence[Span], Folder], list[list[DataFile]]]


@dataclass(frozen=True)
class Derivation:
    name: str
    build: Build
    # What a segment must hold whole.
    whole: Literal["sentence", "document", "corpus"] = "sentence"
    # Whatever else its rows depend on. Segments of another basis are built again.
    basis: str = ""
    # Whether no scan can take its place. It is then built for any corpus, if only as scratch.
    is_needed: bool = False
    # Whether its reader verifies each block as it reads it, so that no file need be read whole.
    checks_blocks: bool = False


@dataclass(frozen=True)
class InSql:
    """A `Build` that writes the rows that a query gives for each span, in their order."""

    session: Session
    name: str
    doing: str
    rows: Callable[[Span], Relation]

    def __call__(self, spans: Sequence[Span], folder: Folder) -> list[list[DataFile]]:
        queries = [(first, self.rows((first, last))) for first, last in spans]
        engine = self.session.duckdb
        return engine.each(
            lambda each: engine.store(each[1], folder, f"{self.name}-{each[0]}", 0),
            queries,
            self.doing,
        )


def within(rows: Source, span: Span | None) -> Source:
    """Those of the rows whose `sentence` is in the span."""
    return relation("corpus/derived/within", rows=rows, span=span) if span else rows


def derived_files(
    session: Session, corpus: Corpus, derivation: Derivation, *, build: bool = True
) -> Files | None:
    """As `segments`, for a table of Parquet files."""
    found = segments(session, corpus, derivation, build=build)
    files = session.files(corpus.name, files_of(found)) if found else None
    if files and isinstance(derivation.build, InSql):
        whole = 1, corpus.sizes.sentences
        session.definitions[files.paths[0]] = partial(derivation.build.rows, whole)
    return files


def segments(
    session: Session, corpus: Corpus, derivation: Derivation, *, build: bool = True
) -> list[Segment] | None:
    """The whole table, or None if the caller is to scan the corpus instead.

    What is missing is built and committed first, if `build` allows it and it is worth it.
    """
    if not (derivation.is_needed or session.reads_derived):
        return None
    key = _key(corpus, derivation)
    if key not in session.derived:
        found = _usable(session, corpus, derivation)
        is_wanted = derivation.is_needed or (build and _is_worth_building(session, corpus))
        if is_wanted and not _covers(found, corpus):
            found = _stored(session, corpus, derivation) or found
        if derivation.is_needed and not _covers(found, corpus):
            found = _extended(session, corpus, derivation, found, session.store.scratch())
        if not _covers(found, corpus):
            return None
        session.derived[key] = found
    return session.derived[key]


def store_small(session: Session, tables: Sequence[tuple[Corpus, Derivation]]) -> None:
    """Build these for the small corpora too, all in one commit, since there may be hundreds."""
    if not session.store.is_writable:
        return
    due = [
        (corpus, derivation, found)
        for corpus, derivation in tables
        if corpus.sizes.tokens < FEWEST_TOKENS and _key(corpus, derivation) not in session.derived
        if not _covers(found := _usable(session, corpus, derivation, quietly=True), corpus)
    ]
    if not due:
        return
    # After a failure each corpus is read on its own, which says what is wrong.
    with suppress(LmsqlError, OSError), closing(Store(session.store.root)) as store:
        built = [(*each[:2], _extended(session, *each, store.stage())) for each in due]

        def change(manifest: Manifest) -> Manifest:
            for corpus, derivation, found in built:
                manifest = _with_table(manifest, corpus, derivation.name, found)
            return manifest

        store.commit(change)
        session.derived |= {_key(corpus, derivation): found for corpus, derivation, found in built}


def _key(corpus: Corpus, derivation: Derivation) -> tuple[object, ...]:
    return corpus.id, corpus.sizes.sentences, derivation.name, derivation.basis


def files_of(found: Sequence[Segment]) -> list[DataFile]:
    return [file for segment in found for file in segment.files]


def _is_worth_building(session: Session, corpus: Corpus) -> bool:
    return session.indexes_all or corpus.sizes.tokens >= FEWEST_TOKENS


def _covers(found: Sequence[Segment], corpus: Corpus) -> bool:
    return bool(found) and found[-1].last == corpus.sizes.sentences


def _usable(
    session: Session, corpus: Corpus, derivation: Derivation, *, quietly: bool = False
) -> list[Segment]:
    """The stored segments, up to the first that is out of date or damaged."""
    usable: list[Segment] = []
    for segment in corpus.derived.get(derivation.name, []):
        if segment.basis != derivation.basis:
            break
        try:
            if not (derivation.checks_blocks and session.store.has_all(segment.files)):
                session.files(corpus.name, segment.files)
        except DamageError:
            if not quietly:
                warn(
                    f"The derived table '{derivation.name}' of '{corpus.name}' is damaged, so its "
                    f"rows are worked out again. {invocation('check')} looks for other damage."
                )
            break
        usable.append(segment)
    return usable


def _stored(session: Session, corpus: Corpus, derivation: Derivation) -> list[Segment] | None:
    """Complete the table in a commit of its own. None if the warehouse cannot take it."""
    own, name = session.store, derivation.name
    if not (own.is_writable and session.manifest.holds(corpus)):
        return None
    with own.alone(f"{corpus.id}-{name}"), closing(Store(own.root)) as store:
        # Another command may have built it meanwhile, or appended to the corpus.
        newest = next((each for each in store.manifest.corpora if each.id == corpus.id), None)
        if newest is None or newest.sizes != corpus.sizes:
            return None
        found = _usable(session, newest, derivation, quietly=True)
        if _covers(found, corpus):
            return found
        try:
            found = _extended(session, corpus, derivation, found, store.stage())
            store.commit(lambda manifest: _with_table(manifest, corpus, name, found))
        except DamageError:
            raise
        except (LmsqlError, OSError) as error:
            if session.indexes_all:
                raise
            cause = error.message if isinstance(error, LmsqlError) else error
            warn(f"The derived table '{name}' of '{corpus.name}' was not stored. {cause}")
            return None
    return found


def _with_table(manifest: Manifest, corpus: Corpus, name: str, found: list[Segment]) -> Manifest:
    """An append that came meanwhile only leaves the table more to catch up on."""
    corpora = [
        replace(each, derived={**each.derived, name: found}) if each.id == corpus.id else each
        for each in manifest.corpora
    ]
    return replace(manifest, corpora=corpora)


def _extended(
    session: Session, corpus: Corpus, derivation: Derivation, found: list[Segment], folder: Folder
) -> list[Segment]:
    last = corpus.sizes.sentences
    kept = [] if derivation.whole == "corpus" else list(found)
    # Small segments are built again with the new text, so that many appends leave few.
    while kept and _is_small(kept[-1], corpus):
        kept.pop()
    spans = [(kept[-1].last + 1 if kept else 1, last)]
    if derivation.whole != "corpus" and corpus.sizes.tokens > SEGMENT_TOKENS:
        divided = relation(
            "corpus/derived/spans",
            sentences=within(session.files(corpus.name, corpus.tables["sentences"]), spans[0]),
            by_document=derivation.whole == "document",
            most_tokens=SEGMENT_TOKENS,
        )
        spans = [(row["opens"], row["closes"]) for row in session.duckdb.rows(divided)]
    built = zip(spans, derivation.build(spans, folder), strict=True)
    return kept + [Segment(*span, files, derivation.basis) for span, files in built]


def _is_small(segment: Segment, corpus: Corpus) -> bool:
    """Whether it is at most twice as long as what follows, and both would fit in one."""
    sizes, own = corpus.sizes, segment.last - segment.first + 1
    rest = sizes.sentences - segment.last
    return own <= 2 * rest and (own + rest) * sizes.tokens <= SEGMENT_TOKENS * sizes.sentences
