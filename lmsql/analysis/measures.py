"""The measures of each document or group: size, diversity, readability, language and quality."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from lmsql.analysis.dictionaries import Dictionary
from lmsql.analysis.sides import Labelling
from lmsql.corpus.derived.segments import Derivation, within
from lmsql.corpus.layers.speech import speech
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, identifier, relation
from lmsql.storage.entries import DataFile, Span
from lmsql.storage.folders import Folder
from lmsql.tokenize.languages.codes import base_language
from lmsql.tokenize.languages.detection import ENGLISH, likeliest_language

# Documents are measured about so many tokens at a time, which keeps each sort in the cache.
PIECE_TOKENS = 1_000_000
# MTLD reads a long document in stretches of at least so many words, side by side.
STRETCH_WORDS = 1000


def measures(
    text: Text,
    groups: Labelling | None,
    dictionary: Dictionary | None,
    categories: Sequence[str],
    *,
    repeats: bool,
) -> Relation:
    """One row per document, or per group. `categories` names the dictionary's columns."""
    counting = _Counting(text)
    sums = relation(
        "analysis/measures/extended",
        sums=counting.sums(),
        repeats=counting.repeats() if repeats else None,
        uses=dictionary and dictionary.by_document(),
        categories=len(categories),
    )
    if groups:
        members = relation("analysis/measures/groups", "members_of_groups", labels=groups.rows)
        diversity = _diversity(counting.running(None, members))
        sums = relation(
            "analysis/measures/group_sums", sums=sums, groups=members, diversity=diversity
        )
    return relation(
        "analysis/measures/measures",
        sums=sums,
        key="label, documents" if groups else "document",
        corpus_language=base_language(text.tokenizer.language),
        repeated_ngrams=range(2, 11) if repeats else [],
        categories=[identifier(name) for name in categories],
    )


@dataclass(frozen=True)
class _Counting:
    """What is counted in each document of a text. A span is of sentences, and None is all."""

    text: Text

    def sums(self) -> Source:
        """From a derived table, which is built when a whole corpus is first measured."""
        text = self.text

        def build(spans: Sequence[Span], folder: Folder) -> list[list[DataFile]]:
            whole = _Counting(text.entire)
            return [
                text.session.duckdb.store(whole._counted(span), folder, f"measures-{span[0]}", 0)
                for span in spans
            ]

        if text.is_whole_documents and not text.voice:
            derivation = Derivation("measures", build, "document")
            if stored := text.derived(derivation, build=text.subset is None):
                return text.own(stored)
        return self._counted(None)

    def repeats(self) -> Source:
        pieces = [
            relation("analysis/measures/repeats", running=self.running(span))
            for span in self._pieces(None)
        ]
        return self.text.session.duckdb.combined(pieces, "Finding repeated n-grams")

    def running(self, span: Span | None, groups: Source | None = None) -> Relation:
        return relation(
            "analysis/measures/running",
            groups=groups,
            unit="first_document" if groups else "document",
            **self._words(span),
        )

    def _counted(self, span: Span | None) -> Relation:
        session, pieces = self.text.session, self._pieces(span)
        sums = session.duckdb.combined([self._sums(each) for each in pieces], "Measuring")
        detected = []
        for piece in pieces:
            sentences = within(self.text.sentences, piece)
            doubtful = relation("analysis/measures/doubtful", sums=sums, sentences=sentences)
            found = session.duckdb.rows(doubtful)
            detected += [[row["document"], likeliest_language(row["text"])] for row in found]
        languages = session.table_of(
            "detected", {"document": "bigint", "language": "varchar"}, detected
        )
        return relation("analysis/measures/with_languages", sums=sums, detected=languages)

    def _pieces(self, span: Span | None) -> Sequence[Span | None]:
        text = self.text
        if text.sizes.tokens <= PIECE_TOKENS or text.session.is_dry_run:
            return [span]
        spans = relation(
            "corpus/derived/spans",
            sentences=within(text.sentences, span),
            by_document=True,
            most_tokens=PIECE_TOKENS,
        )
        return [(row["opens"], row["closes"]) for row in text.session.duckdb.rows(spans)]

    def _sums(self, span: Span | None) -> Relation:
        text = self.text
        # Finding the speech piece by piece is quicker than building its derived table.
        is_kept = text.subset or "speech" in text.corpus.derived
        spoken = within(text.tokens().speech, span) if is_kept else speech(text, span)
        lines = relation(
            "analysis/measures/line_sums",
            sentences=within(text.table("sentences"), span),
            subset=text.subset,
        )
        return relation(
            "analysis/measures/sums",
            line_sums=lines,
            word_sums=relation("analysis/measures/word_sums", speech=spoken, **self._words(span)),
            diversity=_diversity(self.running(span)),
        )

    def _words(self, span: Span | None) -> dict[str, Source]:
        return {
            "tokens": within(self.text.tokens().rows, span),
            "sentences": within(self.text.table("sentences"), span),
            "forms": self._forms,
        }

    @cached_property
    def _forms(self) -> Source:
        vocabulary = self.text.table("vocabulary")
        forms = relation("analysis/measures/forms", vocabulary=vocabulary, english=sorted(ENGLISH))
        return self.text.session.reused(forms)


def _diversity(running: Relation) -> Relation:
    return relation("analysis/measures/diversity", running=running, stretch=STRETCH_WORDS)
