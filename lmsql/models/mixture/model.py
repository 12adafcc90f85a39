"""A mixture's whole distribution after given words.

A mixture's components are its models, then its caches. Their probabilities stand side by side
in the columns p1, p2 and so on.
"""

from collections.abc import Sequence

from lmsql.engine.relations import Relation, Source, relation, values
from lmsql.engine.session import Session
from lmsql.models.histories import Item, ids_of, usable_history
from lmsql.models.mixture.caches import caches_after_contexts
from lmsql.models.ngram.estimates import Estimates
from lmsql.storage.entries import Model, Origin

# Each is a model's ids in reading order, with None where `--punctuation break` cuts the text.
Contexts = Sequence[Sequence[int | None]]


def members(mixture: Model) -> list[Model]:
    """The components that are models."""
    return [each.model for each in mixture.components if each.model]


def sharers(mixture: Model, member: Model) -> int:
    """How many of the mixture's outcomes share a member's p(<UNK>), which is 0 if it has none."""
    return mixture.outcomes - member.outcomes + 1


def weighted(mixture: Model, components: Source, *keys: str) -> Relation:
    weights = [each.weight for each in mixture.components]
    return relation("mixing/mixed", components=components, weights=weights, keys=keys)


def after_contexts(session: Session, model: Model, contexts: Contexts) -> Relation:
    """One row per context and outcome: context (from 0), word (an id) and probability."""
    if model.origin is Origin.MIXED:
        return weighted(model, _side_by_side(session, model, contexts), "context", "word")
    return _single(Estimates(session, model, detailed=False), contexts)


def component_distributions(session: Session, model: Model, items: Sequence[Item]) -> Relation:
    """One row per component and outcome: place (from 1), component, weight, word, probability."""
    context = ids_of(items, Estimates(session, model))
    return relation(
        "mixing/by_component",
        probabilities=_side_by_side(session, model, [context]),
        components=model.components,
    )


def _side_by_side(session: Session, mixture: Model, contexts: Contexts) -> Relation:
    vocabulary = Estimates(session, mixture).vocabulary
    used = sorted({id_ for context in contexts for id_ in context if id_ is not None})

    def asked(member: Model) -> dict[str, object]:
        both = {"vocabulary": vocabulary, "own": Estimates(session, member).vocabulary}
        found = session.engine.rows(relation("mixing/own_ids", only=used, **both)) if used else []
        own = {row["id"]: row["own_id"] for row in found}
        translated = [[own.get(id_, id_) for id_ in context] for context in contexts]
        return {
            "rows": after_contexts(session, member, translated),
            "ids": relation("mixing/own_ids", only=None, **both),
            "sharers": sharers(mixture, member),
        }

    numbers = values("contexts", {"context": "integer"}, [[k] for k in range(len(contexts))])
    rows = relation(
        "mixing/context_members",
        outcomes=relation("mixing/context_outcomes", vocabulary=vocabulary, contexts=numbers),
        members=[asked(member) for member in members(mixture)],
    )
    return caches_after_contexts(mixture, rows, contexts)


def _single(estimates: Estimates, contexts: Contexts) -> Relation:
    histories = [usable_history(context, estimates.model) for context in contexts]
    n = max(map(len, histories), default=0) + 1
    wanted = values(
        "histories",
        dict.fromkeys(["context", *(f"h{k}" for k in range(1, n))], "integer"),
        [[k, *each, *[None] * (n - 1 - len(each))] for k, each in enumerate(histories)],
    )
    shards = {history[0] % estimates.shards for history in histories if history}
    shard = shards.pop() if len(shards) == 1 else None
    steps = estimates.steps(
        relation("mixing/context_outcomes", vocabulary=estimates.vocabulary, contexts=wanted),
        [estimates.order(k, shard, wanted) for k in range(2, n + 1)],
    )
    return relation("mixing/context_probabilities", steps=steps, n=n)
