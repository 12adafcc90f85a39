"""The sections of `compare` that are about keywords."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from lmsql.compare.keyness import LEVEL, Keyness, offsets
from lmsql.core.frames import DataFrame
from lmsql.core.settings import Reading
from lmsql.corpus.ngrams import Counting
from lmsql.corpus.search.concordance import contexts
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, stacked
from lmsql.engine.session import Session

PHRASE_LENGTHS = (2, 3)
BLOCKS = 50
CONTEXTS = 5


@dataclass(frozen=True)
class KeywordSections:
    """A query for each section. Tables that several of them share are computed once."""

    session: Session
    texts: Mapping[str, Text]
    reading: Reading
    top: int

    def keyword_contexts(self, phrases: Sequence[str]) -> DataFrame:
        import polars as pl

        words = [each.split(" ") for each in phrases]
        return pl.concat(
            contexts(text, words, self.reading, CONTEXTS).select(
                pl.repeat(name, pl.len()).alias("text"), pl.all()
            )
            for name, text in self.texts.items()
        )

    @cached_property
    def keywords_query(self) -> Relation:
        return self._typical([1])

    @cached_property
    def key_phrases_query(self) -> Relation:
        return self._typical(PHRASE_LENGTHS)

    @cached_property
    def keyword_positions_query(self) -> Relation:
        each = [
            relation(
                "keywords/positions",
                place=place,
                text=name,
                tokens=text.tokens(self.reading.unit).rows,
                spellings=text.spellings(self.reading.unit),
                offsets=offsets(text),
                size=text.sizes.tokens,
                keywords=self.keywords_query,
                blocks=BLOCKS,
            )
            for place, (name, text) in enumerate(self.texts.items())
        ]
        return relation("keywords/all_positions", positions=stacked("text_positions", each))

    def _typical(self, lengths: Sequence[int]) -> Relation:
        by_text = zip(self.texts, *map(self._significant, lengths), strict=True)
        lists = {name: stacked("holding_up", each) for name, *each in by_text}
        return relation("keywords/typical", lists=lists, top=self.top)

    def _significant(self, n: int) -> list[Source]:
        """For each text, the n-grams whose rate differs significantly from the other texts'."""
        keyness = Keyness(list(self.texts.values()), Counting(n, self.reading))
        reused = self.session.reused
        if len(self.texts) == 2:
            first = reused(keyness.listed(keyness.measures(), LEVEL))
            return [first, relation("keywords/mirrored", keywords=first)]
        counts = reused(keyness.part_counts)
        return [
            reused(keyness.listed(keyness.measures(a, counts), LEVEL))
            for a in range(len(self.texts))
        ]
