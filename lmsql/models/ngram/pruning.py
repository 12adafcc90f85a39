"""The `prune` command."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from dataclasses import replace as changed
from functools import partial

from lmsql.core.errors import LmsqlError, option
from lmsql.core.notices import counted, notice
from lmsql.core.symbols import LARGEST_ORDER
from lmsql.engine.relations import Relation, Source, relation
from lmsql.models.interface import LanguageModel
from lmsql.models.ngram.estimates import Estimates
from lmsql.models.ngram.estimators import Family
from lmsql.models.ngram.merging import merged, normalised
from lmsql.models.ngram.stored_ngrams import (
    ScratchEstimates,
    Sharded,
    Shards,
    stored_shards,
    together,
)
from lmsql.models.ngram.training_texts import recorded, training_texts
from lmsql.storage.entries import DataFile, Json, Model, Origin, Tables

# A table for each order.
Orders = Mapping[int, Sharded]

SCRATCH_PER_NGRAM = 40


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
            longer = (
                [above, shards.repartition(above, partial(_beginnings, n + 1))] if above else []
            )
            pieces = []
            for shard, rows in enumerate(stored[n]):
                losses = relation(
                    "models/pruning/losses",
                    stored=rows,
                    lower=stored[n - 1][shard if n > 2 else 0],
                    evidence=evidence[n][shard],
                    n=n,
                )
                claims = [table[shard] for table in longer]
                pieces.append(relation("models/pruning/worths", losses=losses, longer=claims, n=n))
            worths[n] = shards.written(pieces)
        return cls(shards, worths)

    def cut_after(self, room: int) -> Cut:
        """The cut that keeps that many n-grams above the unigrams, or all if there are no more."""
        engine = self.shards.session.duckdb
        orders = [together(self.worths[n]) for n in sorted(self.worths)]
        last = orders and engine.rows(
            relation("models/pruning/last_worth", orders=orders, room=room)
        )
        if not last:
            return Cut.at(0)
        first = engine.row(relation("models/pruning/first_dropped", orders=orders, **last[0]))
        return Cut(last[0]["worth"], **first)

    def marked(self, rows: Source, n: int, shard: int, cut: Cut) -> Relation:
        """One shard of an order's rows, with `is_kept`."""
        worths = self.worths[n][shard] if n > 1 else None
        return relation("models/pruning/marked", rows=rows, worths=worths, cut=cut, n=n)


def _beginnings(n: int, worths: Source) -> Relation:
    return relation("models/pruning/beginnings", ngrams=worths, n=n)


def _evidence(estimates: Estimates, shards: Shards, stored: Orders, uncounted: float) -> Orders:
    """Kneser-Ney's lower orders do not say how common a history is, so counts are preferred."""
    chances = _chances(shards, stored) if uncounted else {}

    def of_shard(n: int, shard: int) -> Source:
        order = estimates.order(n, shard)
        if estimates.has_counts:
            return relation(
                "models/pruning/counted_evidence",
                estimates=order.estimates,
                predictions=estimates.predictions,
                n=n,
            )
        return relation(
            "models/pruning/merged_evidence",
            estimates=order.estimates,
            chances=chances[n][shard] if chances else None,
            uncounted=uncounted,
            n=n,
        )

    return {n: [of_shard(n, shard) for shard in range(shards.count)] for n in stored if n > 1}


def _chances(shards: Shards, stored: Orders) -> Orders:
    """For each order, the probability that the model gives each of its histories."""
    of_words: Source = relation("models/pruning/word_chances", unigrams=stored[1][0])
    chances = {2: [of_words] * shards.count}
    for n in range(2, len(stored)):
        pieces = [
            relation("models/pruning/ngram_chances", stored=rows, chances=histories, n=n)
            for rows, histories in zip(stored[n], chances[n], strict=True)
        ]
        chances[n + 1] = shards.repartition(shards.written(pieces))
    return chances


def prunable_estimates(source: LanguageModel) -> tuple[Estimates, float]:
    """Its n-grams, each with its shorter forms; and the weight of its models that lack counts."""
    models = source.weighted_ngrams()
    own = models[0].estimates
    if len(models) > 1 or not own.has_counts:
        uncounted = sum(each.weight for each in models if not each.estimates.has_counts)
        return merged(source.session, source.entry, models), uncounted
    if not own.estimator.is_probability:
        raise LmsqlError(
            f"'{source.name}' uses {own.model.smoothing}, which gives no probabilities to weigh "
            "its n-grams by. Drop the rare ones with `lmsql train --prune`."
        )
    if own.never_backs_off:
        raise LmsqlError(
            f"'{source.name}' uses {own.model.smoothing}, which never backs off, so nothing "
            f"could stand in for a dropped n-gram. Train with another {option('smoothing')}, "
            "such as katz."
        )
    return own, 0


def with_revised_counts(estimates: Estimates, ranking: Ranking, cut: Cut) -> Estimates:
    shards, top = ranking.shards, estimates.model.order
    counts = {top: [estimates.stored(top, shard) for shard in range(shards.count)]}
    revised = ScratchEstimates(
        estimates.session, estimates.model, orders_given=counts, filled_in=False
    )
    for n in range(top - 1, 0, -1):
        above = [
            ranking.marked(revised.counts(n + 1, shard), n + 1, shard, cut)
            for shard in range(shards.count)
        ]
        pieces = [
            relation(
                "models/pruning/revised_counts", stored=estimates.stored(n, shard), above=rows, n=n
            )
            for shard, rows in enumerate(above if n > 1 else [together(shards.written(above))])
        ]
        counts[n] = shards.written(pieces)
    return revised


def store_pruned(estimates: Estimates, ranking: Ranking, cut: Cut) -> Tables:
    session, model = estimates.session, estimates.model
    folder = session.new_folder()

    def kept(n: int, shard: int) -> Relation:
        marked = ranking.marked(estimates.order(n, shard).estimates, n, shard, cut)
        return relation("models/smoothing/pruned", estimates=marked, threshold=None, n=n)

    unigrams = session.write(kept(1, 0), folder, "estimates_1")

    def store_shard(shard: int) -> list[list[DataFile]]:
        orders = [unigrams]
        for n in range(2, model.order + 1):
            rows = kept(n, shard)
            if estimates.estimator.family is Family.BACKING_OFF:
                rows = normalised(rows, session.files(model.name, orders[-1]), n)
            rows = relation("models/pruning/in_order", rows=rows, n=n)
            orders.append(session.write(rows, folder, f"estimates_{n}", shard))
        return orders

    shards = session.duckdb.each(store_shard, range(estimates.shards), ranking.shards.activity)
    return {"estimates_1": unigrams} | {
        f"estimates_{n}": [file for orders in shards for file in orders[n - 1]]
        for n in range(2, model.order + 1)
    }


def pruned_entry(
    name: str, whole: Model, estimates: Estimates, tables: Tables, asked: Json
) -> Model:
    session, before = estimates.session, estimates.model
    ngrams = before.ngrams[:1]
    for n in range(2, whole.order + 1):
        size = relation("engine/row_count", rows=session.files(name, tables[f"estimates_{n}"]))
        ngrams.append(session.engine.row(size)["row_count"])
    parameters: list[Json] = [
        {**own, "pruned": own.get("pruned", 0) + had - has}
        for own, had, has in zip(whole.parameters, before.ngrams, ngrams, strict=True)
    ]
    source, sentences = recorded(whole.name, training_texts(whole))
    options = {key: each for key, each in whole.options.items() if not key.startswith("prune_")}
    return changed(
        whole,
        name=name,
        origin=Origin.PRUNED,
        source=source,
        options={**options, **asked},
        ngrams=ngrams,
        parameters=parameters,
        tables={"vocabulary": whole.tables["vocabulary"], **sentences, **tables},
        components=[],
    )


def report_pruning(before: Model, after: Model, found: Cut | None) -> None:
    had, has = sum(before.ngrams), sum(after.ngrams)
    if has == had:
        notice(f"Nothing was dropped: '{before.name}' has {counted(had, 'n-gram')}.")
    else:
        alike = f", as {option('threshold')} {10**found.worth:.2g} roughly would" if found else ""
        notice(f"Kept {has:,} of {counted(had, 'n-gram')}{alike}.")
