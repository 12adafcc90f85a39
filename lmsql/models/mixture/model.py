"""A weighted sum of models and caches.

Its components are its members, which are models, and then its caches. Their probabilities stand
side by side in the columns p1, p2 and so on.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lmsql.core.errors import LmsqlError, option
from lmsql.core.notices import notice
from lmsql.core.symbols import BOS, EOS, UNK
from lmsql.corpus.shift import Shift, shards_for
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation
from lmsql.models.interface import Contexts, Item, LanguageModel
from lmsql.models.ngram.estimates import Estimates, Weighted
from lmsql.models.ngram.merging import merged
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
        "models/mixture/text_caches",
        members=members,
        predictions=predictions,
        sentences=sentences,
        open_vocabulary=mixture.open_vocabulary,
        caches=caches,
    )
    return relation("models/mixture/with_caches", counted=counted, caches=caches)


def caches_after_contexts(mixture: Model, members: Relation, contexts: Relation) -> Relation:
    """The rows of `members`, with a probability from each cache once it has read the context."""
    caches = _caches(mixture)
    if not caches:
        return members
    # A cache holds only what its mixture can predict.
    held = {BOS: False, EOS: mixture.boundaries, UNK: mixture.open_vocabulary}
    skipped = [id_ for id_, is_held in held.items() if not is_held]
    recent = relation("models/mixture/recent", contexts=contexts, skipped=skipped, reach=reach())
    counted = relation(
        "models/mixture/context_caches", members=members, recent=recent, caches=caches
    )
    return relation("models/mixture/with_caches", counted=counted, caches=caches)


def _caches(mixture: Model) -> dict[int, Cache]:
    """By their place among the components, from 1."""
    places = enumerate(mixture.components, 1)
    return {place: CACHES[each.name] for place, each in places if each.model is None}


@dataclass(frozen=True, eq=False)
class Mixture(LanguageModel):
    members: Sequence[LanguageModel]

    @property
    def caches(self) -> list[str]:
        own = [each.name for each in self.entry.components if each.model is None]
        return own + [cache for member in self.members for cache in member.caches]

    @property
    def networks(self) -> list[str]:
        return [name for member in self.members for name in member.networks]

    def scores(self, text: Text) -> Source:
        keys = ("sentence", "position", "word", "matched")
        blocks = [self._weighted(block, keys) for block in self.components_in(text)]
        return self.session.engine.combined(blocks, f"Mixing {self.name}")

    def after(self, contexts: Contexts, *, counts: bool = False) -> Relation:
        return self._weighted(self._components_after(contexts), ("context", "word"), counts)

    def explain(self, history: Sequence[Item], outcome: Item, word: str) -> Relation:
        *ids, outcome_id = self.ids_of([*history, outcome])
        distributions = self.by_component(self.contexts([ids]))
        return relation(
            "models/explaining/components", distributions=distributions, id=outcome_id, word=word
        )

    def ngram_estimates(self) -> Estimates:
        return merged(self.session, self.entry, self.weighted_ngrams())

    def weighted_ngrams(self) -> list[Weighted]:
        if self.caches:
            raise LmsqlError(
                f"'{self.name}' mixes in caches, whose probabilities change with the text just "
                "read, so no list of n-grams holds it. Mix its models again without "
                f"{option('cache', True)}."
            )

        def inside(member: LanguageModel, weight: float, model: Weighted) -> Weighted:
            words = relation(
                "models/merging/member_words",
                own_ids=self._own_ids(member),
                words=model.words,
                sharers=self.entry.sharers(member.entry),
            )
            return Weighted(model.estimates, weight * model.weight, words)

        return [
            inside(member, component.weight, model)
            for member, component in zip(self.members, self.entry.components, strict=True)
            for model in member.weighted_ngrams()
        ]

    def guesses(self, text: Text) -> None:
        notice(
            f"'{self.name}' is a mixture, and {option('accuracy', True)} ranks the words of "
            "single models."
        )

    def by_component(self, context: Contexts) -> Relation:
        """One row per component and outcome: place, component, weight, word, probability."""
        rows = self._components_after(context)
        return relation(
            "models/mixture/by_component", probabilities=rows, components=self.entry.components
        )

    def components_in(self, text: Text) -> list[Relation]:
        """A row per prediction, with p1, p2 and so on, in runs of sentences that fit in memory."""
        engine, entry, tokens = self.session.engine, self.entry, text.sizes.tokens
        scores = [member.scores(text) for member in self.members]
        shifted = Shift.of(text, entry.selection, self.vocabulary, 1, entry.boundaries).rows()
        count = engine.pieces(shards_for(tokens))
        if count == 1:
            return [self._side_by_side(shifted, scores, shifted, text.sentences)]
        predictions = engine.gather([shifted], f"Reading {text.label}")

        def block(lead_in: int, opening: int, closing: int) -> Relation:
            def run(rows: Source, start: int = opening) -> Relation:
                return relation("models/mixture/block", rows=rows, opening=start, closing=closing)

            read, sentences = run(predictions, lead_in), run(text.sentences, lead_in)
            return self._side_by_side(run(predictions), [*map(run, scores)], read, sentences)

        runs = relation(
            "models/mixture/blocks",
            predictions=predictions,
            size=tokens // count + 1,
            reach=reach(),
        )
        return [block(**run) for run in engine.rows(runs)] or [block(0, 0, 0)]

    def _side_by_side(
        self, predictions: Source, scores: Sequence[Source], read: Source, sentences: Source
    ) -> Relation:
        """`read` is the predictions, and any before them that the caches hold."""
        members = [
            {"rows": rows, "sharers": self.entry.sharers(member.entry)}
            for member, rows in zip(self.members, scores, strict=True)
        ]
        rows = relation("models/mixture/text_members", predictions=predictions, members=members)
        return caches_in_text(self.entry, rows, read, sentences)

    def _own_ids(self, member: LanguageModel) -> Relation:
        return relation("models/mixture/own_ids", vocabulary=self.vocabulary, own=member.vocabulary)

    def _components_after(self, contexts: Contexts) -> Relation:
        def asked(member: LanguageModel) -> dict[str, object]:
            ids = self._own_ids(member)
            own = relation("models/mixture/own_contexts", contexts=contexts.rows, own_ids=ids)
            rows = member.after(replace(contexts, rows=own))
            return {"rows": rows, "ids": ids, "sharers": self.entry.sharers(member.entry)}

        numbers = relation(
            "models/scoring/histories", "numbers", contexts=contexts.rows, boundaries=False, n=1
        )
        outcomes = relation(
            "models/scoring/context_outcomes", vocabulary=self.vocabulary, contexts=numbers
        )
        rows = relation(
            "models/mixture/context_members", outcomes=outcomes, members=[*map(asked, self.members)]
        )
        return caches_after_contexts(self.entry, rows, contexts.rows)

    def _weighted(self, components: Source, keys: Sequence[str], counts: bool = False) -> Relation:
        weights = [each.weight for each in self.entry.components]
        return relation(
            "models/mixture/mixed", components=components, weights=weights, keys=keys, counts=counts
        )
