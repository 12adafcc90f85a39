"""Keyness: how typical each n-gram is of one side against the others, tested over samples."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from lmsql.core.choices import TokenSelection
from lmsql.corpus.ngrams import Counting, pairs
from lmsql.corpus.samples import FEWEST_WORKS, Samples
from lmsql.corpus.shift import Shift
from lmsql.engine.relations import Relation, Source, relation, stacked

# A difference is significant if its q-value is under this.
LEVEL = 0.05
# Rarer n-grams cannot be significant, and would only add to the number of tests.
FEWEST_USES = 5
# Newton's method tilts the z-scores by no more than the first, and stops after so many steps or
# when the next would gain less than the last. Wherever it stops, the bound holds.
_NEWTON = {"steepest": 8.0, "most_steps": 24, "tolerance": 0.002}
# So many uses in a sample show whether it writes a word with a stop.
_USES_OF_A_HABIT = 10

Only = Literal["typical", "notable"]


@dataclass(frozen=True)
class SampledWords:
    """What n-grams of every length share: the samples' tokens and sizes, and the words' ids."""

    samples: Samples
    selection: TokenSelection

    def keep(self, rows: Relation) -> Source:
        return self.samples.texts[0].session.reused(rows)

    @cached_property
    def counts(self) -> list[Source]:
        numbers = range(len(self.samples.texts))
        return [self.keep(self.samples.counts(self.selection.unit, k)) for k in numbers]

    @cached_property
    def sizes(self) -> Source:
        return self.keep(self.samples.sizes(self.selection, self.counts))

    @cached_property
    def lexicon(self) -> Source:
        spellings = [text.spellings(self.selection.unit) for text in self.samples.texts]
        return self.keep(
            relation(
                "analysis/keywords/lexicon",
                spellings=stacked("all_spellings", spellings),
                texts=list(zip(self.counts, spellings, strict=True)),
                fewest_uses=_USES_OF_A_HABIT,
            )
        )

    def ngrams(self, number: int, n: int) -> tuple[Source, Source | None]:
        """A text's n-grams by sample: counts of tokens and those tokens' ids, or rows of ids."""
        samples, text = self.samples, self.samples.texts[number]
        shift = Shift.of(text, self.selection, self.lexicon, n, False)
        if n == 1:
            return self.counts[number], shift.token_ids
        if n == 2 and not samples.has_blocks(number) and (stored := pairs(text, self.selection)):
            return samples.of_documents(stored, number), shift.token_ids
        return samples.placed(shift.rows(), number), None


@dataclass(frozen=True)
class Keyness:
    """Each of `sides` against all the others, or else the first text against the second."""

    words: SampledWords
    counting: Counting
    sides: Sequence[int] = ()

    @classmethod
    def of_each_side(cls, words: Sequence[SampledWords], counting: Counting) -> list["Keyness"]:
        return [
            cls(each, counting, [side["side"] for side in each.samples.served]) for each in words
        ]

    def chosen(self, only: Only | None = None, *, is_filtered: bool = True) -> Relation:
        """The measures and q-values of the n-grams that pass the filters, as ids.

        A side's typical words are commoner there; its notable ones occur there or are significant.
        """
        return self._relation(
            "chosen",
            measures=self._measures,
            q_values=self._q_values,
            lexicon=self.words.lexicon,
            level=LEVEL,
            only=only,
            min_count=self.counting.min_count,
            stopwords=is_filtered and self.counting.stopwords,
        )

    def strongest(
        self,
        chosen: Source,
        top: int,
        *,
        prefers_significant: bool,
        keeps_significant: bool = False,
    ) -> Source:
        """The `top` of each side, and with `keeps_significant` every significant one besides."""
        if not top:
            return chosen
        wishes = {
            "prefers_significant": prefers_significant,
            "keeps_significant": keeps_significant,
        }
        return self.words.keep(self._relation("strongest", chosen=chosen, top=top, **wishes))

    def in_words(self, chosen: Source) -> Relation:
        spread = self._relation("dispersions", chosen=chosen, uses=self._uses)
        lexicon = self.words.lexicon
        return self._relation("keywords", ngrams=spread, lexicon=lexicon, by_side=bool(self.sides))

    def _relation(self, name: str, **arguments: object) -> Relation:
        shared = {"n": self.counting.n, "sizes": self.words.sizes, "fewest_uses": FEWEST_USES}
        # Users' SQL has macros and tables of its own, with such names as `keywords`.
        return relation(f"analysis/keywords/{name}", f"keyword_{name}", **shared | arguments)

    @cached_property
    def _uses(self) -> Source:
        n, numbers = self.counting.n, range(len(self.words.samples.texts))
        # Most longer n-grams are rare. If none of those is to be listed, they need not be kept.
        drops_rare = n > 1 and self.counting.min_count >= FEWEST_USES
        texts = [self.words.ngrams(number, n) for number in numbers]
        uses = self._relation("uses", texts=texts, fewest_uses=FEWEST_USES * drops_rare)
        return self.words.keep(uses)

    @cached_property
    def _measures(self) -> Source:
        sides = list(self.sides or [0])
        return self.words.keep(self._relation("measures", uses=self._uses, sides=sides))

    @cached_property
    def _q_values(self) -> Source:
        keep, measures = self.words.keep, self._measures
        candidates = keep(self._relation("candidates", measures=measures))
        sources = {"uses": self._uses, "bands": self._relation("bands")}
        residuals = keep(self._relation("residuals", candidates=candidates, **sources))
        bounds = self._relation("bounds", candidates=candidates, residuals=residuals, **_NEWTON)
        tests = self._relation(
            "tests",
            measures=measures,
            candidates=candidates,
            bounds=keep(bounds),
            few_samples=FEWEST_WORKS,
        )
        return keep(relation("engine/q_values", tests=tests, family="side"))
