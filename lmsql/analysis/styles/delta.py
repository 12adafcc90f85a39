"""Delta: how far apart texts are in the rates of their commonest words."""

from dataclasses import dataclass

from lmsql.core.choices import DeltaMeasure, TokenSelection
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import counted, notice
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation
from lmsql.engine.session import Session

WORDS, MOST_WORDS = 500, 5000


@dataclass(frozen=True)
class Delta:
    """`cull` is the percentage of the items that must have a word."""

    selection: TokenSelection
    measure: DeltaMeasure
    words: int = WORDS
    cull: float = 0

    def __post_init__(self) -> None:
        require(
            self.cull == 0 or 1 <= self.cull <= 100,
            f"{option('cull')} is a percentage, such as 80, not {self.cull:g}.",
        )

    def counts(self, text: Text, members: Source) -> Relation:
        """One row per item and word. `members` gives each `document` its `item`."""
        tokens = text.tokens(self.selection.unit)
        return relation(
            "analysis/styles/item_counts",
            tokens=tokens.rows,
            spellings=tokens.spellings,
            sentences=text.table("sentences"),
            members=members,
            punctuation=self.selection.punctuation,
        )

    def markers(self, session: Session, counts: Source, stopwords: Source | None = None) -> Source:
        markers = session.reused(
            relation(
                "analysis/styles/markers",
                counts=counts,
                stopwords=stopwords,
                cull=self.cull,
                most=self.words,
            )
        )
        found = session.engine.row(relation("engine/row_count", rows=markers))["row_count"]
        if found < 2:
            remedy = f"Lower {option('cull')}." if self.cull else "Use texts that differ."
            raise LmsqlError(f"Delta needs two words whose rates vary, and found {found}. {remedy}")
        if found < self.words:
            notice(f"Only {counted(found, 'word')} can be compared, not {self.words:,}.")
        return markers

    def distances(self, ours: Source, theirs: Source | None = None) -> Relation:
        """Between two sets of vectors, or each pair within one."""
        return relation("analysis/styles/distances", ours=ours, theirs=theirs, measure=self.measure)


def vectors(counts: Source, markers: Source) -> Relation:
    return relation("analysis/styles/vectors", counts=counts, markers=markers)
