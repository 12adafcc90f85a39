"""The words whose rate rises or falls most over the periods."""

from lmsql.compare.keyness import FEWEST_USES, LEVEL
from lmsql.compare.trends.samples import Samples
from lmsql.core.errors import LmsqlError, option
from lmsql.core.notices import counted, notice
from lmsql.core.parameters import DataFrame
from lmsql.engine.relations import Relation, Source, relation


def movers(
    samples: Samples, *, top: int, all: bool, min_count: int, stopwords: Source | None
) -> DataFrame:
    session, periods = samples.text.session, samples.periods
    if periods and periods.kind == "text":
        raise LmsqlError(
            f"The values of '{periods.name}' have no order, so nothing can rise or fall. Name a "
            "pattern to follow, or use `lmsql keywords --group-by`."
        )
    sizes = session.engine.row(relation("trends/crowding", periods=samples.rows))
    if sizes["periods"] < 2 or sizes["documents"] < 3:
        raise LmsqlError(
            f"A trend needs 3 documents or bins in 2 periods, and '{samples.text.label}' has "
            f"{sizes['documents']} in {sizes['periods']}. Use smaller bins, or another "
            f"{option('by')}."
        )
    rates = relation(
        "trends/word_rates",
        running=samples.running(),
        spellings=samples.text.spellings(samples.reading.unit),
        samples=samples.rows,
        fewest_uses=FEWEST_USES,
    )
    taus = relation("trends/kendall", word_rates=rates, samples=samples.rows)
    tests = session.reused(relation("common/q_values", tests=taus, family=None))
    level = LEVEL if top and not all else None

    def chosen(most: int) -> Relation:
        filters = {"level": level, "min_count": min_count, "stopwords": stopwords}
        return relation("trends/movers", tests=tests, top=most, **filters)

    def count(rows: Source) -> int:
        return int(session.engine.row(relation("common/row_count", rows=rows))["row_count"])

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
