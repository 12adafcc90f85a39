"""A text that commands read: a corpus, a part of one, or a sample. Its basic relations."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, fields, replace
from functools import cached_property

from lmsql.core.choices import TokenSelection, Unit, Voice
from lmsql.core.errors import LmsqlError
from lmsql.corpus.layers.coverage import has_layer, require_layer
from lmsql.corpus.lemmas import lemma_table
from lmsql.corpus.tokens import Tokens
from lmsql.engine.relations import Files, Relation, Source, numbered, relation
from lmsql.engine.session import Session
from lmsql.readers.formats.exported_tokens import Export, Exports
from lmsql.storage.entries import Corpus, Json, Part, Sizes
from lmsql.storage.folders import read_stored
from lmsql.tokenize.tokenizer import Tokenizer

# Models store a fingerprint, so how one is made is part of the format.
_FINGERPRINTED = 100_000
_OF_TOKENS = ("sentences", "tokens", "vocabulary", "lemmas")

SIZE_COLUMNS = {size.name: "bigint" for size in fields(Sizes)}


@dataclass(frozen=True)
class Text:
    """`subset` lists the sentences in the text; without one it is the whole corpus."""

    session: Session
    label: str
    corpus: Corpus
    sizes: Sizes
    part: Part | None = None
    subset: Source | None = None
    # Tables that replace the corpus's own, when a model tokenizes it another way.
    retokenized: Corpus | None = None
    # With a voice, the text has only some tokens of its sentences.
    voice: Voice | None = None
    # Whether its tokens are themselves tags, as typed for a model of tags.
    is_tags: bool = False

    @classmethod
    def of(cls, session: Session, corpus: Corpus, part: Part | None = None) -> Text:
        if part is None:
            return cls(session, corpus.name, corpus, corpus.sizes)
        label = f"{corpus.name}:{part.name}"
        subset = session.files(label, part.tables["sentences"])
        return cls(session, label, corpus, part.sizes, part, subset)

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
        exports = Exports(self.session.store.root)
        return exports.find(self.checksum) if exports.folder.is_dir() else None

    def provenance(self) -> Json:
        """What a model records of its training text, to recognise that text when it scores it."""
        return {
            "text": self.label,
            "corpus": self.corpus.id,
            "fingerprint": self.fingerprint,
            "corpus_sentences": self.corpus.sizes.sentences,
            "tokens": self.sizes.tokens,
            **({"voice": self.voice} if self.voice else {}),
            **({"export": self.checksum} if self.export and not self.subset else {}),
        }

    def table(self, name: str) -> Files:
        corpus = (name in _OF_TOKENS and self.retokenized) or self.corpus
        if name == "lemmas":
            return lemma_table(self.session, corpus)
        return self.session.files(corpus.name, corpus.tables[name])

    def restricted(self, subset: Source) -> Text:
        """A text of only some of these sentences, with its sizes counted."""
        chosen = replace(self, part=None, subset=subset)
        return replace(chosen, sizes=chosen.measure())

    def in_voice(self, voice: Voice) -> Text:
        """Its speech, or its narration."""
        voiced = replace(self, label=f"{self.label}@{voice}", voice=voice)
        sentences = relation("corpus/units", sentences=voiced.sentences, columns="sentence")
        subset = self.session.kept(sentences, lambda: sentences)
        voiced = replace(voiced.restricted(subset), part=self.part)
        if not voiced.sizes.tokens:
            where = "none" if voice is Voice.SPEECH else "all"
            raise LmsqlError(
                f"'{self.label}' has no {voice}: {where} of it stands in quotation marks or after "
                f"a dash of dialogue. Leave @{voice} out."
            )
        return voiced

    def measure(self) -> Sizes:
        sizes = relation(
            "corpus/sizes",
            sentences=self.sentences,
            token_counts=self.tokens().counts,
            spellings=self.spellings(Unit.WORD),
        )
        return Sizes(**self.session.engine.row(sizes))

    def documents(self, span: tuple[int, int] | None = None) -> Relation:
        """One row per document, or per one in a span of numbers, with its text and metadata."""
        layers = [name for name in self.corpus.tables if name.startswith("metadata")]
        return relation(
            "catalog/documents",
            "corpus_documents",
            corpus=self.corpus.name,
            documents=self.table("documents"),
            sentences=self.table("sentences"),
            subset=self.subset,
            span=span,
            metadata=[Files(self.table(name).paths, ragged=True) for name in layers],
        )

    @cached_property
    def sentences(self) -> Relation:
        own = relation(
            "corpus/text_sentences", sentences=self.table("sentences"), subset=self.subset
        )
        if not self.voice:
            return own
        return relation(
            "corpus/speech/voiced_sentences", sentences=own, voiced=self.tokens().stream
        )

    def tokens(self, unit: Unit = Unit.WORD, *, with_pos: bool = False) -> Tokens:
        """Numbered finely enough to count by the unit, and if asked by part of speech too."""
        if (unit.is_tag and self.is_tags) or (self.export and self.export.gives(unit)):
            return Tokens(self, Unit.FORM, False)
        for layer in [unit] * unit.is_tag + [Unit.POS] * with_pos:
            self.require_whole(layer)
        has_own_lemmas = unit is Unit.LEMMA and has_layer(self, unit)
        return Tokens(self, unit, unit.is_tag or with_pos or has_own_lemmas)

    def require_whole(self, layer: str) -> None:
        require_layer(self, layer)

    def units(self, columns: str) -> Relation:
        """One row per value that columns of `sentences` take, with `unit` in reading order."""
        distinct = relation("corpus/units", sentences=self.sentences, columns=columns)
        return numbered(distinct, columns, "unit")

    def spellings(self, unit: Unit) -> Relation:
        return self.tokens(unit).spellings

    def word_counts(self, selection: TokenSelection) -> Relation:
        tokens = self.tokens(selection.unit)
        return relation(
            "corpus/counts/word_counts",
            token_counts=tokens.counts,
            spellings=tokens.spellings,
            punctuation=selection.punctuation,
        )
