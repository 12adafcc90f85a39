"""A text that commands read: a corpus, a part of one, or a sample. Its basic relations."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

from lmsql.core.settings import Reading, Unit
from lmsql.corpus.lemmas import lemma_table
from lmsql.engine.relations import Files, Relation, Source, numbered, relation
from lmsql.engine.session import Session
from lmsql.storage.entries import Corpus, Json, Part, Sizes
from lmsql.storage.folders import read_stored
from lmsql.text.tokenize.tokenizer import Tokenizer

# Models store a fingerprint, so how one is made is part of the format.
_FINGERPRINTED = 100_000
_OF_TOKENS = ("sentences", "tokens", "vocabulary", "lemmas")


@dataclass(frozen=True)
class Text:
    """`selection` lists the sentences in the text; without one it is the whole corpus."""

    session: Session
    label: str
    corpus: Corpus
    sizes: Sizes
    part: Part | None = None
    selection: Source | None = None
    # Tables that replace the corpus's own, when a model tokenizes it another way.
    retokenized: Corpus | None = None

    @classmethod
    def of(cls, session: Session, corpus: Corpus, part: Part | None = None) -> "Text":
        if part is None:
            return cls(session, corpus.name, corpus, corpus.sizes)
        label = f"{corpus.name}:{part.name}"
        selection = session.files(label, part.tables["sentences"])
        return cls(session, label, corpus, part.sizes, part, selection)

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

    def provenance(self) -> Json:
        """What a model records of its training text, to recognise that text when it scores it."""
        return {
            "text": self.label,
            "corpus": self.corpus.id,
            "fingerprint": self.fingerprint,
            "corpus_sentences": self.corpus.sizes.sentences,
            "tokens": self.sizes.tokens,
        }

    def table(self, name: str) -> Files:
        corpus = (name in _OF_TOKENS and self.retokenized) or self.corpus
        if name == "lemmas":
            return lemma_table(self.session, corpus)
        return self.session.files(corpus.name, corpus.tables[name])

    def restricted(self, selection: Source) -> "Text":
        """A text of only some of these sentences, with its sizes counted."""
        chosen = replace(self, part=None, selection=selection)
        return replace(chosen, sizes=chosen.measure())

    def measure(self) -> Sizes:
        sizes = relation(
            "corpus/sizes",
            sentences=self.sentences,
            token_counts=self.token_counts,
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
            selection=self.selection,
            span=span,
            metadata=[Files(self.table(name).paths, ragged=True) for name in layers],
        )

    @cached_property
    def sentences(self) -> Relation:
        return relation(
            "corpus/text_sentences", sentences=self.table("sentences"), selection=self.selection
        )

    @cached_property
    def tokens(self) -> Relation:
        return relation("corpus/text_tokens", tokens=self.table("tokens"), selection=self.selection)

    @cached_property
    def token_counts(self) -> Relation:
        return relation("counts/token_counts", tokens=self.tokens)

    def units(self, columns: str) -> Relation:
        """One row per value that columns of `sentences` take, with `unit` in reading order."""
        distinct = relation("corpus/units", sentences=self.sentences, columns=columns)
        return numbered(distinct, columns, "unit")

    def spellings(self, unit: Unit) -> Relation:
        lemmas = self.table("lemmas") if unit.is_derived else None
        vocabulary = self.table("vocabulary")
        return relation("corpus/spellings", vocabulary=vocabulary, lemmas=lemmas, unit=unit)

    def word_counts(self, reading: Reading) -> Relation:
        return relation(
            "counts/word_counts",
            token_counts=self.token_counts,
            spellings=self.spellings(reading.unit),
            punctuation=reading.punctuation,
        )
