"""Delta: how far apart texts are in the rates of their commonest words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lmsql.core.choices import DeltaMeasure, TokenSelection
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import counted, notice
from lmsql.corpus.ngrams import Counting, ngram_counts
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, stacked
from lmsql.engine.session import ranked

WORDS, MOST_WORDS = 500, 5000
# Words beyond those asked for, in case some are stop words or are culled.
_SPARE = 300


@dataclass(frozen=True)
class Delta:
    """`cull` is the percentage of the items that must have a feature.

    A feature is `n` words in a row, or so many `characters` of a word.
    """

    selection: TokenSelection
    measure: DeltaMeasure
    words: int = WORDS
    cull: float = 0
    n: int = 1
    characters: bool = False

    def __post_init__(self) -> None:
        require(
            self.cull == 0 or 1 <= self.cull <= 100,
            f"{option('cull')} is a percentage, such as 80, not {self.cull:g}.",
        )

    @property
    def feature(self) -> str:
        if self.characters:
            return f"character {self.n}-gram" if self.n > 1 else "character"
        return f"word {self.n}-gram" if self.n > 1 else "word"

    def compared(
        self, texts: Sequence[tuple[Text, Source]], stopwords: Source | None = None
    ) -> tuple[Source, Source]:
        """The markers and the items' vectors. Each text comes with its `members`: see `counts`."""
        session = texts[0][0].session
        # Most words are too rare to be markers, so they are counted only if the common ones fail.
        for wanted in [*([self._commonest(texts)] if self.feature == "word" else []), None]:
            each = [self.counts(text, members, wanted) for text, members in texts]
            counts = session.reused(stacked("all_counts", each))
            markers = session.reused(
                relation(
                    "analysis/styles/markers",
                    counts=counts,
                    stopwords=stopwords,
                    is_ngram=self.n > 1,
                    cull=self.cull,
                    most=self.words,
                )
            )
            found = session.engine.row(relation("engine/row_count", rows=markers))["row_count"]
            if found == self.words:
                break
        if found < 2:
            remedy = f"Lower {option('cull')}." if self.cull else "Use texts that differ."
            raise LmsqlError(
                f"Delta needs two {self.feature}s whose rates vary, and found {found}. {remedy}"
            )
        if found < self.words:
            notice(f"Only {counted(found, self.feature)} can be compared, not {self.words:,}.")
        return markers, session.reused(vectors(counts, markers))

    def counts(self, text: Text, members: Source, wanted: Source | None) -> Relation:
        """One row per item and feature, as `word`. In `members`, a document's item is `label`."""
        if self.n > 1 and not self.characters:
            ngrams = ngram_counts(text, Counting(self.n, self.selection, labels=members))
            return relation("analysis/styles/word_ngrams", ngrams=ngrams, n=self.n)
        words = relation("analysis/styles/item_counts", wanted=wanted, **self._uses(text, members))
        if not self.characters:
            return words
        return relation("analysis/styles/character_ngrams", words=words, n=self.n)

    def _commonest(self, texts: Sequence[tuple[Text, Source]]) -> Source:
        totals = [relation("analysis/styles/token_totals", **self._uses(*each)) for each in texts]
        pooled = relation("analysis/styles/pooled_words", word_counts=stacked("totals", totals))
        return texts[0][0].session.reused(ranked(pooled, "count desc, word", self.words + _SPARE))

    def _uses(self, text: Text, members: Source) -> dict[str, Any]:
        tokens = text.tokens(self.selection.unit)
        return {
            "by_document": tokens.by_document,
            "spellings": tokens.spellings,
            "members": members,
            "punctuation": self.selection.punctuation,
        }

    def distances(
        self, ours: Source, theirs: Source | None = None, most: int | None = None
    ) -> Relation:
        """Between two sets of vectors, or each pair within one, on perhaps only `most` features."""
        return relation(
            "analysis/styles/distances", ours=ours, theirs=theirs, measure=self.measure, most=most
        )


def vectors(counts: Source, markers: Source) -> Relation:
    return relation("analysis/styles/vectors", counts=counts, markers=markers)
