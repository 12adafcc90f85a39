"""Delta: how far apart texts are in the rates of their commonest words."""

from dataclasses import dataclass

from lmsql.core.choices import DeltaMeasure, TokenSelection
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import counted, notice
from lmsql.corpus.ngrams import Counting, ngram_counts
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation
from lmsql.engine.session import Session

WORDS, MOST_WORDS = 500, 5000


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

    def counts(self, text: Text, members: Source) -> Relation:
        """One row per item and feature, as `word`. In `members`, a document's item is `label`."""
        if self.n > 1 and not self.characters:
            ngrams = ngram_counts(text, Counting(self.n, self.selection, labels=members))
            return relation("analysis/styles/word_ngrams", ngrams=ngrams, n=self.n)
        tokens = text.tokens(self.selection.unit)
        words = relation(
            "analysis/styles/item_counts",
            by_document=tokens.by_document,
            spellings=tokens.spellings,
            members=members,
            punctuation=self.selection.punctuation,
        )
        if not self.characters:
            return words
        return relation("analysis/styles/character_ngrams", words=words, n=self.n)

    def markers(self, session: Session, counts: Source, stopwords: Source | None = None) -> Source:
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
        if found < 2:
            remedy = f"Lower {option('cull')}." if self.cull else "Use texts that differ."
            raise LmsqlError(
                f"Delta needs two {self.feature}s whose rates vary, and found {found}. {remedy}"
            )
        if found < self.words:
            notice(f"Only {counted(found, self.feature)} can be compared, not {self.words:,}.")
        return markers

    def distances(
        self, ours: Source, theirs: Source | None = None, most: int | None = None
    ) -> Relation:
        """Between two sets of vectors, or each pair within one, on perhaps only `most` features."""
        return relation(
            "analysis/styles/distances", ours=ours, theirs=theirs, measure=self.measure, most=most
        )


def vectors(counts: Source, markers: Source) -> Relation:
    return relation("analysis/styles/vectors", counts=counts, markers=markers)
