"""A text that commands read: a corpus, a part of one, or a sample. Its tokens and its layers."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from typing import Literal

from lmsql.core.choices import TokenSelection, Unit, Voice
from lmsql.core.errors import LmsqlError, invocation
from lmsql.core.layers import FROM_FILES
from lmsql.core.notices import counted, warn
from lmsql.corpus.derived.segments import within
from lmsql.corpus.layers.annotated import annotated, has_layer
from lmsql.corpus.layers.coverage import gaps
from lmsql.corpus.tables import CorpusTables
from lmsql.engine.relations import Files, Relation, Source, numbered, relation, values
from lmsql.engine.session import Session
from lmsql.storage.entries import Corpus, Json, Part, Sizes, Span

_CALLED = {
    "pos": "parts of speech",
    "tag": "tagger's tags",
    "morph": "morphology",
    "dep": "dependencies",
    "entity": "names marked",
}


SIZE_COLUMNS = {size.name: "bigint" for size in fields(Sizes)}


@dataclass(frozen=True)
class Text(CorpusTables):
    """`subset` lists the sentences in the text; without one it is the whole corpus."""

    sizes: Sizes
    part: Part | None = None
    subset: Source | None = None
    # With a voice, the text has only some tokens of its sentences.
    voice: Voice | None = None
    # Whether its tokens are themselves tags, as typed for a model of tags.
    is_tags: bool = False
    # A subset, and the documents that it has whole. It says nothing once `subset` is another.
    chosen: tuple[Source, Source] | None = None
    # The user's condition that chose them.
    condition: str | None = None

    @classmethod
    def of(cls, session: Session, corpus: Corpus, part: Part | None = None) -> Text:
        if part is None:
            return cls(session, corpus.name, corpus, corpus.sizes)
        label = f"{corpus.name}:{part.name}"
        subset = session.files(label, part.tables["sentences"])
        return cls(session, label, corpus, part.sizes, part, subset)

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

    @property
    def entire(self) -> Text:
        """The whole of its corpus, in its voice."""
        return replace(self, sizes=self.corpus.sizes, part=None, subset=None)

    def restricted(self, subset: Source, documents: Source | None = None) -> Text:
        """A text of only some of these sentences, with its sizes counted."""
        chosen = (subset, documents) if documents else None
        narrowed = replace(self, part=None, subset=subset, chosen=chosen)
        return replace(narrowed, sizes=narrowed.measure())

    def only(self, documents: Source, keep: Callable[[Relation], Source] | None = None) -> Text:
        """What it has of some of its documents. `keep` computes the list of their sentences."""
        if (
            self.is_whole_documents
            and not self.voice
            and (outline := self.stored_outline(build=True))
        ):
            spans = of_documents(outline, documents)
            return self.restricted(relation("corpus/outlined_sentences", outline=spans), documents)
        listed = of_documents(self.sentences, documents, "sentence")
        subset = keep(listed) if keep else self.session.kept(listed, lambda: listed)
        is_whole = self.session.reads_derived and self.is_whole_documents
        return self.restricted(subset, documents if is_whole else None)

    @property
    def is_whole_documents(self) -> bool:
        """Whether it is known to have all of each of its documents, at least in its voice."""
        return self.subset is None or self._documents is not None

    def own(self, rows: Source) -> Source:
        """Those of a corpus's rows by `document` that are in a text of whole documents."""
        return of_documents(rows, self._documents) if self._documents else rows

    @cached_property
    def _documents(self) -> Source | None:
        if self.chosen and self.chosen[0] is self.subset:
            return self.chosen[1]
        if self.voice or not (self.part and self.subset):
            return None
        if "document" not in self.part.options.values() or not (
            outline := self.stored_outline(True)
        ):
            return None
        opened = relation("corpus/whole_documents", outline=outline, subset=self.subset)
        table = self.session.reused(opened)
        found = self.session.duckdb.frame(relation("engine/stored", files=table))["sentences"]
        is_all = (len(found), found.sum()) == (self.sizes.documents, self.sizes.sentences)
        return table if is_all else None

    @property
    def outline(self) -> Source:
        """One row per document: its first_sentence, last_sentence, sentences and tokens."""
        if (
            not self.voice
            and self.is_whole_documents
            and (stored := self.stored_outline(build=False))
        ):
            return self.own(stored)
        return relation("corpus/derived/outline", sentences=self.sentences)

    def stored_outline(self, build: bool) -> Files | None:
        def rows(span: Span) -> Relation:
            sentences = within(self.table("sentences"), span)
            return relation("corpus/derived/outline", sentences=sentences)

        return self.derived(self.derivation("outline", "Listing the documents", rows), build=build)

    def in_voice(self, voice: Voice) -> Text:
        """Its speech, or its narration."""
        voiced = replace(self, label=f"{self.label}@{voice}", voice=voice)
        sentences = relation("corpus/units", sentences=voiced.sentences, columns="sentence")
        subset = self.session.kept(sentences, lambda: sentences)
        documents = self._documents if self.subset else self.stored_outline(build=True)
        voiced = replace(voiced.restricted(subset, documents), part=self.part)
        if not voiced.sizes.tokens:
            where = "none" if voice is Voice.SPEECH else "all"
            raise LmsqlError(
                f"'{self.label}' has no {voice}: {where} of it stands in quotation marks, after "
                f"a dash of dialogue or in a speaker's turn. Leave @{voice} out."
            )
        return voiced

    def measure(self) -> Sizes:
        sizes = relation(
            "corpus/sizes",
            outline=self.outline,
            token_counts=self.tokens().counts,
            spellings=self.spellings(Unit.WORD),
        )
        return Sizes(**self.session.engine.row(sizes))

    def documents(
        self, span: Span | None = None, *, with_text: bool = True, text_until: int | None = None
    ) -> Relation:
        """One row per document, or per one in a span of numbers, with its metadata and text.

        Those after the number `text_until` have null for their text.
        """
        layers = [name for name in self.corpus.tables if name.startswith("metadata")]
        return relation(
            "catalog/documents",
            "corpus_documents",
            corpus=self.corpus.name,
            documents=self.table("documents"),
            sentences=self.table("sentences") if with_text else None,
            outline=self.outline if self.subset and not with_text else None,
            subset=self.subset if with_text else None,
            span=span,
            text_until=text_until,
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


@dataclass(frozen=True)
class Tokens:
    """A text's tokens as numbers, and what each number counts as.

    Stored tokens are numbered by their form. A tagger tells the uses of one form apart, so for its
    tags and lemmas they are numbered anew, by form and analysis together.
    """

    text: Text
    unit: Unit
    by_analysis: bool

    @property
    def stream(self) -> Relation | Files:
        """The whole corpus in reading order, in the text's voice: sentence, position and token.

        Token 0 closes each sentence, or each run of a voice.
        """
        if not (self.by_analysis or self.text.voice):
            return self.text.table("tokens")
        rows = self._kept(self.name("tokens"), "Sorting the tokens", self._renumbered, self.basis)
        # A relation that is read twice is held in memory, and loses its order.
        return replace(rows) if isinstance(rows, Relation) else rows

    @property
    def files(self) -> Files:
        """The stream, for work that takes more than one query."""
        stream = self.stream
        assert isinstance(stream, Files)
        return stream

    @property
    def rows(self) -> Relation:
        """One row per token of the text."""
        return relation("corpus/text_tokens", tokens=self.stream, subset=self.text.subset)

    @property
    def counts(self) -> Relation:
        """One row per token that the text uses: token and count. It builds no derived table."""
        counted = self.stored_counts(build=False)
        return relation(
            "corpus/counts/token_counts", tokens=counted or self.rows, is_counted=bool(counted)
        )

    @property
    def by_document(self) -> Source:
        """One row per token and document of the text that uses it: token, document and count."""
        return self.stored_counts(build=True) or relation(
            "corpus/derived/counts",
            tokens=self.stream,
            sentences=self.text.sentences,
            in_order=False,
        )

    def name(self, table: str) -> str:
        """What a table that is derived from this stream is called."""
        return "-".join(filter(None, [table, self.text.voice, "tagged" * self.by_analysis]))

    @property
    def basis(self) -> str:
        """Analyses are numbered over the whole corpus, so any new tag or text renumbers them."""
        corpus = self.text.corpus
        if not self.by_analysis:
            return ""
        read = [corpus.sizes.sentences, *(file.sha256 for file in corpus.tables.get("layers", []))]
        return hashlib.sha256(repr(read).encode()).hexdigest()[:16]

    def by_whole_documents(
        self, table: str, doing: str, rows: Callable[[Span], Relation], *, build: bool = True
    ) -> Source | None:
        """The text's rows of a table that is derived from this stream, and has `document`."""
        text = self.text
        if not text.is_whole_documents:
            return None
        derivation = text.derivation(self.name(table), doing, rows, basis=self.basis)
        stored = text.derived(derivation, build=build)
        return stored and text.own(stored)

    def stored_counts(self, build: bool) -> Source | None:
        """`by_document`, if a derived table has it."""

        def rows(span: Span) -> Relation:
            return relation(
                "corpus/derived/counts",
                tokens=within(self.stream, span),
                sentences=within(self.text.table("sentences"), span),
                in_order=True,
            )

        if build:
            self.text.stored_outline(build)  # The documents' sizes are asked for next.
        return self.by_whole_documents("counts", "Counting the words", rows, build=build)

    @property
    def spellings(self) -> Relation:
        """One row per number: token, form, word and is_punctuation; by analysis, `pos` too."""
        text, unit = self.text, self.unit
        spellings = relation(
            "corpus/spellings",
            vocabulary=text.table("vocabulary"),
            lemmas=text.table("lemmas") if unit.is_derived else None,
            unit=Unit.FORM if unit.is_tag else unit,
        )
        if not self.by_analysis:
            return spellings
        return relation(
            "corpus/layers/analysed_spellings",
            analyses=self.analyses,
            spellings=spellings,
            unit=unit,
        )

    @property
    def speech(self) -> Source:
        """One row per token of speech in the whole corpus: sentence and position."""
        from lmsql.corpus.layers.speech import speech

        return self._kept("speech", "Finding the speech", partial(speech, self.text))

    @property
    def analyses(self) -> Source:
        """One row per way that a form was tagged: analysis, token, tagged_lemma, pos, tag."""

        def rows(_: Span | None) -> Relation:
            return relation("corpus/layers/analyses", annotated=annotated(self.text))

        return self._kept("analyses", "Listing the tags", rows, self.basis, "corpus")

    def _renumbered(self, span: Span | None) -> Relation:
        text = self.text
        tokens = within(text.table("tokens"), span)
        if self.by_analysis:
            tokens = relation(
                "corpus/layers/analysed_tokens",
                annotated=within(annotated(text), span),
                analyses=self.analyses,
                tokens=tokens,
            )
        if text.voice:
            spoken = within(self.speech, span)
            tokens = relation(
                "corpus/speech/voiced", tokens=tokens, speech=spoken, voice=text.voice
            )
        return relation("corpus/layers/in_order", tokens=tokens)

    def _kept(
        self,
        name: str,
        doing: str,
        rows: Callable[[Span | None], Relation],
        basis: str = "",
        whole: Literal["document", "corpus"] = "document",
    ) -> Relation | Files:
        """A derived table, or else its rows, worked out once for this command."""
        text = self.text
        stored = text.derived(text.derivation(name, doing, rows, whole, basis))
        corpus = text.retokenized or text.corpus
        return stored or text.session.kept((corpus.id, name), partial(rows, None))


def of_documents(rows: Source, documents: Source, columns: str = "*") -> Relation:
    return relation("corpus/of_documents", rows=rows, documents=documents, columns=columns)


def in_text(text: Text, rows: Source) -> Source:
    """Those of the rows, one for each token of a corpus, that are in the text."""
    if not text.subset:
        return rows
    voiced = text.tokens().stream if text.voice else None
    return relation("corpus/layers/chosen", rows=rows, voiced=voiced, subset=text.subset)


def annotated_words(text: Text, *, lemmas: bool = True) -> Relation:
    """One row per token of the text, with its form, its word and its layers."""
    return relation(
        "corpus/layers/words",
        annotated=in_text(text, annotated(text)),
        vocabulary=text.table("vocabulary"),
        lemmas=text.table("lemmas") if lemmas else None,
    )


def require_layer(text: Text, name: str) -> None:
    """Refuse a text in which any sentence lacks the layer, since its counts would be too low."""
    called, corpus = _CALLED[name], text.corpus.name
    if text.retokenized:
        raise LmsqlError(
            f"'{text.label}' had to be tokenized anew here, which leaves it no {called}. "
            "Add the texts again with the same options, and annotate them."
        )
    remedy = f"{invocation('annotate', corpus)} adds them."
    if not text.is_stored:
        remedy = (
            f"Store it with {invocation('add', 'NAME', 'FILE')}, and run "
            f"{invocation('annotate', 'NAME')}."
        )
    lacking = sentences_without(text, name)
    if lacking == text.sizes.sentences:
        raise LmsqlError(f"'{text.label}' has no {called}. {remedy}")
    if lacking:
        found = f"'{text.label}' has no {called} in {counted(lacking, 'sentence')}"
        # A file that marks no name or feature may simply have none.
        sources = {layer.source for layer in text.corpus.layers if layer.name == name}
        if name not in ("entity", "morph") or sources != {FROM_FILES}:
            raise LmsqlError(f"{found}. {remedy}")
        warn(f"{found}, whose tokens count as having none. {remedy}")


def sentences_without(text: Text, name: str) -> int:
    if not has_layer(text, name):
        return text.sizes.sentences
    missing = gaps(text.corpus, name)
    if not (missing and text.subset):
        return sum(last - first + 1 for first, last in missing)
    spans = values("spans", {"opens": "bigint", "closes": "bigint"}, missing)
    within = relation("corpus/layers/sentences_within", sentences=text.sentences, spans=spans)
    return int(text.session.duckdb.row(within)["sentences"])
