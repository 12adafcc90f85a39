"""Caches: components that predict from the text just read."""

from dataclasses import dataclass

from lmsql.core.symbols import BOS, EOS, UNK
from lmsql.engine.relations import Relation, Source, relation
from lmsql.storage.entries import Model


@dataclass(frozen=True)
class Cache:
    """The relative frequency of a word after the same n - 1, among the last `window` tokens."""

    n: int
    window: int


# The manifest knows a cache by its name, and the colon keeps that apart from any model's.
CACHES = {
    "cache:200": Cache(1, 200),
    "cache:2000": Cache(1, 2000),
    "cache:bigram": Cache(2, 2000),
    "cache:trigram": Cache(3, 2000),
}


def reach() -> int:
    """How many tokens back any cache looks: its window, and the history of the oldest in it."""
    return max(cache.window + cache.n - 1 for cache in CACHES.values())


def caches_in_text(
    mixture: Model, members: Relation, predictions: Source, sentences: Source
) -> Relation:
    """The rows of `members`, with a probability from each cache as it reads `predictions`."""
    caches = _caches(mixture)
    if not caches:
        return members
    counted = relation(
        "mixing/text_caches",
        members=members,
        predictions=predictions,
        sentences=sentences,
        open_vocabulary=mixture.open_vocabulary,
        caches=caches,
    )
    return relation("mixing/with_caches", counted=counted, caches=caches)


def caches_after_contexts(mixture: Model, members: Relation, contexts: Relation) -> Relation:
    """The rows of `members`, with a probability from each cache once it has read the context."""
    caches = _caches(mixture)
    if not caches:
        return members
    # A cache holds only what its mixture can predict.
    held = {BOS: False, EOS: mixture.boundaries, UNK: mixture.open_vocabulary}
    skipped = [id_ for id_, is_held in held.items() if not is_held]
    recent = relation("mixing/recent", contexts=contexts, skipped=skipped, reach=reach())
    counted = relation("mixing/context_caches", members=members, recent=recent, caches=caches)
    return relation("mixing/with_caches", counted=counted, caches=caches)


def _caches(mixture: Model) -> dict[int, Cache]:
    """By their place among the components, from 1."""
    places = enumerate(mixture.components, 1)
    return {place: CACHES[each.name] for place, each in places if each.model is None}
