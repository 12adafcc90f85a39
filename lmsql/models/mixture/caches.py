"""Caches: components that predict from the text just read."""

from collections.abc import Sequence
from dataclasses import dataclass

from lmsql.core.symbols import BOS, EOS, UNK
from lmsql.engine.relations import Relation, Source, relation, values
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


def caches_after_contexts(
    mixture: Model, members: Relation, contexts: Sequence[Sequence[int | None]]
) -> Relation:
    """The rows of `members`, with a probability from each cache once it has read the context."""
    caches = _caches(mixture)
    if not caches:
        return members
    recent = values(
        "recent",
        {"context": "integer", "back": "integer", "word": "integer"},
        [
            (number, back, word)
            for number, context in enumerate(contexts)
            for back, word in enumerate(_outcomes(context, mixture)[::-1][: reach()], 1)
        ],
    )
    counted = relation("mixing/context_caches", members=members, recent=recent, caches=caches)
    return relation("mixing/with_caches", counted=counted, caches=caches)


def _caches(mixture: Model) -> dict[int, Cache]:
    """By their place among the components, from 1."""
    places = enumerate(mixture.components, 1)
    return {place: CACHES[each.name] for place, each in places if each.model is None}


def _outcomes(context: Sequence[int | None], mixture: Model) -> list[int]:
    """A cache holds only what its mixture can predict."""
    held = {BOS: False, EOS: mixture.boundaries, UNK: mixture.open_vocabulary}
    return [id_ for id_ in context if id_ is not None and held.get(id_, True)]
