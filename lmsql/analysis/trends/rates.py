"""The rates of some terms in each period."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from lmsql.analysis.keywords import FEWEST_USES, LEVEL
from lmsql.analysis.trends.periods import Samples
from lmsql.analysis.trends.terms import Term, uses
from lmsql.core.errors import LmsqlError, option
from lmsql.core.notices import counted, notice
from lmsql.core.parameters import DataFrame
from lmsql.engine.relations import Relation, Source, relation

# A term's usual burstiness counts for this many samples, beside a period's own.
PRIOR_SAMPLES = 8


@dataclass(frozen=True)
class Rates:
    samples: Samples
    terms: Sequence[Term]

    def table(self) -> Relation:
        scatters = relation(
            "analysis/trends/scatters",
            samples=self.samples.rows,
            uses=self._uses,
            terms=len(self.terms),
        )
        names = [term.name for term in self.terms]
        periods = self.samples.periods
        return relation(
            "analysis/trends/rates",
            scatters=scatters,
            names=names,
            prior=PRIOR_SAMPLES,
            periods=periods and periods.rows,
            citations=periods and periods.citations,
        )

    def shares(self) -> Relation:
        """By position: one row per use, with its term's number and its share of the way through."""
        return relation("analysis/trends/shares", uses=self._uses)

    @cached_property
    def _uses(self) -> Source:
        text = self.samples.text
        return text.session.reused(self.samples.placed(uses(text, self.terms)))


def movers(
    samples: Samples, *, top: int, all: bool, min_count: int, stopwords: Source | None
) -> DataFrame:
    session, periods = samples.text.session, samples.periods
    if periods and periods.kind == "text":
        raise LmsqlError(
            f"The values of '{periods.name}' have no order, so nothing can rise or fall. Name a "
            "pattern to follow, or use `lmsql keywords --group-by`."
        )
    sizes = session.engine.row(relation("analysis/trends/crowding", periods=samples.rows))
    if sizes["periods"] < 2 or sizes["documents"] < 3:
        raise LmsqlError(
            f"A trend needs 3 documents or bins in 2 periods, and '{samples.text.label}' has "
            f"{sizes['documents']} in {sizes['periods']}. Use smaller bins, or another "
            f"{option('by')}."
        )
    rates = relation(
        "analysis/trends/word_rates",
        running=samples.running(),
        spellings=samples.text.spellings(samples.selection.unit),
        samples=samples.rows,
        fewest_uses=FEWEST_USES,
    )
    taus = relation("analysis/trends/kendall", word_rates=rates, samples=samples.rows)
    tests = session.reused(relation("engine/q_values", tests=taus, family=None))
    level = LEVEL if top and not all else None

    def chosen(most: int) -> Relation:
        filters = {"level": level, "min_count": min_count, "stopwords": stopwords}
        return relation("analysis/trends/movers", tests=tests, top=most, **filters)

    def count(rows: Source) -> int:
        return int(session.engine.row(relation("engine/row_count", rows=rows))["row_count"])

    table, listed = session.answer(chosen(top)), count(chosen(0))
    holding = f" that hold up (q_value under {level})" if level else ""
    if listed > table.height:
        notice(
            f"Showing {table.height:,} of the {listed:,} words{holding}. {option('top', 0)} "
            "shows them all."
        )
    elif not count(tests):
        notice(f"No word is used {FEWEST_USES} times, with rates that differ, so none was tested.")
    elif not listed:
        parts = counted(sizes["documents"], "document" if periods else "bin")
        filtered = " and the filters" if stopwords or min_count > 1 else ""
        notice(
            f"No word's rise or fall over {parts} passes the test{filtered}. "
            f"{option('all', True)} lists the steadiest anyway."
        )
    return table
