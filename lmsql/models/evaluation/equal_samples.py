"""Equal amounts of several texts, and one vocabulary, so that their models can be compared."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from lmsql.core.choices import SplitUnit, TokenSelection
from lmsql.corpus.parts import shuffled
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, stacked


@dataclass(frozen=True)
class ShuffledText:
    """A text's sentences in a seeded order. `tokens` counts those that are not held out."""

    text: Text
    rows: Source
    tokens: int

    @classmethod
    def of(cls, text: Text, seed: int, held_out: float = 0) -> "ShuffledText":
        engine = text.session.engine
        rows = engine.stage(
            relation(
                "models/evaluation/held_out",
                places=shuffled(text, SplitUnit.SENTENCE, seed),
                sentences=text.sentences,
                held_out=math.ceil(text.sizes.sentences * held_out),
            )
        )
        last = engine.row(relation("engine/maximum", rows=rows, column="tokens_so_far"))
        return cls(text, rows, int(last["maximum"]))

    def sample(self, size: int, number: int = 0) -> Text:
        """Whole sentences of about `size` tokens in all. Each `number` gives other ones."""
        chosen = relation(
            "models/evaluation/training_sample", held_out=self.rows, size=size, number=number
        )
        return self.text.restricted(chosen)

    def held_out(self) -> Text:
        return self.text.restricted(relation("models/evaluation/test_sample", held_out=self.rows))


def all_word_counts(texts: Iterable[Text], selection: TokenSelection) -> Relation:
    """One row per word of each text."""
    return stacked("all_words", [each.word_counts(selection) for each in texts])
