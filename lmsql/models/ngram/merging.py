"""Weighted n-gram models as one list of n-grams, which backs off as an ARPA file does.

It lists every n-gram of any of them, with all its shorter forms, at the probability that their
weighted sum gives it. The backoff weights then make each history sum to 1.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from lmsql.core.notices import warn
from lmsql.corpus.shift import shards_for
from lmsql.engine.relations import Relation, Source, relation, stacked
from lmsql.engine.session import Session
from lmsql.models.ngram.estimates import Estimates, Order, Weighted
from lmsql.models.ngram.stored_ngrams import OneQuery, ScratchEstimates, Sharded, Shards
from lmsql.storage.entries import Model

_SCRATCH_PER_NGRAM = 60


def merged(session: Session, whole: Model, models: Sequence[Weighted]) -> Estimates:
    """In scratch files. Each row also has the `frequency` and `sightings` that pruning reads."""
    activity = f"Listing the n-grams of {whole.name}"
    session.store.require_room(sum(whole.ngrams) * _SCRATCH_PER_NGRAM, activity)
    for model in (each.estimates for each in models if each.estimates.never_backs_off):
        warn(
            f"'{model.model.name}' uses {model.model.smoothing}, which never backs off, so one "
            f"list of n-grams may score quite unlike '{whole.name}'. Compare their perplexities."
        )
    shards = Shards(session, shards_for(max(whole.ngrams)), activity)
    orders = _orders(shards, whole.order, models)
    above = [shards.size(orders[n]) for n in range(2, whole.order + 1)]
    entry = replace(whole, ngrams=[whole.outcomes + whole.boundaries, *above])
    return ScratchEstimates(session, entry, orders_given=orders)


def merged_in_one_query(session: Session, whole: Model, models: Sequence[Weighted]) -> Estimates:
    orders = _orders(OneQuery(session, 1, ""), whole.order, models)
    return ScratchEstimates(session, whole, orders_given=orders)


def normalised(listed: Source, lower: Source, n: int) -> Relation:
    """N-grams whose share is their whole probability, with weights that make the sums 1."""
    paired = relation("models/smoothing/with_lower", f"paired_{n}", counts=listed, lower=lower, n=n)
    return relation("models/merging/normalised", f"normalised_{n}", paired=paired, n=n)


def beginnings(n: int, ngrams: Source, *, with_worth: bool = False) -> Relation:
    return relation("models/merging/beginnings", ngrams=ngrams, n=n, with_worth=with_worth)


class _Member:
    """One of the models, with its rows in the shards of the whole."""

    def __init__(self, model: Weighted, shards: Shards) -> None:
        self._estimates = estimates = replace(model.estimates, detailed=False, _built={})
        self._weight, self._shards = model.weight, shards
        self._words, self._unigrams, self._counts = shards.written(
            [model.words, estimates.unigrams, estimates.predictions]
        )
        self._own = {n: self._repartitioned(n) for n in range(2, estimates.model.order + 1)}

    def _repartitioned(self, n: int) -> Sharded:
        shards = self._shards
        orders = [self._estimates.order(n, shard) for shard in shards.of_model(self._estimates)]
        rows = shards.written(
            [relation("models/merging/own", rows=o.estimates, n=n) for o in orders]
        )
        return shards.scattered(
            rows,
            lambda part: relation(
                "models/merging/with_shards", rows=part, words=self._words, shards=shards.count
            ),
        )

    def listed(self, n: int, shard: int) -> Relation | None:
        """Its n-grams, in the ids of the whole."""
        if n not in self._own:
            return None
        return relation(
            "models/merging/listed",
            rows=self._own[n][shard],
            words=self._words,
            weight=self._weight,
            predictions=self._counts,
            shard=shard,
            shards=self._shards.count,
            n=n,
        )

    def terms(self, ngrams: Source, n: int, shard: int) -> Relation:
        """What it adds to the probability of each of the whole's n-grams."""
        asked = relation("models/merging/asked", ngrams=ngrams, words=self._words, n=n)
        top = min(n, self._estimates.model.order)
        orders = [Order.of(k, self._own[k][shard]) for k in range(2, top + 1)]
        steps = self._estimates.steps(asked, orders, self._unigrams)
        return relation("models/merging/terms", steps=steps, weight=self._weight, top=top, n=n)


def _orders(shards: Shards, order: int, models: Sequence[Weighted]) -> dict[int, Sharded]:
    members = [_Member(model, shards) for model in models]
    ngrams = _ngrams(shards, order, members)

    def summed(rows: Source, n: int, shard: int) -> Relation:
        terms = stacked("all_terms", [member.terms(rows, n, shard) for member in members])
        return relation("models/merging/summed", f"summed_{n}", terms=terms, n=n)

    outcomes = relation("models/merging/outcomes", words=models[0].words)
    orders = {1: shards.written([summed(outcomes, 1, 0)])}
    for n in range(2, order + 1):
        below = orders[n - 1] * (shards.count if n == 2 else 1)
        orders[n] = shards.written(
            [normalised(summed(rows, n, k), below[k], n) for k, rows in enumerate(ngrams[n])]
        )
    return orders


def _ngrams(shards: Shards, order: int, members: Sequence[_Member]) -> dict[int, Sharded]:
    """From the top down, since an ARPA file may lack the shorter forms of its n-grams."""
    ngrams: dict[int, Sharded] = {}
    begun: Sharded = []
    for n in range(order, 1, -1):
        if n < order:
            begun = shards.repartition(ngrams[n + 1], partial(beginnings, n + 1))
        pieces = [
            relation(
                "models/merging/ngrams",
                f"all_ngrams_{n}",
                listed=[*filter(None, (member.listed(n, shard) for member in members))],
                shorter=[begun[shard], ngrams[n + 1][shard]] if n < order else [],
                n=n,
            )
            for shard in range(shards.count)
        ]
        ngrams[n] = shards.written(pieces)
    return ngrams
