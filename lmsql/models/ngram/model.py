"""A model that is a list of n-grams: trained, pruned or imported."""

from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property, partial

from lmsql.core.choices import Smoothing
from lmsql.core.errors import option
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, numbered, relation, values
from lmsql.models.histories import usable_history, words_by_id
from lmsql.models.interface import GUESSES, Contexts, Followers, Item, LanguageModel
from lmsql.models.ngram.estimates import Estimates
from lmsql.models.sampling import SqlFollowers
from lmsql.storage.entries import Origin

# Ties go alphabetically, as in predict.
_LIKELIEST_FIRST = "probability desc, text, word"


class _Form(StrEnum):
    """The formula shown for a share, from an n-gram's count c and its history's count C."""

    SCALED = "scaled"  # k × c / C
    DISCOUNTED = "discounted"  # (c - d) / C
    WIDENED = "widened"  # c / (C + T)
    ADDED = "added"  # (c + λ) / (C + λ × V), the floor included


_FORMS: dict[str | None, _Form] = {
    Smoothing.ADD_LAMBDA: _Form.ADDED,
    Smoothing.WITTEN_BELL: _Form.WIDENED,
    Smoothing.DISCOUNTED_BACKOFF: _Form.DISCOUNTED,
    Smoothing.GOOD_TURING: _Form.DISCOUNTED,
    Smoothing.ABSOLUTE: _Form.DISCOUNTED,
    Smoothing.KNESER_NEY: _Form.DISCOUNTED,
    Smoothing.MODIFIED_KNESER_NEY: _Form.DISCOUNTED,
}


class NgramModel(LanguageModel):
    @cached_property
    def _estimates(self) -> Estimates:
        return Estimates(self.session, self.entry, detailed=False)

    def ngram_estimates(self) -> Estimates:
        return Estimates(self.session, self.entry)

    @property
    def is_probability(self) -> bool:
        return self._estimates.estimator.is_probability

    @property
    def remedy_for_zeros(self) -> str:
        if self.entry.smoothing == "mle":
            return f"Smooth the model, for one with {option('smoothing', 'modified-kneser-ney')}."
        if not self.entry.open_vocabulary:
            return "The model has no <UNK>; perplexity_known leaves unknown words out."
        return super().remedy_for_zeros

    def scores(self, text: Text) -> Source:
        estimates = self._estimates

        def of_shard(predictions: Source, shard: int | None, unigrams: Source) -> Relation:
            steps = estimates.steps(predictions, estimates.orders(shard, predictions), unigrams)
            return relation("models/scoring/scored", steps=steps, n=self.entry.order)

        return estimates.by_shard(text, of_shard)

    def after(self, contexts: Contexts, *, counts: bool = False) -> Relation:
        estimates, entry = self.ngram_estimates() if counts else self._estimates, self.entry
        n = entry.order if contexts.longest is None else min(entry.order, contexts.longest + 1)
        histories = relation(
            "models/scoring/histories",
            "typed_histories",
            contexts=contexts.rows,
            boundaries=entry.boundaries,
            n=n,
        )
        shard = None
        if n > 1 and estimates.shards > 1 and contexts.longest is not None:
            only = relation(
                "models/scoring/only_shard", histories=histories, shards=estimates.shards
            )
            shard = self.session.engine.row(only)["shard"]
        outcomes = relation(
            "models/scoring/context_outcomes", vocabulary=estimates.vocabulary, contexts=histories
        )
        orders = [estimates.order(k, shard, histories) for k in range(2, n + 1)]
        return relation(
            "models/scoring/distributions",
            steps=estimates.steps(outcomes, orders),
            counts=counts,
            has_counts=estimates.has_counts,
            n=n,
        )

    def explain(self, history: Sequence[Item], outcome: Item, word: str) -> Relation:
        """One row per order, up to that of the longest history at hand."""
        estimates, model, items = self.ngram_estimates(), self.entry, [*history, outcome]
        estimator, ids = estimates.estimator, self.ids_of(items)
        used = usable_history(ids[:-1], model)
        top = len(used) + 1

        columns = [*(f"h{k}" for k in range(1, top)), "word"]
        prediction = values("prediction", dict.fromkeys(columns, "integer"), [[*used, ids[-1]]])
        orders = [estimates.order(n, used[0], prediction) for n in range(2, top + 1)]
        words = [words_by_id(items, ids)[id_] for id_ in [*reversed(used), ids[-1]]]
        numbers = relation(
            "models/explaining/orders",
            steps=estimates.steps(prediction, orders),
            ngrams=[" ".join(words[-n:]) for n in range(1, top + 1)],
            family=estimator.family,
            unseen_weight=estimator.unseen_weight,
            is_whole=[
                estimates.has_counts and not (each.get("threshold") or each.get("pruned"))
                for each in model.parameters
            ],
        )
        form = _FORMS.get(model.smoothing, _Form.SCALED)
        arithmetic = relation(
            "models/explaining/arithmetic",
            orders=numbers,
            family=estimator.family,
            form=form,
            added=model.parameters[0]["lambda"] if form is _Form.ADDED else None,
            outcomes=model.outcomes,
            imported=model.origin is Origin.IMPORTED,
            top=top,
        )
        return relation(
            "models/explaining/explanation",
            arithmetic=arithmetic,
            word=word,
            adjusted=estimator.adjusted,
        )

    def guesses(self, text: Text) -> Source:
        return self._estimates.by_shard(text, partial(_guessed, self._estimates), all_words=True)

    def followers(self, temperature: float) -> Followers | None:
        return SqlFollowers(self._estimates, temperature) if temperature else None


def _guessed(
    estimates: Estimates, predictions: Source, shard: int | None, unigrams: Source
) -> Relation:
    """The rows of `guesses` in one shard.

    Ranking the whole vocabulary after every history would be slow. Only a history's own words and
    the best of the order below can lead, so the lists are built an order at a time. It is exact.
    """

    def guesses(n: int, steps: Source, column: str) -> Relation:
        words = relation(
            "models/evaluation/guessable",
            f"guessable_{n}",
            steps=steps,
            vocabulary=estimates.vocabulary,
            column=column,
            n=n,
        )
        if n == 1:
            return numbered(words, _LIKELIEST_FIRST, "guess")
        return relation(
            "models/evaluation/guesses",
            f"guesses_{n}",
            guessable=words,
            order_by=_LIKELIEST_FIRST,
            n=n,
        )

    orders = estimates.orders(shard, predictions)
    depths: dict[int, Relation] = {}
    for order in reversed(orders):
        depths[order.n] = relation(
            "models/evaluation/depths",
            f"depths_{order.n}",
            predictions=predictions,
            above=depths.get(order.n + 1),
            guesses=GUESSES,
            **vars(order),
        )
    is_single = estimates.estimator.is_single_order
    lists = [guesses(1, unigrams, "probability_1")]
    for order in orders:
        candidates = relation(
            "models/evaluation/candidates",
            f"candidates_{order.n}",
            depths=depths[order.n],
            lower=guesses(1, unigrams, "probability_0") if is_single else lists[-1],
            lower_has_history=order.n > 2 and not is_single,
            **vars(order),
        )
        steps = estimates.steps(candidates, orders[: order.n - 1], unigrams)
        lists.append(guesses(order.n, steps, f"probability_{order.n}"))
    return relation(
        "models/evaluation/guessed", predictions=predictions, guesses=lists, most=GUESSES
    )
