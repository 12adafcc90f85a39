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
from lmsql.engine.relations import Relation, Source, relation, stacked
from lmsql.engine.session import Session
from lmsql.evaluation.equal_samples import ShuffledText, all_word_counts
from lmsql.models.ngram.counting import count
from lmsql.models.ngram.fitting import fit
from lmsql.models.ngram.model import NgramModel
from lmsql.models.ngram.settings import CountSettings, SmoothingSettings
from lmsql.models.text_scores import in_words, totals

# The text that a model is trained on, and the one that it is tested on.
Pair = tuple[str, str]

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
    | {"word": "varchar", "count": "bigint", "bits": "double", "share": "double"},
}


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
    def pairs(self) -> list[Pair]:
        return list(itertools.product(self.texts, self.texts))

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
    def tests(self) -> dict[str, Text]:
        return {name: shuffle.held_out() for name, shuffle in self.shuffles.items()}

    @cached_property
    def models(self) -> dict[str, NgramModel]:
        word_counts = all_word_counts(self.samples.values(), self.counting.reading)
        lexicon = relation("counts/listed_words", word_counts=word_counts)
        shared = replace(self.counting, listed=self.session.engine.stage(lexicon))
        session = self.session
        counts = {
            name: count(each, shared, session.store.scratch())
            for name, each in self.samples.items()
        }
        return {
            name: NgramModel(session, fit(name, each, SmoothingSettings()))
            for name, each in counts.items()
        }

    @cached_property
    def scores(self) -> dict[Pair, Source]:
        return {(a, b): self.models[a].scores(self.tests[b]) for a, b in self.pairs}

    def cross_perplexity(self) -> Relation:
        arguments = {
            (a, b): {"totals": totals(scored), "training_tokens": self.samples[a].sizes.tokens}
            for (a, b), scored in self.scores.items()
        }
        return self._by_pair("compare/cross_perplexity", arguments)

    def perplexity_gap(self, top: int) -> Relation:
        own = {
            name: self.session.reused(in_words(self.scores[name, name], self.models[name], test))
            for name, test in self.tests.items()
        }
        arguments = {
            (a, b): {"own": own[b], "other": scored, "top": top}
            for (a, b), scored in self.scores.items()
            if a != b
        }
        return self._by_pair("compare/perplexity_gap", arguments)

    def next_word_accuracy(self, history: Sequence[str]) -> Relation:
        places = {name: self._places_after(test, history) for name, test in self.tests.items()}
        arguments = {
            (a, b): {"guessed": self.models[a].guesses(self.tests[b]), "places_after": places[b]}
            for a, b in self.pairs
        }
        return self._by_pair("compare/next_word_accuracy", arguments)

    def _by_pair(self, template: str, arguments: Mapping[Pair, Mapping[str, object]]) -> Relation:
        """The template's rows for each pair that has arguments, in the order of the pairs."""
        each = [
            relation(template, None, **arguments[a, b], place=place, trained_on=a, tested_on=b)
            for place, (a, b) in enumerate(self.pairs)
            if (a, b) in arguments
        ]
        return relation("common/in_place", rows=stacked("pairs", each))

    def _places_after(self, text: Text, history: Sequence[str]) -> Source:
        reading = self.counting.reading
        types = relation("counts/types", spellings=text.spellings(reading.unit))
        shifted = Shift.of(text, reading, types, len(history) + 1, boundaries=True).rows()
        return self.session.reused(
            relation("compare/places_after", shifted=shifted, types=types, after=history)
        )
