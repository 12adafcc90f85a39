"""The rates of some terms in each period."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from lmsql.compare.trends.samples import Samples
from lmsql.compare.trends.terms import Term, uses
from lmsql.engine.relations import Relation, Source, relation

# A term's usual burstiness counts for this many samples, beside a period's own.
PRIOR_SAMPLES = 8


@dataclass(frozen=True)
class Rates:
    samples: Samples
    terms: Sequence[Term]

    def table(self) -> Relation:
        scatters = relation(
            "trends/scatters", samples=self.samples.rows, uses=self._uses, terms=len(self.terms)
        )
        names = [term.name for term in self.terms]
        periods = self.samples.periods
        return relation(
            "trends/rates",
            scatters=scatters,
            names=names,
            prior=PRIOR_SAMPLES,
            periods=periods and periods.rows,
            citations=periods and periods.citations,
        )

    def shares(self) -> Relation:
        """By position: one row per use, with its term's number and its share of the way through."""
        return relation("trends/shares", uses=self._uses)

    @cached_property
    def _uses(self) -> Source:
        text = self.samples.text
        return text.session.reused(self.samples.placed(uses(text, self.terms)))
