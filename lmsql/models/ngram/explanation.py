"""The counts and arithmetic behind one probability."""

from collections.abc import Sequence
from enum import StrEnum

from lmsql.core.choices import Smoothing
from lmsql.core.symbols import SYMBOLS
from lmsql.engine.relations import Relation, relation, values
from lmsql.models.histories import Item, Word, usable_history
from lmsql.models.ngram.estimates import Estimates
from lmsql.storage.entries import Origin


class Form(StrEnum):
    """The formula shown for a share, from an n-gram's count c and its history's count C."""

    SCALED = "scaled"  # k × c / C
    DISCOUNTED = "discounted"  # (c - d) / C
    WIDENED = "widened"  # c / (C + T)
    ADDED = "added"  # (c + λ) / (C + λ × V), the floor included


_FORMS: dict[str | None, Form] = {
    Smoothing.ADD_LAMBDA: Form.ADDED,
    Smoothing.WITTEN_BELL: Form.WIDENED,
    Smoothing.DISCOUNTED_BACKOFF: Form.DISCOUNTED,
    Smoothing.GOOD_TURING: Form.DISCOUNTED,
    Smoothing.ABSOLUTE: Form.DISCOUNTED,
    Smoothing.KNESER_NEY: Form.DISCOUNTED,
    Smoothing.MODIFIED_KNESER_NEY: Form.DISCOUNTED,
}


def explanation(
    estimates: Estimates, items: Sequence[Item], ids: Sequence[Word], word: str
) -> Relation:
    """One row per order, up to that of the longest history at hand. The last item is `word`."""
    model, estimator = estimates.model, estimates.estimator
    *typed_ids, outcome_id = ids
    history = usable_history(typed_ids, model)
    top = len(history) + 1

    columns = [*(f"h{k}" for k in range(1, top)), "word"]
    prediction = values("prediction", dict.fromkeys(columns, "integer"), [[*history, outcome_id]])
    orders = [estimates.order(n, history[0], prediction) for n in range(2, top + 1)]
    spelt = _spelt([*reversed(history), outcome_id], items, ids)
    numbers = relation(
        "explaining/orders",
        steps=estimates.steps(prediction, orders),
        ngrams=[" ".join(spelt[-n:]) for n in range(1, top + 1)],
        family=estimator.family,
        unseen_weight=estimator.unseen_weight,
        is_whole=[
            estimates.has_counts and not (each.get("threshold") or each.get("pruned"))
            for each in model.parameters
        ],
    )
    form = _FORMS.get(model.smoothing, Form.SCALED)
    arithmetic = relation(
        "explaining/arithmetic",
        orders=numbers,
        family=estimator.family,
        form=form,
        added=model.parameters[0]["lambda"] if form is Form.ADDED else None,
        outcomes=model.outcomes,
        imported=model.origin is Origin.IMPORTED,
        top=top,
    )
    return relation(
        "explaining/explanation", arithmetic=arithmetic, word=word, adjusted=estimator.adjusted
    )


def _spelt(ngram: Sequence[Word], items: Sequence[Item], ids: Sequence[Word]) -> list[str]:
    """The n-gram as the model sees it, so an unknown word is <UNK>."""
    names = {id_: str(item) for id_, item in zip(ids, items, strict=True)}
    names |= {id_: symbol for symbol, id_ in SYMBOLS.items()}
    return [names[id_] for id_ in ngram]
