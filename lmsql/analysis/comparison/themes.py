"""The themes that set texts apart: topics of a sample of each, tested over their samples."""

from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

from lmsql.analysis.comparison.word_sections import WordSections
from lmsql.analysis.keyness import LEVEL
from lmsql.corpus.query_tokens import usual_stop_list
from lmsql.corpus.samples import margins
from lmsql.engine.relations import Relation, relation, values

THEMES, THEME_WORDS, PASSAGE = 10, 8, 300
# The texts have equal parts of these.
MOST_WORDS, MOST_PASSAGES = 400_000, 5_000
# Two of the texts must have so many words.
FEWEST_WORDS = 7_500
SLIGHT, STABLE = 1.5, 0.5
_WEIGHTS = {"side": "integer", "sample": "integer", "words": "bigint", "weights": "integer[]"}
_TOPICS = {"topic": "bigint", "words": "varchar", "stability": "double"}

Rows = list[tuple[object, ...]]


@dataclass(frozen=True)
class Themes:
    words: WordSections
    seed: int

    @property
    def is_possible(self) -> bool:
        return sum(text.sizes.words >= FEWEST_WORDS for text in self.words.texts.values()) >= 2

    def why_empty(self) -> str:
        if self.is_possible:
            return "No stable theme is significantly typical of any text."
        return f"Themes need two texts of {FEWEST_WORDS:,} words or more."

    def themes(self) -> Relation:
        """What the factoring gave is written into the query, so that its SQL stands alone."""
        weights, topics = self._factored
        sides, quantile = self.words.sides, NormalDist().inv_cdf
        samples = relation(
            "analysis/comparison/theme_samples",
            weights=values("passage_weights", _WEIGHTS, weights),
            sides=sides,
        )
        return relation(
            "analysis/comparison/themes",
            margins=margins(samples, "side, topic, is_own"),
            topics=values("topics", _TOPICS, topics),
            sides=sides,
            stable=STABLE,
            slight=SLIGHT,
            # Each theme of each text gets a share of the risk.
            widening=quantile(LEVEL / 2 / THEMES / len(self.words.texts)) / quantile(LEVEL / 2),
        )

    @cached_property
    def _factored(self) -> tuple[Rows, Rows]:
        if not self.is_possible:
            return [], []
        from lmsql.analysis.topics import Factors

        words, session = self.words, self.words.session
        first, engine = next(iter(words.texts.values())), session.duckdb
        drawn = engine.stage(
            relation(
                "analysis/comparison/theme_passages",
                lengths=words.lengths,
                length=PASSAGE,
                seed=self.seed,
                most_passages=MOST_PASSAGES // len(words.texts),
                most_words=MOST_WORDS // len(words.texts),
            )
        )
        columns = "side, sample, words as tokens, passage, passage as draw"
        listed = engine.frame(relation("corpus/units", sentences=drawn, columns=columns))
        listed = listed.sort("passage")
        counts = relation(
            "analysis/comparison/theme_counts",
            words=words.words,
            passages=drawn,
            ranks=words.word_ranks,
            stopwords=words.stopwords or usual_stop_list(first.tokenizer, words.selection.unit),
        )
        spellings = relation(
            "corpus/units", sentences=words.word_ranks, columns="rank as token, word"
        )
        found = Factors.of(session, listed, counts, spellings, THEMES)
        if found is None:
            return [], []
        totals = found.weights.sum(axis=1, keepdims=True)
        parts = (1000 * found.weights / totals.clip(1e-12)).round().astype(int).tolist()
        weights: Rows = [
            (*row[:3], str(own)) for row, own in zip(listed.rows(), parts, strict=True) if any(own)
        ]
        return weights, found.rows(THEME_WORDS, first.tokenizer)
