"""What each n-gram of a model is worth, and where the ranking is cut."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from lmsql.core.symbols import LARGEST_ORDER
from lmsql.engine.relations import Relation, Source, relation
from lmsql.models.ngram.estimates import Estimates
from lmsql.models.ngram.shards import Sharded, Shards, together
from lmsql.models.ngram.stored_ngrams import stored_shards

# A table for each order.
Orders = Mapping[int, Sharded]


@dataclass(frozen=True)
class Cut:
    """The best n-gram that is dropped. They rank by worth, then the shorter first, then by ids."""

    worth: float
    n: int = LARGEST_ORDER + 1
    ids: Sequence[int] = ()

    @classmethod
    def at(cls, threshold: float) -> "Cut":
        return cls(math.log10(threshold) if threshold else -math.inf)


@dataclass(frozen=True)
class Ranking:
    shards: Shards
    worths: Orders

    @classmethod
    def of(cls, estimates: Estimates, shards: Shards, uncounted: float) -> "Ranking":
        """`uncounted` is the weight of the models in it that have no counts."""
        stored = stored_shards(estimates, shards)
        evidence = _evidence(estimates, shards, stored, uncounted)
        worths: dict[int, Sharded] = {}
        for n in range(estimates.model.order, 1, -1):
            above = worths.get(n + 1)
            longer = [above, shards.dealt(above, partial(_beginnings, n + 1))] if above else []
            pieces = []
            for shard, rows in enumerate(stored[n]):
                losses = relation(
                    "pruning/losses",
                    stored=rows,
                    lower=stored[n - 1][shard if n > 2 else 0],
                    evidence=evidence[n][shard],
                    n=n,
                )
                claims = [table[shard] for table in longer]
                pieces.append(relation("pruning/worths", losses=losses, longer=claims, n=n))
            worths[n] = shards.written(pieces)
        return cls(shards, worths)

    def cut_after(self, room: int) -> Cut:
        """The cut that keeps that many n-grams above the unigrams, or all if there are no more."""
        engine = self.shards.session.duckdb
        orders = [together(self.worths[n]) for n in sorted(self.worths)]
        last = orders and engine.rows(relation("pruning/last_worth", orders=orders, room=room))
        if not last:
            return Cut.at(0)
        first = engine.row(relation("pruning/first_dropped", orders=orders, **last[0]))
        return Cut(last[0]["worth"], **first)

    def marked(self, rows: Source, n: int, shard: int, cut: Cut) -> Relation:
        """One shard of an order's rows, with `is_kept`."""
        worths = self.worths[n][shard] if n > 1 else None
        return relation("pruning/marked", rows=rows, worths=worths, cut=cut, n=n)


def _beginnings(n: int, worths: Source) -> Relation:
    return relation("pruning/beginnings", ngrams=worths, n=n)


def _evidence(estimates: Estimates, shards: Shards, stored: Orders, uncounted: float) -> Orders:
    """Kneser-Ney's lower orders do not say how common a history is, so counts are preferred."""
    chances = _chances(shards, stored) if uncounted else {}

    def of_shard(n: int, shard: int) -> Source:
        order = estimates.order(n, shard)
        if estimates.has_counts:
            return relation(
                "pruning/counted_evidence",
                estimates=order.estimates,
                predictions=estimates.predictions,
                n=n,
            )
        return relation(
            "pruning/merged_evidence",
            estimates=order.estimates,
            chances=chances[n][shard] if chances else None,
            uncounted=uncounted,
            n=n,
        )

    return {n: [of_shard(n, shard) for shard in range(shards.count)] for n in stored if n > 1}


def _chances(shards: Shards, stored: Orders) -> Orders:
    """For each order, the probability that the model gives each of its histories."""
    of_words: Source = relation("pruning/word_chances", unigrams=stored[1][0])
    chances = {2: [of_words] * shards.count}
    for n in range(2, len(stored)):
        pieces = [
            relation("pruning/ngram_chances", stored=rows, chances=histories, n=n)
            for rows, histories in zip(stored[n], chances[n], strict=True)
        ]
        chances[n + 1] = shards.dealt(shards.written(pieces))
    return chances
