"""Dropping n-grams: by relative entropy for `prune` (Stolcke, 1998), or by count for `train`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from lmsql.core.errors import LmsqlError, invocation, option
from lmsql.core.notices import counted, notice
from lmsql.core.symbols import LARGEST_ORDER
from lmsql.engine.base import WriteShard
from lmsql.engine.relations import Relation, Source, relation
from lmsql.engine.session import Session
from lmsql.models.interface import LanguageModel
from lmsql.models.ngram.estimates import Estimates
from lmsql.models.ngram.estimators import Family
from lmsql.models.ngram.merging import beginnings, merged, normalised
from lmsql.models.ngram.stored_ngrams import (
    ScratchEstimates,
    Sharded,
    Shards,
    stored_shards,
    together,
)
from lmsql.models.ngram.training_texts import recorded, training_texts
from lmsql.storage.entries import DataFile, Model, Origin, Tables
from lmsql.storage.folders import Folder

# A table for each order.
Orders = Mapping[int, Sharded]

_SCRATCH_PER_NGRAM = 40


def pruned_by_entropy(
    name: str, source: LanguageModel, size: int | None, threshold: float | None
) -> Model:
    """A new model with at most `size` n-grams, or else with those that pass the `threshold`."""
    session, whole = source.session, source.entry
    estimates, uncounted = _prunable_estimates(source)
    activity, had = f"Pruning {whole.name}", estimates.model.ngrams
    session.store.require_room(sum(had) * _SCRATCH_PER_NGRAM, activity)
    ranking = _Ranking.of(estimates, Shards(session, estimates.shards, activity), uncounted)
    cutoff = _Cutoff.at(threshold or 0) if size is None else ranking.cutoff_after(size - had[0])
    if estimates.estimator.adjusted and not estimates.is_filled_in:
        estimates = _with_revised_counts(estimates, ranking, cutoff)
    tables = _store(estimates, ranking, cutoff)
    ngrams = _sizes(session, estimates.model, tables)
    if ngrams == had:
        notice(f"Nothing was dropped: '{whole.name}' has {counted(sum(had), 'n-gram')}.")
    else:
        alike = f", as {option('threshold', float(f'{10**cutoff.worth:.2g}'))} roughly would"
        notice(f"Kept {sum(ngrams):,} of {counted(sum(had), 'n-gram')}{alike if size else ''}.")
    origin, sentences = recorded(whole.name, training_texts(whole))
    options = {key: each for key, each in whole.options.items() if not key.startswith("prune_")}
    return replace(
        whole,
        name=name,
        origin=Origin.PRUNED,
        source=origin,
        options=options | ({"prune_size": size} if size else {"prune_threshold": threshold}),
        ngrams=ngrams,
        parameters=[
            {**own, "pruned": own.get("pruned", 0) + before - after}
            for own, before, after in zip(whole.parameters, had, ngrams, strict=True)
        ],
        tables={"vocabulary": whole.tables["vocabulary"], **sentences, **tables},
        components=[],
    )


def pruned_by_count(
    session: Session, model: Model, thresholds: tuple[int, ...], folder: Folder
) -> Model:
    """The model with `estimates_N` in place of its counts, which are deleted from the folder."""
    orders = range(1, model.order + 1)
    limits = {n: thresholds[min(n, len(thresholds)) - 1] for n in orders}
    parameters = [{**model.parameters[n - 1], "threshold": limits[n]} for n in orders]
    estimates = Estimates(session, replace(model, parameters=[*parameters]))

    def kept(n: int, shard: int | None) -> Relation:
        rows = estimates.order(n, shard).estimates
        return relation("models/smoothing/pruned", estimates=rows, threshold=limits[n], n=n)

    def prune_shard(shard: int | None, write: WriteShard) -> None:
        for n in orders[1:]:
            write(kept(n, shard), f"estimates_{n}")

    tables = {name: files for name, files in model.tables.items() if not name.startswith("counts_")}
    tables |= session.engine.write_ngrams(folder, estimates.shards, prune_shard, "Pruning")
    tables["estimates_1"] = session.write(kept(1, None), folder, "estimates_1")
    session.store.discard(folder.path.glob("counts_*"))
    return replace(estimates.model, tables=tables, ngrams=_sizes(session, model, tables))


def _sizes(session: Session, model: Model, tables: Tables) -> list[int]:
    """How many n-grams each order has left. Unigrams are never dropped."""
    stored = (
        session.files(model.name, tables[f"estimates_{n + 1}"]) for n in range(1, model.order)
    )
    counts = (session.engine.row(relation("engine/row_count", rows=each)) for each in stored)
    return [model.ngrams[0], *(each["row_count"] for each in counts)]


@dataclass(frozen=True)
class _Cutoff:
    """The best n-gram that is dropped. The ranking is by worth, then by order, then by ids."""

    # The log10 of the relative entropy that dropping it costs.
    worth: float
    n: int = LARGEST_ORDER + 1
    ids: Sequence[int] = ()

    @classmethod
    def at(cls, threshold: float) -> "_Cutoff":
        return cls(math.log10(threshold) if threshold else -math.inf)


@dataclass(frozen=True)
class _Ranking:
    shards: Shards
    worths: Orders

    @classmethod
    def of(cls, estimates: Estimates, shards: Shards, uncounted: float) -> "_Ranking":
        """`uncounted` is the weight of the models in it that have no counts."""
        stored = stored_shards(estimates, shards)
        evidence = _evidence(estimates, shards, stored, uncounted)
        worths: dict[int, Sharded] = {}
        for n in range(estimates.model.order, 1, -1):
            above = worths.get(n + 1)
            begun = partial(beginnings, n + 1, with_worth=True)
            longer = [above, shards.repartition(above, begun)] if above else []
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

    def cutoff_after(self, room: int) -> _Cutoff:
        """It keeps that many n-grams above the unigrams, or all if there are no more."""
        engine = self.shards.session.duckdb
        orders = [together(self.worths[n]) for n in sorted(self.worths)]
        last = orders and engine.rows(
            relation("models/pruning/last_worth", orders=orders, room=room)
        )
        if not last:
            return _Cutoff.at(0)
        first = engine.row(relation("models/pruning/first_dropped", orders=orders, **last[0]))
        return _Cutoff(last[0]["worth"], **first)

    def marked(self, rows: Source, n: int, shard: int, cutoff: _Cutoff) -> Relation:
        """One shard of an order's rows, with `is_kept`."""
        worths = self.worths[n][shard] if n > 1 else None
        return relation("models/pruning/marked", rows=rows, worths=worths, cutoff=cutoff, n=n)


def _evidence(estimates: Estimates, shards: Shards, stored: Orders, uncounted: float) -> Orders:
    """Kneser-Ney's lower orders do not say how common a history is, so counts are preferred."""
    priors = _priors(shards, stored) if uncounted else {}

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
            priors=priors[n][shard] if priors else None,
            uncounted=uncounted,
            n=n,
        )

    return {n: [of_shard(n, shard) for shard in range(shards.count)] for n in stored if n > 1}


def _priors(shards: Shards, stored: Orders) -> Orders:
    """For each order, the probability that the model gives each of its histories."""
    of_words: Source = relation("models/pruning/word_priors", unigrams=stored[1][0])
    priors = {2: [of_words] * shards.count}
    for n in range(2, len(stored)):
        pieces = [
            relation("models/pruning/ngram_priors", stored=rows, priors=histories, n=n)
            for rows, histories in zip(stored[n], priors[n], strict=True)
        ]
        priors[n + 1] = shards.repartition(shards.written(pieces))
    return priors


def _prunable_estimates(source: LanguageModel) -> tuple[Estimates, float]:
    """Its n-grams, each with its shorter forms; and the weight of its models that lack counts."""
    models = source.weighted_ngrams()
    own = models[0].estimates
    if len(models) > 1 or not own.has_counts:
        uncounted = sum(each.weight for each in models if not each.estimates.has_counts)
        return merged(source.session, source.entry, models), uncounted
    if not own.estimator.is_probability:
        raise LmsqlError(
            f"'{source.name}' uses {own.model.smoothing}, which gives no probabilities to weigh "
            f"its n-grams by. Drop the rare ones with {invocation('train', prune=None)}."
        )
    if own.never_backs_off:
        raise LmsqlError(
            f"'{source.name}' uses {own.model.smoothing}, which never backs off, so nothing "
            f"could stand in for a dropped n-gram. Train with another {option('smoothing')}, "
            "such as katz."
        )
    return own, 0


def _with_revised_counts(estimates: Estimates, ranking: _Ranking, cutoff: _Cutoff) -> Estimates:
    """Kneser-Ney's lower orders take over the counts of the n-grams that are dropped."""
    shards, top = ranking.shards, estimates.model.order
    counts = {top: [estimates.stored(top, shard) for shard in range(shards.count)]}
    revised = ScratchEstimates(
        estimates.session, estimates.model, orders_given=counts, filled_in=False
    )
    for n in range(top - 1, 0, -1):
        above = [
            ranking.marked(revised.counts(n + 1, shard), n + 1, shard, cutoff)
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


def _store(estimates: Estimates, ranking: _Ranking, cutoff: _Cutoff) -> Tables:
    session, model = estimates.session, estimates.model
    folder = session.new_folder()

    def kept(n: int, shard: int) -> Relation:
        marked = ranking.marked(estimates.order(n, shard).estimates, n, shard, cutoff)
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
