"""The `prune` command."""

from dataclasses import replace as changed

from lmsql.core.errors import LmsqlError, option
from lmsql.core.notices import counted, notice
from lmsql.engine.relations import Relation, relation
from lmsql.models.interface import LanguageModel
from lmsql.models.ngram.estimates import Estimates
from lmsql.models.ngram.estimators import Family
from lmsql.models.ngram.merging import merged, normalised
from lmsql.models.ngram.shards import WorkedOut, together
from lmsql.models.ngram.training_texts import recorded, training_texts
from lmsql.models.pruning.ranking import Cut, Ranking
from lmsql.storage.entries import DataFile, Json, Model, Origin, Tables

SCRATCH_PER_NGRAM = 40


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
    revised = WorkedOut(estimates.session, estimates.model, orders_given=counts, filled_in=False)
    for n in range(top - 1, 0, -1):
        above = [
            ranking.marked(revised.counts(n + 1, shard), n + 1, shard, cut)
            for shard in range(shards.count)
        ]
        pieces = [
            relation("pruning/revised_counts", stored=estimates.stored(n, shard), above=rows, n=n)
            for shard, rows in enumerate(above if n > 1 else [together(shards.written(above))])
        ]
        counts[n] = shards.written(pieces)
    return revised


def store_pruned(estimates: Estimates, ranking: Ranking, cut: Cut) -> Tables:
    session, model = estimates.session, estimates.model
    folder = session.new_folder()

    def kept(n: int, shard: int) -> Relation:
        marked = ranking.marked(estimates.order(n, shard).estimates, n, shard, cut)
        return relation("smoothing/pruned", estimates=marked, threshold=None, n=n)

    unigrams = session.write(kept(1, 0), folder, "estimates_1")

    def store_shard(shard: int) -> list[list[DataFile]]:
        orders = [unigrams]
        for n in range(2, model.order + 1):
            rows = kept(n, shard)
            if estimates.estimator.family is Family.BACKING_OFF:
                rows = normalised(rows, session.files(model.name, orders[-1]), n)
            rows = relation("pruning/in_order", rows=rows, n=n)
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
        size = relation("common/row_count", rows=session.files(name, tables[f"estimates_{n}"]))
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
