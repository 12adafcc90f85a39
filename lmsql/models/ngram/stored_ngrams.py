"""Every n-gram that a model stores, with its probability and backoff weight."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from lmsql.engine.relations import Files, Relation, Source, relation, stacked
from lmsql.engine.session import Session
from lmsql.models.ngram.estimates import Estimates, Order

# A table, with an item for each shard.
Sharded = list[Source]


def together(parts: Sequence[Source]) -> Source:
    if len(parts) == 1:
        return parts[0]
    files = [part for part in parts if isinstance(part, Files)]
    if len(files) == len(parts):
        return Files([path for each in files for path in each.paths])
    return stacked("together", parts)


@dataclass(frozen=True)
class Shards:
    """Keeps each step's rows in scratch files. `activity` names the work on a progress bar."""

    session: Session
    count: int
    activity: str

    def of_model(self, estimates: Estimates) -> Sequence[int | None]:
        """The pieces in which to read a model, which may have another number of shards."""
        return range(estimates.shards)

    def written(self, pieces: Sequence[Relation]) -> Sharded:
        return [Files([path]) for path in self.session.duckdb.gather(pieces, self.activity).paths]

    def repartition(
        self, parts: Sequence[Source], rows: Callable[[Source], Source] = lambda part: part
    ) -> Sharded:
        """The `rows` of the parts, each moved to the shard of its history's last word."""
        if self.count == 1:
            return [rows(together(parts))]
        return self.scattered(
            parts,
            lambda part: relation("corpus/counts/with_shard", rows=rows(part), shards=self.count),
        )

    def scattered(self, parts: Sequence[Source], rows: Callable[[Source], Relation]) -> Sharded:
        """The `rows` of the parts, each moved to the shard that its column `shard` names."""
        engine = self.session.duckdb
        workers = min(engine.workers, len(parts))
        pieces = [rows(together(parts[first::workers])) for first in range(workers)]
        filled = engine.scatter(pieces, self.activity)
        nothing = relation("engine/no_rows", rows=relation("engine/unsharded", rows=pieces[0]))
        return [filled.get(shard, nothing) for shard in range(self.count)]

    def size(self, table: Sharded) -> int:
        counted = relation("engine/row_count", rows=together(table))
        return int(self.session.duckdb.row(counted)["row_count"])


class OneQuery(Shards):
    """Runs nothing and writes nothing, for SQL that must stand alone. It has one shard."""

    def of_model(self, estimates: Estimates) -> Sequence[int | None]:
        return [None]

    def written(self, pieces: Sequence[Relation]) -> Sharded:
        return list(pieces)

    def scattered(self, parts: Sequence[Source], rows: Callable[[Source], Relation]) -> Sharded:
        return [together(parts)]


@dataclass(frozen=True)
class ScratchEstimates(Estimates):
    """A model whose tables are not in the warehouse. They hold counts unless `filled_in`."""

    orders_given: Mapping[int, Sharded] = field(default_factory=dict)
    filled_in: bool = True

    @property
    def is_filled_in(self) -> bool:
        return self.filled_in

    @property
    def shards(self) -> int:
        return len(self.orders_given[self.model.order])

    def stored(self, n: int, shard: int | None = None) -> Source:
        table = self.orders_given[n]
        return together(table) if shard is None else table[shard % len(table)]


def stored_shards(estimates: Estimates, shards: Shards) -> dict[int, Sharded]:
    """Each order's n-grams and probabilities, a shard at a time. The unigrams are one shard."""
    stored = {1: shards.written([_unigrams(estimates)])}
    for n in range(2, estimates.model.order + 1):
        lower = stored[n - 1] * (shards.count if n == 2 else 1)
        stored[n] = shards.written(
            [_order(estimates, estimates.order(n, k), rows) for k, rows in enumerate(lower)]
        )
    return stored


def probabilities(estimates: Estimates) -> Relation:
    """The n-grams of all orders together, in words."""
    orders = estimates.orders()
    stored = [_unigrams(estimates)]
    for order in orders:
        stored.append(_order(estimates, order, stored[-1]))
    per_order = [
        relation(
            "models/scoring/order_probabilities",
            f"probabilities_{n}",
            stored=rows,
            weights=above and above.weights,
            unseen_weight=estimates.estimator.unseen_weight,
            vocabulary=estimates.vocabulary,
            n=n,
        )
        for n, (rows, above) in enumerate(zip(stored, [*orders, None], strict=True), 1)
    ]
    return stacked("all_orders", per_order)


def _unigrams(estimates: Estimates) -> Relation:
    return relation(
        "models/scoring/stored_unigrams",
        "stored_1",
        vocabulary=estimates.vocabulary,
        unigrams=estimates.unigrams,
        counted=estimates.has_counts,
    )


def _order(estimates: Estimates, order: Order, lower: Source) -> Relation:
    """An order's n-grams with their whole probabilities, from those of the order below."""
    return relation(
        "models/scoring/stored_probabilities",
        f"stored_{order.n}",
        estimates=order.estimates,
        lower=lower,
        family=estimates.estimator.family,
        outcomes=estimates.model.outcomes,
        n=order.n,
    )
