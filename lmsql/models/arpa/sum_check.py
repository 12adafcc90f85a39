"""Whether an imported model's probabilities sum to 1."""

from lmsql.core.notices import warn
from lmsql.engine.relations import relation
from lmsql.models.ngram.estimates import Estimates

# Files round their logarithms, and some toolkits give a little of the mass to <s>.
TOLERANCE = 0.01


def warn_of_sums(estimates: Estimates) -> None:
    """Report the lowest order that is off: an order's sums rest on those below being 1."""
    engine = estimates.session.duckdb
    unigrams = engine.stage(estimates.unigrams)

    def farthest(task: tuple[int, int]) -> float:
        n, shard = task
        order = estimates.order(n, shard)
        followers = relation("arpa/followers", estimates=order.estimates, n=n)
        lower = [estimates.order(k, shard) for k in range(2, n)]
        steps = estimates.steps(followers, lower, unigrams)
        sums = relation("arpa/farthest_sum", steps=steps, n=n)
        return max((row["total"] for row in engine.rows(sums)), default=1.0)

    for n in range(1, estimates.model.order + 1):
        if n == 1:
            totals = [engine.row(relation("arpa/unigram_sum", unigrams=unigrams))["total"]]
        else:
            tasks = [(n, shard) for shard in range(estimates.shards)]
            totals = engine.each(farthest, tasks, f"Checking {n}-grams")
        total = max(totals, key=lambda each: abs(each - 1))
        if abs(total - 1) > TOLERANCE:
            which = "its 1-grams" if n == 1 else f"the {n}-grams after one history"
            warn(
                f"The file's probabilities do not sum to 1: {which} come to {total:.4g}. They are "
                "kept as they are, so its perplexities are not comparable with other models'."
            )
            return
