"""The `predict` command: the distribution after one history."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lmsql.core.notices import notice
from lmsql.core.symbols import UNK
from lmsql.engine.relations import Relation, relation
from lmsql.engine.session import Session
from lmsql.models.histories import Item, ids_of, typed_items, usable_history
from lmsql.models.mixture.model import after_contexts
from lmsql.models.ngram.estimates import Estimates
from lmsql.storage.entries import Origin

if TYPE_CHECKING:
    import polars as pl

SYMBOLS_HINT = "A sentence's start and end are <BOS> and <EOS> here; <s> and </s> are plain text."
RANKING = "probability desc, word"


def predict(session: Session, model: str, *, after: str = "", top: int = 10) -> pl.DataFrame:
    """The likeliest words after a history. `top=0` is the whole distribution."""
    return session.answer_ranked(next_words(session, model, after), RANKING, top)


def next_words(session: Session, model: str, after: str) -> Relation:
    estimates = Estimates(session, session.manifest.model(model))
    history = typed_items(after, estimates.model)
    mention_unknown(history, estimates)
    return relation("scoring/next_words", distribution=distribution(estimates, history))


def distribution(estimates: Estimates, typed: Sequence[Item]) -> Relation:
    """One row per outcome: id, word, count, history_count and probability."""
    model, ids = estimates.model, ids_of(typed, estimates)
    if model.origin is Origin.MIXED:
        mixed = after_contexts(estimates.session, model, [ids])
        return relation("mixing/distribution", mixed=mixed, vocabulary=estimates.vocabulary)
    history = usable_history(ids, model)
    predictions = relation(
        "scoring/after_history", "predictions", vocabulary=estimates.vocabulary, ids=history
    )
    n = len(history) + 1
    orders = [estimates.order(k, history[0], predictions) for k in range(2, n + 1)]
    steps = estimates.steps(predictions, orders)
    return relation(
        "scoring/distribution",
        steps=steps,
        vocabulary=estimates.vocabulary,
        counted=model.origin is Origin.TRAINED,
        n=n,
    )


def mention_unknown(items: Sequence[Item], estimates: Estimates) -> None:
    ids = ids_of(items, estimates)
    unknown = [f"'{item}'" for item, id_ in zip(items, ids, strict=True) if id_ == UNK != item]
    if unknown:
        fate = "read as <UNK>" if estimates.model.open_vocabulary else "which is closed"
        notice(f"Not in the vocabulary of '{estimates.model.name}', {fate}: {', '.join(unknown)}.")
    if unknown and {"<", "s", ">"} <= set(items):
        notice(SYMBOLS_HINT)
