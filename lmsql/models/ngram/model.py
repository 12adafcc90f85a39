"""A model that is a list of n-grams: trained, pruned or imported."""

from collections.abc import Sequence
from functools import cached_property

from lmsql.core.errors import option
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation
from lmsql.models.histories import Item
from lmsql.models.interface import Contexts, Followers, LanguageModel
from lmsql.models.ngram.estimates import Estimates
from lmsql.models.ngram.explanation import explanation
from lmsql.models.ngram.followers import SqlFollowers
from lmsql.models.ngram.guesses import guessed
from lmsql.models.ngram.training_texts import sentences_among, training_texts


class NgramModel(LanguageModel):
    @cached_property
    def _estimates(self) -> Estimates:
        return Estimates(self.session, self.entry, detailed=False)

    def ngram_estimates(self, *, in_one_query: bool = False) -> Estimates:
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
            return relation("scoring/scored", steps=steps, n=self.entry.order)

        return estimates.by_shard(text, of_shard)

    def after(self, contexts: Contexts, *, counts: bool = False) -> Relation:
        estimates, entry = self.ngram_estimates() if counts else self._estimates, self.entry
        n = entry.order if contexts.longest is None else min(entry.order, contexts.longest + 1)
        histories = relation(
            "scoring/histories",
            "typed_histories",
            contexts=contexts.rows,
            boundaries=entry.boundaries,
            n=n,
        )
        shard = None
        if n > 1 and estimates.shards > 1 and contexts.longest is not None:
            only = relation("scoring/only_shard", histories=histories, shards=estimates.shards)
            shard = self.session.engine.row(only)["shard"]
        outcomes = relation(
            "scoring/context_outcomes", vocabulary=estimates.vocabulary, contexts=histories
        )
        orders = [estimates.order(k, shard, histories) for k in range(2, n + 1)]
        return relation(
            "scoring/distributions",
            steps=estimates.steps(outcomes, orders),
            counts=counts,
            has_counts=estimates.has_counts,
            n=n,
        )

    def explain(self, history: Sequence[Item], outcome: Item, word: str) -> Relation:
        items = [*history, outcome]
        return explanation(self.ngram_estimates(), items, self.ids_of(items), word)

    def sentences_seen(self, text: Text) -> int:
        return sentences_among(text, training_texts(self.entry))

    def guesses(self, text: Text) -> Source:
        return guessed(self._estimates, text)

    def followers(self, temperature: float) -> Followers | None:
        return SqlFollowers(self._estimates, temperature) if temperature else None
