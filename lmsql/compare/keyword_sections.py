"""The sections of `compare` that are about keywords."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from lmsql.compare.keyness import LEVEL, Keyness, offsets, why_none_holds
from lmsql.core.parameters import DataFrame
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
    stopwords: Source | None = None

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

    def why_empty(self, lengths: Sequence[int]) -> str:
        rows = [self.session.engine.row(self._keyness[n].evidence()) for n in lengths]
        summed = {key: sum(row[key] for row in rows) for key in rows[0]}
        return why_none_holds(summed, "word" if lengths == [1] else "phrase")

    def _typical(self, lengths: Sequence[int]) -> Relation:
        lists = [self._keyness[n].listed(LEVEL, only="typical", top=self.top) for n in lengths]
        found = self.session.reused(stacked("holding_up", lists))
        return relation("keywords/typical", keywords=found, names=list(self.texts), top=self.top)

    @cached_property
    def _keyness(self) -> dict[int, Keyness]:
        texts, reused = list(self.texts.values()), self.session.reused
        return {
            n: Keyness(
                texts, Counting(n, self.reading, stopwords=self.stopwords), None, True, reused
            )
            for n in (1, *PHRASE_LENGTHS)
        }
