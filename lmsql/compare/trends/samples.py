"""A text divided into periods, and those into the samples whose rates are compared."""

from dataclasses import dataclass
from functools import cached_property

from lmsql.compare.trends.periods import Periods
from lmsql.core.errors import LmsqlError, option
from lmsql.core.settings import Reading
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation

# A bin by position, or a document that is all of its period, is this many samples.
BLOCKS = 10
BINS = 20
MOST_PERIODS = 100_000


@dataclass(frozen=True)
class Samples:
    """By the documents' `periods`, or else by position in `bins`. Each is divided into `blocks`."""

    text: Text
    reading: Reading
    periods: Periods | None
    bins: int
    blocks: int

    @classmethod
    def for_intervals(
        cls, text: Text, reading: Reading, periods: Periods | None, bins: int
    ) -> "Samples":
        if periods is None:
            return cls(text, reading, None, bins, BLOCKS)
        found = text.session.engine.row(relation("trends/crowding", periods=periods.rows))
        if found["periods"] > MOST_PERIODS:
            raise LmsqlError(
                f"'{periods.name}' has {found['periods']:,} values, and the limit is "
                f"{MOST_PERIODS:,}. Join them with {option('bin')}."
            )
        return cls(
            text, reading, periods, 1, BLOCKS if found["documents"] == found["periods"] else 1
        )

    @cached_property
    def rows(self) -> Source:
        """One row per sample that has words: sample, period, place and words."""
        samples = relation(
            "trends/samples",
            running=self.running(),
            periods=self.periods and self.periods.rows,
            blocks_a_bin=self.blocks,
        )
        return self.text.session.reused(samples)

    def running(self) -> Relation:
        """One row per word, with its `token` and `sample`."""
        tokens = self.text.tokens(self.reading.unit)
        return self.placed(
            relation(
                "trends/running",
                tokens=tokens.rows,
                spellings=tokens.spellings,
                punctuation=self.reading.punctuation,
            )
        )

    def placed(self, rows: Source) -> Relation:
        """Rows that have `sentence` and `position`, with `document` and `sample`."""
        return relation(
            "trends/placed",
            rows=rows,
            places=self._places,
            by_document=self.periods is not None,
            blocks=self.bins * self.blocks,
        )

    @cached_property
    def _places(self) -> Source:
        if self.bins * self.blocks == 1:
            return self.text.sentences
        by_document = self.periods is not None
        return self.text.session.reused(
            relation(
                "trends/sentence_places", sentences=self.text.sentences, by_document=by_document
            )
        )
