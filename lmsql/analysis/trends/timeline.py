"""A text laid out along its periods: which samples each has, and how many words."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from lmsql.analysis.sides import Labelling
from lmsql.analysis.trends.periods import BINS, Periods
from lmsql.core.choices import Punctuation, TokenSelection
from lmsql.core.errors import LmsqlError, option
from lmsql.core.notices import counted
from lmsql.corpus.blocks import Blocks, whole_documents
from lmsql.corpus.samples import Samples
from lmsql.corpus.texts import Text
from lmsql.engine.base import Row
from lmsql.engine.relations import Relation, Source, relation

# Where works and documents are too few, a period is this many samples.
BLOCKS = 10
MOST_PERIODS = 100_000

Kind = Literal["work", "document", "block"]


@dataclass(frozen=True)
class Timeline:
    """By the documents' `periods`, or else by position in each work, in `bins`.

    An interval needs several samples within a period, and a test of a trend does not.
    """

    text: Text
    selection: TokenSelection
    periods: Periods | None = None
    bins: int = BINS
    groups: Labelling | None = None
    sample_by: str | None = None
    for_intervals: bool = True

    @cached_property
    def kind(self) -> Kind:
        """What the samples are: the first of works, documents and blocks of which it has enough."""
        found, usual = self._extent, self._samples.found[0]["kind"]
        if usual == "work" and (found["works_in_cells"] > found["cells"] or not self.for_intervals):
            return "work"
        if self.periods and not self.for_intervals:
            return "document"
        has_documents = self.periods and usual != "block" and found["documents"] > found["cells"]
        return "document" if has_documents else "block"

    @cached_property
    def blocks(self) -> Blocks | None:
        """None if no document is divided."""
        if self.periods and self.kind != "block":
            return None
        count = self._blocks_a_period * (1 if self.periods else self.bins)
        found = self._extent
        is_by_document = found["wholes"] == found["documents"] == self.text.sizes.documents
        return Blocks(self.text, count, None if is_by_document else self._documents)

    @cached_property
    def pieces(self) -> Source:
        """One row per document and block that has words: label, period, place, sample and words."""
        pieces = relation(
            "analysis/trends/pieces",
            blocks=self.blocks.rows if self.blocks else whole_documents(self.text),
            documents=self._documents,
            by_position=self.periods is None,
            blocks_a_period=self._blocks_a_period,
            kind=self.kind,
            size="tokens" if self.selection.punctuation is Punctuation.KEEP else "words",
        )
        return self.text.session.reused(pieces)

    def in_period(self, matches: Source, period: str) -> Relation:
        """The matches that a rate counts."""
        periods = self.periods
        return relation(
            "analysis/trends/in_period",
            matches=matches,
            period=period,
            is_number=not periods or periods.kind in ("whole", "number"),
            citations=periods and periods.citations,
            pieces=self.pieces,
            blocks=self.blocks and self.blocks.rows,
            sentences=self.text.sentences,
        )

    def describe(self) -> str:
        """A sentence or two on what the samples were."""
        found, label, said = self._extent, self.text.label, []
        if not self.periods and found["wholes"] > found["cells"] and self.for_intervals:
            said.append(f"Each rate is the mean of the own rates of {found['wholes']:,} works.")
        if self.kind == "work":
            named = f"{counted(found['works'], 'value')} of '{self.sample_by}'"
            works = named if self.sample_by else f"{found['works']:,} files or rows"
            return " ".join([*said, f"Samples: {works} of {label}."])
        if self.kind == "document":
            samples = f"{counted(found['documents'], 'document')} of {label}"
        elif self.for_intervals:
            samples = f"{BLOCKS} equal blocks of each {'period' if self.periods else 'bin'}"
        else:
            samples = f"the bins of {label}"
        if not self._samples.are_works:
            return " ".join([*said, f"Samples: {samples}, so it speaks of this text alone."])
        one = f"value of '{self.sample_by}'" if self.sample_by else "file or row"
        return " ".join([*said, f"Samples: {samples}, since no period has more than one {one}."])

    @property
    def _blocks_a_period(self) -> int:
        return BLOCKS if self.kind == "block" and self.for_intervals else 1

    @cached_property
    def _samples(self) -> Samples:
        return Samples([self.text], self.sample_by)

    @cached_property
    def _documents(self) -> Source:
        """A row for each document, with its label, period, work and whole."""
        is_named = self.sample_by is not None and not self.periods
        documents = relation(
            "analysis/trends/documents",
            "dated_documents",
            works=(Samples([self.text]) if is_named else self._samples).works[0],
            sampled=self._samples.works[0],
            periods=self.periods and self.periods.rows,
            labels=self.groups and self.groups.rows,
        )
        return self.text.session.reused(documents)

    @cached_property
    def _extent(self) -> Row:
        extent = relation("analysis/trends/extent", documents=self._documents)
        found = self.text.session.engine.row(extent)
        cells = found["cells"] * (1 if self.periods else self.bins)
        if self.for_intervals and cells > MOST_PERIODS:
            raise LmsqlError(
                f"That makes {cells:,} periods{' in all groups' * bool(self.groups)}, and the "
                f"limit is {MOST_PERIODS:,}. Join them with "
                f"{option('bin' if self.periods else 'bins')}."
            )
        return found
