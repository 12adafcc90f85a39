"""Every n-gram that a model stores, with its probability and backoff weight."""

from lmsql.engine.relations import Relation, Source, relation, stacked
from lmsql.models.ngram.estimates import Estimates, Order
from lmsql.models.ngram.shards import Sharded, Shards


def stored_unigrams(estimates: Estimates) -> Relation:
    return relation(
        "scoring/stored_unigrams",
        "stored_1",
        vocabulary=estimates.vocabulary,
        unigrams=estimates.unigrams,
        counted=estimates.has_counts,
    )


def stored_order(estimates: Estimates, order: Order, lower: Source) -> Relation:
    """An order's n-grams with their whole probabilities, from those of the order below."""
    return relation(
        "scoring/stored_probabilities",
        f"stored_{order.n}",
        estimates=order.estimates,
        lower=lower,
        family=estimates.estimator.family,
        outcomes=estimates.model.outcomes,
        n=order.n,
    )


def stored_shards(estimates: Estimates, shards: Shards) -> dict[int, Sharded]:
    """The same for every order, worked out a shard at a time. The unigrams are one shard."""
    stored = {1: shards.written([stored_unigrams(estimates)])}
    for n in range(2, estimates.model.order + 1):
        lower = stored[n - 1] * (shards.count if n == 2 else 1)
        stored[n] = shards.written(
            [stored_order(estimates, estimates.order(n, k), rows) for k, rows in enumerate(lower)]
        )
    return stored


def stored_ngrams(estimates: Estimates) -> list[Relation]:
    """A relation per order: w1 to wn as ids, count, probability and backoff."""
    orders = estimates.orders()
    stored = [stored_unigrams(estimates)]
    for order in orders:
        stored.append(stored_order(estimates, order, stored[-1]))
    above = [*(order.weights for order in orders), None]
    return [
        relation(
            "scoring/with_backoff",
            f"ngrams_{n}",
            stored=rows,
            weights=weights,
            unseen_weight=estimates.estimator.unseen_weight,
            n=n,
        )
        for n, (rows, weights) in enumerate(zip(stored, above, strict=True), 1)
    ]


def probabilities(estimates: Estimates) -> Relation:
    """All orders together, in words."""
    per_order = [
        relation(
            "scoring/order_probabilities",
            f"probabilities_{n}",
            spelt=relation("counts/spelt", ngrams=ngrams, types=estimates.vocabulary, n=n),
            n=n,
        )
        for n, ngrams in enumerate(stored_ngrams(estimates), 1)
    ]
    return stacked("all_orders", per_order)
