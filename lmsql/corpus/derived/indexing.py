"""Building all of a corpus's derived tables at once, and dropping them."""

from collections.abc import Collection
from dataclasses import replace

from lmsql.core.choices import TokenSelection
from lmsql.core.errors import LmsqlError
from lmsql.core.notices import counted, notice
from lmsql.corpus.blocks import stored_blocks, whole_documents
from lmsql.corpus.citations import stored_citations
from lmsql.corpus.derived.excerpts import pages_of, places_of
from lmsql.corpus.derived.windows import Windows
from lmsql.corpus.derived.words import SLOW_COLUMNS, Words
from lmsql.corpus.ngrams import pairs
from lmsql.corpus.texts import Text
from lmsql.engine.session import Session
from lmsql.storage.entries import Corpus
from lmsql.storage.manifest import Manifest


def index_corpus(session: Session, corpus: Corpus, drop: bool) -> int:
    """Returns the size of its derived tables in bytes."""
    session.explain_no_sql("each command's SQL shows what the derived tables hold for it")
    if drop:
        if not corpus.derived:
            notice(f"'{corpus.name}' has no index.")
        corpus = _without(session, corpus, corpus.derived)
    else:
        corpus = _without(session, corpus, _damaged(session, corpus))
        if not session.store.is_writable:
            raise LmsqlError(
                f"The warehouse {session.store.root} is read-only. It answers without."
            )
        session.indexes_all = True
        _build(Text.of(session, corpus))
        session.store.refresh()
        corpus = session.manifest.require_unchanged(corpus)
    return sum(file.size for file in corpus.index_files())


def _build(text: Text) -> None:
    tokens = text.tokens()
    tokens.stored_counts(build=True)
    pairs(text, TokenSelection())
    whole_documents(text)
    stored_blocks(text)
    text.table("lemmas")
    places_of(tokens)
    pages_of(text)
    stored_citations(text)
    Windows(tokens).margins()
    if text.tokenizer.has_plain_forms:
        _ = tokens.speech
    text.derived(Words.of(text, SLOW_COLUMNS).derivation)


def _damaged(session: Session, corpus: Corpus) -> list[str]:
    names = [
        name
        for name, table in corpus.derived.items()
        if any(session.store.fault_in(file) for each in table for file in each.files)
    ]
    if names:
        notice(f"Dropped {counted(len(names), 'damaged table')}: {', '.join(names)}.")
    return names


def _without(session: Session, corpus: Corpus, names: Collection[str]) -> Corpus:
    def change(manifest: Manifest) -> Manifest:
        current = manifest.require_unchanged(corpus)
        kept = {name: table for name, table in current.derived.items() if name not in names}
        return manifest.with_entry(replace(current, derived=kept), replace=True)

    if names:
        session.commit(change)
    return session.manifest.require_unchanged(corpus)
