"""The little of a corpus that a search has to read, so that its time follows its hits.

An excerpt has the shape of the whole, and the same SQL reads either. NumPy is imported only for a
corpus that has places.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from lmsql.core.parameters import DataFrame
from lmsql.core.progress import progress
from lmsql.corpus.derived.segments import Derivation, segments
from lmsql.corpus.texts import Text, Tokens
from lmsql.engine.relations import Files, Relation, Source, relation
from lmsql.storage.entries import DataFile, Segment, Span
from lmsql.storage.folders import Folder, read_stored, write_scratch

if TYPE_CHECKING:
    import polars as pl

    from lmsql.corpus.derived.places import Places, Runs

WHOLE_SENTENCE = math.inf


@dataclass(frozen=True)
class Excerpt:
    """Some runs of a corpus's tokens, and their sentences. Without those, all of it."""

    tokens: Tokens
    _stream: Files | None = None
    _sentences: Files | None = None

    @classmethod
    def of(
        cls, tokens: Tokens, places: Places | None, runs: Runs | None, whole_over: int | None = None
    ) -> Excerpt:
        frames = places.gathered(runs, whole_over) if places and runs else None
        if not frames:
            return cls(tokens)
        text = tokens.text
        stream = _written(text, frames[0], lambda: tokens.stream)
        return cls(tokens, stream, _written(text, frames[1], partial(text.table, "sentences")))

    @classmethod
    def around(cls, tokens: Tokens, matches: Source, margin: float = 0) -> Excerpt:
        """The matches, with so many tokens of their sentences on each side."""
        if not (places := places_of(tokens)):
            return cls(tokens)
        from lmsql.corpus.derived.places import Runs

        spans = relation("corpus/derived/runs", matches=matches, most=int(places.most) + 1)
        runs = Runs.of(tokens.text.session.duckdb.frame(spans))
        is_few = len(runs.sentence) <= places.most
        return cls.of(tokens, places, runs.widened(margin, margin) if is_few else None)

    @classmethod
    def with_phrases(
        cls, tokens: Tokens, phrases: Sequence[Sequence[str]], skips_marks: bool, margin: float = 0
    ) -> Excerpt:
        """Every use of some phrases, with so many tokens after it."""
        if not (phrases and (places := places_of(tokens))):
            return cls(tokens)
        words = dict.fromkeys(word for phrase in phrases for word in phrase)
        numbers = {word: number for number, word in enumerate(words, 1)}
        session, columns = tokens.text.session, {"word": "varchar", "number": "bigint"}
        listed = session.table_of("listed", columns, list(numbers.items()))
        known = session.duckdb.frame(
            relation("corpus/derived/listed_tokens", spellings=tokens.spellings, listed=listed)
        )
        runs = places.of_phrases(
            [[numbers[word] for word in phrase] for phrase in phrases],
            known["token"].to_numpy(),
            known["number"].to_numpy(),
            marks_of(tokens).to_numpy() if skips_marks else None,
        )
        return cls.of(tokens, places, runs and runs.widened(0, margin))

    @property
    def is_whole(self) -> bool:
        return self._stream is None

    @property
    def stream(self) -> Relation | Files:
        """As `Tokens.stream`. It may have sentences from outside the text."""
        return self._stream or self.tokens.stream

    @property
    def rows(self) -> Relation:
        """One row per token that is in the text."""
        return relation("corpus/text_tokens", tokens=self.stream, subset=self.tokens.text.subset)

    @property
    def sentences(self) -> Files:
        """One row per sentence: at least its `document`, and its `tokens` in all."""
        return self._sentences or self.tokens.text.table("sentences")

    @property
    def spellings(self) -> Source:
        return self.in_use(self.tokens.spellings)

    def in_use(self, forms: Source) -> Source:
        """Of rows by `token`, at least those that it has."""
        if self.is_whole:
            return forms
        return relation("corpus/derived/in_use", forms=forms, tokens=self._stream)

    def written(self) -> Files:
        """The sentences with their `text`."""
        text = self.tokens.text
        if not (self._sentences and (stored := pages_of(text))):
            return text.table("sentences")
        from lmsql.corpus.derived.pages import wording

        sentences = read_stored(self._sentences.paths[0])
        worded = sentences.with_columns(wording(text, stored, sentences["sentence"]))
        return _written(text, worded, partial(text.table, "sentences"))


def places_of(tokens: Tokens) -> Places | None:
    """None for a text that is to be scanned."""

    def write(span: Span, folder: Folder) -> list[DataFile]:
        from lmsql.corpus.derived.places import write_segment

        return write_segment(tokens, span, folder)

    name, doing = tokens.name("places"), "Indexing the words"
    if not (stored := _mapped(tokens.text, name, doing, write, tokens.basis)):
        return None
    from lmsql.corpus.derived.places import Places

    return Places(tokens, stored)


def pages_of(text: Text) -> list[Segment] | None:
    from lmsql.corpus.derived.pages import write_segment

    return _mapped(text, "pages", "Indexing the sentences", partial(write_segment, text))


def marks_of(tokens: Tokens) -> pl.Series:
    """The numbers of the punctuation marks, in order."""
    marks = relation("corpus/windows/marks", spellings=tokens.spellings)
    return tokens.text.session.duckdb.frame(marks)["token"].sort()


def _mapped(
    text: Text,
    name: str,
    doing: str,
    write: Callable[[Span, Folder], list[DataFile]],
    basis: str = "",
) -> list[Segment] | None:
    def build(spans: Sequence[Span], folder: Folder) -> list[list[DataFile]]:
        """A segment at a time, since its arrays are held in memory."""
        built = []
        with progress(f"{doing} of {text.corpus.name}, once", len(spans)) as advance:
            for span in spans:
                built.append(write(span, folder))
                advance(1)
        return built

    if text.retokenized or text.corpus not in text.session.manifest.corpora:
        return None
    derivation = Derivation(name, build, basis=basis, checks_blocks=True)
    return segments(text.session, text.corpus, derivation)


def _written(text: Text, rows: DataFrame, whole: Callable[[], Source]) -> Files:
    """In SQL that is to be run later, as a report's is, the `whole` stands for the scratch file."""
    path = write_scratch(rows, text.session.store.scratch().file("excerpt"))
    text.session.definitions[path] = lambda: relation("engine/stored", files=whole())
    return Files([path])
