"""Dropping rare n-grams. The rest cannot be estimated without them, so their numbers are stored."""

from dataclasses import replace

from lmsql.engine.base import WriteShard
from lmsql.engine.relations import Relation, relation
from lmsql.engine.session import Session
from lmsql.models.ngram.estimates import Estimates
from lmsql.storage.entries import Model
from lmsql.storage.folders import Folder


def pruned(session: Session, model: Model, thresholds: tuple[int, ...], folder: Folder) -> Model:
    """The model with `estimates_N` in place of its counts, which are deleted from the folder."""
    orders = range(1, model.order + 1)
    limits = {n: thresholds[min(n, len(thresholds)) - 1] for n in orders}
    parameters = [{**model.parameters[n - 1], "threshold": limits[n]} for n in orders]
    estimates = Estimates(session, replace(model, parameters=[*parameters]))

    def kept(n: int, shard: int | None) -> Relation:
        rows = estimates.order(n, shard).estimates
        return relation("smoothing/pruned", estimates=rows, threshold=limits[n], n=n)

    def prune_shard(shard: int | None, write: WriteShard) -> None:
        for n in orders[1:]:
            write(kept(n, shard), f"estimates_{n}")

    tables = {name: files for name, files in model.tables.items() if not name.startswith("counts_")}
    tables |= session.engine.write_ngrams(folder, estimates.shards, prune_shard, "Pruning")
    tables["estimates_1"] = session.write(kept(1, None), folder, "estimates_1")
    ngrams = model.ngrams[:1]
    for n in orders[1:]:
        files = tables[f"estimates_{n}"]
        size = relation("common/row_count", rows=session.files(model.name, files))
        ngrams.append(session.engine.row(size)["row_count"])
    session.store.discard(folder.path.glob("counts_*"))
    return replace(estimates.model, tables=tables, ngrams=ngrams)
