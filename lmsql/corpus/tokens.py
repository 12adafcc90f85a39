"""A text's tokens as numbers, and what each number counts as.

Stored tokens are numbered by their form. A tagger tells the uses of one form apart, so for its
tags and lemmas they are numbered anew, by form and analysis together.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from lmsql.core import layers
from lmsql.core.choices import Unit
from lmsql.corpus.layers.coverage import gaps
from lmsql.corpus.layers.speech import speech
from lmsql.engine.relations import Files, Relation, Source, relation

if TYPE_CHECKING:
    from lmsql.corpus.texts import Text


@dataclass(frozen=True)
class Tokens:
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
        rows = self._kept(("stream", self.text.voice, self.by_analysis), self._derived)
        # A relation that is read twice is held in memory, and loses its order.
        return replace(rows) if isinstance(rows, Relation) else rows

    @property
    def files(self) -> Files:
        """The stream, for work that SQL standing alone does not do."""
        stream = self.stream
        assert isinstance(stream, Files)
        return stream

    @property
    def rows(self) -> Relation:
        """One row per token of the text."""
        return relation("corpus/text_tokens", tokens=self.stream, subset=self.text.subset)

    @property
    def counts(self) -> Relation:
        return relation("corpus/counts/token_counts", tokens=self.rows)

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
            analyses=self._analyses,
            spellings=spellings,
            unit=unit,
        )

    @property
    def speech(self) -> Source:
        """One row per token of speech in the whole corpus: sentence and position."""
        return self._kept("speech", lambda: speech(self.text))

    @property
    def _analyses(self) -> Source:
        return self._kept(
            "analyses", lambda: relation("corpus/layers/analyses", annotated=annotated(self.text))
        )

    def _derived(self) -> Relation:
        text = self.text
        tokens: Source = text.table("tokens")
        if self.by_analysis:
            tokens = relation(
                "corpus/layers/analysed_tokens",
                annotated=annotated(text),
                analyses=self._analyses,
                tokens=tokens,
            )
        if text.voice:
            tokens = relation(
                "corpus/speech/voiced", tokens=tokens, speech=self.speech, voice=text.voice
            )
        return relation("corpus/layers/in_order", tokens=tokens)

    def _kept(self, key: object, rows: Callable[[], Relation]) -> Relation | Files:
        corpus = self.text.retokenized or self.text.corpus
        return self.text.session.kept((corpus.id, key), rows)


def annotated(text: Text) -> Relation:
    """One row per token of the text's whole corpus, with the columns of the layers."""
    has_layers = text.corpus.layers and not text.retokenized
    return relation(
        "corpus/layers/annotated",
        tokens=text.table("tokens"),
        layers=text.table("layers") if has_layers else None,
        # An empty corpus stands for several, as in a catalog file.
        is_partial=bool(gaps(text.corpus)) or not text.corpus.sizes.sentences,
        columns=layers.COLUMNS,
    )


def in_text(text: Text, rows: Source) -> Source:
    """Those of the rows, one for each token of a corpus, that are in the text."""
    if not text.subset:
        return rows
    voiced = text.tokens().stream if text.voice else None
    return relation("corpus/layers/chosen", rows=rows, voiced=voiced, subset=text.subset)


def annotated_words(text: Text, *, lemmas: bool = True) -> Relation:
    """One row per token of the text, with its spellings and its layers."""
    return relation(
        "corpus/layers/words",
        annotated=in_text(text, annotated(text)),
        vocabulary=text.table("vocabulary"),
        lemmas=text.table("lemmas") if lemmas else None,
    )
