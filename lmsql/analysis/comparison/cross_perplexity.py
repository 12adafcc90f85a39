"""How surprising each text is to the others' models.

Perplexity falls as the vocabulary shrinks and as the training text grows. So the models get
equal amounts of text and one vocabulary, and none is tested on a sentence that it has seen.
"""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from lmsql.corpus.shift import Shift
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, stacked, values
from lmsql.engine.session import Session
from lmsql.models.evaluation.equal_samples import ShuffledText, all_word_counts
from lmsql.models.ngram.counting import count
from lmsql.models.ngram.fitting import fit
from lmsql.models.ngram.model import NgramModel
from lmsql.models.ngram.settings import CountSettings, SmoothingSettings
from lmsql.models.scoring import in_words, totals

HELD_OUT = 0.1
MOST_HELD_OUT_SENTENCES = 2000
MOST_TRAINING_TOKENS = 500_000

_PAIR = {"trained_on": "varchar", "tested_on": "varchar"}
# Each section's columns, for an empty table when the texts are too short to hold any out.
COLUMNS = {
    "next_word_accuracy": _PAIR
    | {f"top_{n}_accuracy{end}": "double" for end in ("", "_after") for n in (1, 5)}
    | {"predictions": "bigint", "predictions_after": "bigint"},
    "cross_perplexity": _PAIR
    | dict.fromkeys(["perplexity", "perplexity_known"], "double")
    | dict.fromkeys(["predictions", "oov", "training_tokens"], "bigint"),
    "perplexity_gap": _PAIR
    | {"word": "varchar", "count": "bigint"}
    | dict.fromkeys(["bits", "share", "bits_per_token"], "double"),
}


@dataclass(frozen=True)
class _Pool:
    """The held-out sentences of all the texts that share a corpus, as one text.

    A query costs more to plan than to run on so little, so a model reads them all at once.
    """

    text: Text
    members: Source

    @classmethod
    def of(cls, tests: Mapping[str, Text]) -> "_Pool":
        first = next(iter(tests.values()))
        subsets = {name: test.subset for name, test in tests.items()}
        each = relation("analysis/comparison/test_members", subsets=subsets)
        members = first.session.reused(each)
        pooled = relation("analysis/comparison/test_pool", members=members)
        return cls(first.restricted(pooled), members)

    def by_test(self, rows: Source, **model: str) -> Relation:
        return relation(
            "analysis/comparison/by_test", None, rows=rows, members=self.members, **model
        )


@dataclass(frozen=True)
class HeldOutModels:
    """A model of each text, trained once, and scored once on each text's held-out sentences."""

    session: Session
    texts: Mapping[str, Text]
    counting: CountSettings
    seed: int

    @property
    def is_possible(self) -> bool:
        return all(text.sizes.sentences > 1 and text.sizes.words for text in self.texts.values())

    @cached_property
    def pairs(self) -> Relation:
        rows = [
            [place, a, b, self.samples[a].sizes.tokens]
            for place, (a, b) in enumerate(itertools.product(self.texts, self.texts))
        ]
        return values("pairs", {"place": "integer", **_PAIR, "training_tokens": "bigint"}, rows)

    @cached_property
    def shuffles(self) -> dict[str, ShuffledText]:
        return {
            name: ShuffledText.of(
                text, self.seed, min(HELD_OUT, MOST_HELD_OUT_SENTENCES / text.sizes.sentences)
            )
            for name, text in self.texts.items()
        }

    @cached_property
    def samples(self) -> dict[str, Text]:
        size = min(MOST_TRAINING_TOKENS, *(shuffle.tokens for shuffle in self.shuffles.values()))
        return {name: shuffle.sample(size) for name, shuffle in self.shuffles.items()}

    @cached_property
    def pools(self) -> list[_Pool]:
        by_corpus: dict[tuple[object, ...], dict[str, Text]] = {}
        for name, shuffle in self.shuffles.items():
            tokens = (*shuffle.text.table("tokens").paths, shuffle.text.voice)
            by_corpus.setdefault(tokens, {})[name] = shuffle.held_out()
        return [_Pool.of(tests) for tests in by_corpus.values()]

    @cached_property
    def models(self) -> dict[str, NgramModel]:
        word_counts = all_word_counts(self.samples.values(), self.counting.selection)
        lexicon = relation("corpus/counts/listed_words", word_counts=word_counts)
        shared = replace(self.counting, listed=self.session.engine.stage(lexicon))
        models = {}
        for name, sample in self.samples.items():
            counts = count(sample, shared, self.session.store.scratch())
            models[name] = NgramModel(self.session, fit(name, counts, SmoothingSettings()))
        return models

    @cached_property
    def scores(self) -> dict[str, list[Source]]:
        """Each model's, of each pool."""
        return {
            name: [model.scores(pool.text) for pool in self.pools]
            for name, model in self.models.items()
        }

    def cross_perplexity(self) -> Relation:
        by_pair = totals(self._by_pair(self.scores), *_PAIR)
        return relation("analysis/comparison/cross_perplexity", pairs=self.pairs, totals=by_pair)

    def perplexity_gap(self, top: int) -> Relation:
        # The words are the text's, so any model's scores will do to list them.
        name, model = next(iter(self.models.items()))
        words = [
            pool.by_test(in_words(scored, model, pool.text))
            for pool, scored in zip(self.pools, self.scores[name], strict=True)
        ]
        return relation(
            "analysis/comparison/perplexity_gap",
            pairs=self.pairs,
            scored=self._by_pair(self.scores),
            in_words=stacked("test_words", words),
            top=top,
        )

    def next_word_accuracy(self, history: Sequence[str]) -> Relation:
        places = [pool.by_test(self._places_after(pool.text, history)) for pool in self.pools]
        guesses = {
            name: [model.guesses(pool.text) for pool in self.pools]
            for name, model in self.models.items()
        }
        return relation(
            "analysis/comparison/next_word_accuracy",
            pairs=self.pairs,
            guessed=self._by_pair(guesses),
            places_after=stacked("test_places", places),
        )

    def _by_pair(self, by_model: Mapping[str, Sequence[Source]]) -> Relation:
        """Each model's rows for each pool, together, with `trained_on` and `tested_on`."""
        each = [
            pool.by_test(rows, trained_on=name)
            for name, by_pool in by_model.items()
            for pool, rows in zip(self.pools, by_pool, strict=True)
        ]
        return stacked("by_pair", each)

    def _places_after(self, text: Text, history: Sequence[str]) -> Source:
        selection = self.counting.selection
        types = relation("corpus/counts/types", spellings=text.spellings(selection.unit))
        shifted = Shift.of(text, selection, types, len(history) + 1, boundaries=True).rows()
        return self.session.reused(
            relation(
                "analysis/comparison/places_after", shifted=shifted, types=types, after=history
            )
        )
