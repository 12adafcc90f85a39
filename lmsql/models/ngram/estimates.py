"""A model's probabilities, as relations over its stored tables."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from lmsql.corpus.shift import Shift, shards_for
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation
from lmsql.engine.session import Session
from lmsql.models.ngram.estimators import Estimator, Family, estimator_of
from lmsql.storage.entries import DataFile, Model, in_shard, shard_count


@dataclass(frozen=True)
class Order:
    """One order's two numbers: a share for each n-gram, and a weight for each history."""

    n: int
    estimates: Source
    weights: Source

    @classmethod
    def of(cls, n: int, estimates: Source) -> "Order":
        weights = relation("models/scoring/weights", f"weights_{n}", estimates=estimates, n=n)
        return cls(n, estimates, weights)


@dataclass(frozen=True)
class Estimates:
    """Builds each order's estimates from a model's tables, and the steps that join them."""

    session: Session
    model: Model
    # Whether `steps` keeps each order's counts, share and weight. They slow the planner.
    detailed: bool = True
    _built: dict[tuple[int, int | None, Source | None], Order] = field(default_factory=dict)

    @property
    def estimator(self) -> Estimator:
        return estimator_of(self.model)

    @property
    def is_filled_in(self) -> bool:
        """Whether shares and weights are stored: imported and pruned models lack the counts."""
        return "estimates_1" in self.model.tables

    @property
    def has_counts(self) -> bool:
        """An ARPA file gives none."""
        return self.model.smoothing is not None

    @property
    def never_backs_off(self) -> bool:
        """Whether it has lower orders that an unseen n-gram makes no use of."""
        return self.estimator.is_single_order and self.model.order > 1

    @cached_property
    def predictions(self) -> Relation:
        """One row: the length of its text."""
        return relation(
            "corpus/counts/predictions", "text_length", unigrams=self.order(1).estimates
        )

    @property
    def shards(self) -> int:
        return shard_count(self._files(self.model.order))

    @cached_property
    def vocabulary(self) -> Relation:
        files = self.session.files(self.model.name, self.model.tables["vocabulary"])
        return relation("engine/stored", "vocabulary", files=files)

    def stored(self, n: int, shard: int | None = None) -> Source:
        files = self._files(n)
        chosen = files if shard is None else in_shard(files, shard)
        return self.session.files(self.model.name, chosen)

    def _files(self, n: int) -> list[DataFile]:
        return self.model.tables[f"estimates_{n}" if self.is_filled_in else f"counts_{n}"]

    def counts(self, n: int, shard: int | None = None) -> Relation:
        stored, is_top = self.stored(n, shard), n == self.model.order
        return relation(self.estimator.counts, f"counts_{n}", stored=stored, n=n, is_top=is_top)

    def order(self, n: int, shard: int | None = None, wanted: Source | None = None) -> Order:
        """With `wanted`, only the histories that those predictions have."""
        key = (n, shard, wanted) if n > 1 else (n, None, None)
        if key not in self._built:
            self._built[key] = Order.of(n, self._estimates(*key))
        return self._built[key]

    def _estimates(self, n: int, shard: int | None, wanted: Source | None) -> Relation:
        if self.is_filled_in:
            rows = relation("engine/stored", f"estimates_{n}", files=self.stored(n, shard))
        else:
            rows = self.counts(n, shard)
        if wanted:
            rows = relation(
                "corpus/counts/wanted", f"wanted_{n}", rows=rows, predictions=wanted, n=n
            )
        if self.is_filled_in:
            return rows
        model, name = self.model, f"estimates_{n}"
        histories = relation("corpus/counts/histories", f"histories_{n}", counts=rows, n=n)
        given = {"outcomes": model.outcomes, "n": n, **model.parameters[n - 1]}
        if self.estimator.family is Family.BACKING_OFF:
            # Its weights depend on which words are left unseen, so it is pruned first.
            if threshold := given.get("threshold"):
                rows = relation("models/smoothing/frequent", counts=rows, threshold=threshold)
            lower = self.order(n - 1, shard, wanted).estimates if n > 1 else None
            rows = relation(
                "models/smoothing/with_lower", f"seen_{n}", counts=rows, lower=lower, **given
            )
        formula = f"models/smoothing/{model.smoothing}"
        if not self.estimator.keeps_counts:
            return relation(formula, name, counts=rows, histories=histories, **given)
        kept = relation(formula, f"discounted_{n}", counts=rows, histories=histories, **given)
        return relation("models/smoothing/backing_off", name, discounted=kept, **given)

    def orders(self, shard: int | None = None, wanted: Source | None = None) -> list[Order]:
        """The orders above the unigrams."""
        return [self.order(n, shard, wanted) for n in range(2, self.model.order + 1)]

    @cached_property
    def unigrams(self) -> Relation:
        """One row per outcome, seen or not."""
        outcomes = relation(
            "models/scoring/outcomes", vocabulary=self.vocabulary, outcomes=self.model.outcomes
        )
        return self._step(outcomes, self.order(1), "unigram_probabilities")

    def steps(
        self, predictions: Source, orders: list[Order], unigrams: Source | None = None
    ) -> Relation:
        """Predictions with a column for each number at each order, up to `probability_<order>`."""
        steps = relation(
            "models/scoring/first_step",
            "step_1",
            predictions=predictions,
            detailed=self.detailed,
            unigrams=unigrams or self.unigrams,
        )
        for order in orders:
            steps = self._step(steps, order, f"step_{order.n}")
        return steps

    def by_shard(
        self,
        text: Text,
        query: Callable[[Source, int | None, Source], Relation],
        *,
        all_words: bool = False,
    ) -> Source:
        """The rows of a query on a text's predictions, a shard of the model, and its unigrams.

        Every shard joins the unigrams, so unless `all_words` they are only those of the text.
        """
        engine, model = self.session.engine, self.model
        shift = Shift.of(text, model.selection, self.vocabulary, model.order, model.boundaries)
        count = engine.pieces(max(self.shards, shards_for(text.sizes.tokens)))
        if count == 1:
            return engine.reused(query(shift.rows(), None, self.unigrams))
        shards = shift.shards(count, placed=True)
        used = relation(
            "models/scoring/used_unigrams", unigrams=self.unigrams, token_ids=shift.token_ids
        )
        unigrams = engine.stage(self.unigrams if all_words else used)
        pieces = [query(rows, shard, unigrams) for shard, rows in shards.items()]
        return engine.gather(pieces, f"Scoring {text.label}")

    def _step(self, lower: Source, order: Order, name: str) -> Relation:
        return relation(
            "models/scoring/step",
            name,
            lower=lower,
            detailed=self.detailed,
            family=self.estimator.family,
            unseen_weight=self.estimator.unseen_weight,
            **vars(order),
        )


@dataclass(frozen=True)
class Weighted:
    """An n-gram model inside another model, which may be itself.

    `words` has a row per word and symbol of the whole: its id, the own_id that this model reads it
    as, and the part of that one's probability that it gets.
    """

    estimates: Estimates
    weight: float
    words: Relation
