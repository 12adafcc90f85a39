"""A corpus as one command sees it: its own tables, those derived from them, and what it is."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from lmsql.corpus.derived.lemmas import lemma_table
from lmsql.corpus.derived.segments import Derivation, InSql, derived_files
from lmsql.engine.relations import Files, Relation
from lmsql.engine.session import Session
from lmsql.storage.entries import Corpus, Span
from lmsql.storage.folders import read_stored
from lmsql.tokenize.tokenizer import Tokenizer

if TYPE_CHECKING:
    from lmsql.readers.formats.exported_tokens import Export

# Models store a fingerprint, so how one is made is part of the format.
_FINGERPRINTED = 100_000
_OF_TOKENS = ("sentences", "tokens", "vocabulary", "lemmas")


@dataclass(frozen=True)
class CorpusTables:
    session: Session
    label: str
    corpus: Corpus
    # Tables that replace the corpus's own, when a model tokenizes it another way.
    retokenized: Corpus | None = field(default=None, kw_only=True)

    @property
    def tokenizer(self) -> Tokenizer:
        return (self.retokenized or self.corpus).tokenizer

    @property
    def is_stored(self) -> bool:
        return self.session.manifest.holds(self.corpus)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the tokens, which does not depend on the name, the file or the engine."""
        digest = hashlib.sha256()
        for name, column in (("vocabulary", "form"), ("tokens", "token")):
            left = _FINGERPRINTED
            for path in self.table(name).paths:
                first = read_stored(path, left)[column]
                digest.update((first.cast(str) + " ").str.join().item().encode())
                if not (left := left - first.len()):
                    break
        return f"{(self.retokenized or self.corpus).sizes.tokens}-{digest.hexdigest()[:32]}"

    @cached_property
    def checksum(self) -> str | None:
        """That of its source, if the corpus is one document."""
        if self.corpus.sizes.documents != 1 or "documents" not in self.corpus.tables:
            return None
        checksum: str | None = read_stored(self.table("documents").paths[0])["checksum"][0]
        return checksum

    @cached_property
    def export(self) -> Export | None:
        """The record of the exported tokens that its corpus was read from, if any."""
        if not ((root := self.session.store.root) / "exports").is_dir():
            return None
        from lmsql.readers.formats.exported_tokens import Exports

        return Exports(root).find(self.checksum)

    def table(self, name: str) -> Files:
        corpus = (name in _OF_TOKENS and self.retokenized) or self.corpus
        if name == "lemmas":
            return lemma_table(self.session, corpus)
        return self.session.files(corpus.name, corpus.tables[name])

    def derived(self, derivation: Derivation, *, build: bool = True) -> Files | None:
        """A derived table of its corpus, or None if that is to be scanned."""
        # During an append, the corpus has more text than its entry in the manifest.
        if self.retokenized or self.corpus not in self.session.manifest.corpora:
            return None
        return derived_files(self.session, self.corpus, derivation, build=build)

    def derivation(
        self,
        name: str,
        doing: str,
        rows: Callable[[Span], Relation],
        whole: Literal["sentence", "document", "corpus"] = "document",
        basis: str = "",
    ) -> Derivation:
        """A table whose `rows` are SQL on a span of the corpus's sentences."""
        build = InSql(self.session, name, f"{doing} of {self.corpus.name}, once", rows)
        return Derivation(name, build, whole, basis)
