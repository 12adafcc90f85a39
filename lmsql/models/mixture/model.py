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


def _lookback() -> int:
    """How many tokens back any cache looks: its window, and the history of the oldest in it."""
    return max(cache.window + cache.n - 1 for cache in CACHES.values())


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
            lookback=_lookback(),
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
        return self._with_caches(
            rows,
            "models/mixture/text_caches",
            predictions=read,
            sentences=sentences,
            open_vocabulary=self.entry.open_vocabulary,
        )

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
        # A cache holds only what its mixture can predict.
        held = {BOS: False, EOS: self.entry.boundaries, UNK: self.entry.open_vocabulary}
        return self._with_caches(
            rows,
            "models/mixture/context_caches",
            contexts=contexts.rows,
            skipped=[id_ for id_, is_held in held.items() if not is_held],
            lookback=_lookback(),
        )

    def _with_caches(self, members: Relation, counting: str, **arguments: object) -> Relation:
        """The rows of `members`, with each cache's probability. `counting` names a file of SQL."""
        places = enumerate(self.entry.components, 1)
        caches = {place: CACHES[each.name] for place, each in places if each.model is None}
        if not caches:
            return members
        counted = relation(counting, members=members, caches=caches, **arguments)
        return relation("models/mixture/with_caches", counted=counted, caches=caches)

    def _weighted(self, components: Source, keys: Sequence[str], counts: bool = False) -> Relation:
        weights = [each.weight for each in self.entry.components]
        return relation(
            "models/mixture/mixed", components=components, weights=weights, keys=keys, counts=counts
        )
