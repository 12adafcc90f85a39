"""The sections that need only the texts' words, and no model."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property

from lmsql.core.settings import Punctuation, Reading
from lmsql.corpus.citations import sentence_citations
from lmsql.corpus.load.add import SIZE_COLUMNS
from lmsql.corpus.ngrams import Counting, opening_words, spelt_counts
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, stacked, values
from lmsql.engine.session import Session

# Each pair is the size that a measure prefers, and the least that it accepts, in words.
WINDOW, SMALLEST_WINDOW = 1000, 100
CHUNK, SMALLEST_CHUNK = 2000, 250
DELTA_WORDS = 150
COMMON_WORDS = 600
SHORTEST_QUOTE, LONGEST_QUOTE, QUOTES = 10, 50, 5


@dataclass(frozen=True)
class WordSections:
    """A query for each section. Tables that several of them share are computed once."""

    session: Session
    texts: Mapping[str, Text]
    reading: Reading
    top: int
    stopwords: Source | None = None

    @cached_property
    def fewest_words(self) -> int:
        return min(text.sizes.words for text in self.texts.values())

    @cached_property
    def window(self) -> int | None:
        return min(WINDOW, self.fewest_words) if self.fewest_words >= SMALLEST_WINDOW else None

    @cached_property
    def chunk(self) -> int | None:
        """Every text has two chunks or more, so that a word's rate can vary within it."""
        size = min(CHUNK, self.fewest_words // 2)
        return size if size >= SMALLEST_CHUNK else None

    @cached_property
    def sides(self) -> Relation:
        rows = [
            [side, name, *asdict(text.sizes).values()]
            for side, (name, text) in enumerate(self.texts.items())
        ]
        return values("sides", {"side": "integer", "text": "varchar", **SIZE_COLUMNS}, rows)

    @cached_property
    def words(self) -> Source:
        each = [
            relation(
                "compare/running_words",
                side=side,
                tokens=text.tokens(self.reading.unit).rows,
                spellings=text.spellings(self.reading.unit),
            )
            for side, text in enumerate(self.texts.values())
        ]
        return self.session.reused(stacked("all_words", each))

    @cached_property
    def rates(self) -> Source:
        """Each word's rate in each text, without punctuation."""
        return self._rates(replace(self.reading, punctuation=Punctuation.DROP))

    @cached_property
    def listed_rates(self) -> Source:
        """The rates that lists show, which include punctuation if the user keeps it."""
        keeps = self.reading.punctuation is Punctuation.KEEP
        return self._rates(self.reading) if keeps else self.rates

    @cached_property
    def lengths(self) -> Relation:
        return relation("compare/sentence_words", words=self.words)

    def _rates(self, reading: Reading) -> Source:
        counts = [text.word_counts(reading) for text in self.texts.values()]
        return self.session.reused(relation("compare/word_rates", word_counts=counts))

    def _by_side(self, template: str, **arguments: object) -> Relation:
        return relation(template, None, sides=self.sides, **arguments)

    def ranks(self, stopwords: Source | None) -> Relation:
        return relation("compare/word_ranks", rates=self.listed_rates, stopwords=stopwords)

    def usual_history(self) -> str:
        """The word "the" in English, and the commonest word in other languages."""
        found = self.session.engine.rows(relation("compare/usual_history", rates=self.rates))
        return str(found[0]["word"]) if found else "the"

    def summary(self) -> Relation:
        return self._by_side(
            "compare/summary", words=self.words, lengths=self.lengths, window=self.window
        )

    def sentence_lengths(self) -> Relation:
        return self._by_side("compare/sentence_lengths", lengths=self.lengths)

    def rank_frequency(self) -> Relation:
        return self._by_side("compare/rank_frequency", rates=self.listed_rates)

    def vocabulary_growth(self) -> Relation:
        return self._by_side("compare/vocabulary_growth", words=self.words, steps=60)

    def frequencies(self, keywords: Sequence[str]) -> Relation:
        return self._by_side(
            "compare/frequencies",
            rates=self.listed_rates,
            keywords=values("key_words", {"word": "varchar"}, [[word] for word in keywords]),
            ranks=self.ranks(self.stopwords),
            most=COMMON_WORDS,
        )

    def next_words(self, after: str | None, usual: str) -> Relation:
        lists = []
        for place, (name, text) in enumerate(self.texts.items()):
            prefix = [usual] if after is None else opening_words(after, text, self.reading)
            n = len(prefix) + 1
            counts = spelt_counts(
                text, Counting(n, self.reading, after=prefix, stopwords=self.stopwords)
            )
            lists.append(
                relation(
                    "compare/next_words", counts=counts, n=n, text=name, place=place, top=self.top
                )
            )
        return relation("common/in_place", rows=stacked("lists", lists))

    def distances(self) -> Relation:
        delta = self.chunk and self._by_side(
            "compare/burrows_delta",
            words=self.words,
            rates=self.rates,
            chunk=self.chunk,
            most=DELTA_WORDS,
        )
        divergence = relation("compare/jensen_shannon", rates=self.listed_rates)
        return self._by_side("compare/distances", divergence=divergence, delta=delta)

    def typical_sentences(self) -> Relation:
        scores = self._by_side(
            "compare/typicality",
            words=self.words,
            rates=self.rates,
            others=len(self.texts) - 1,
            floor=1 / max(self.fewest_words, 1),
            shortest=SHORTEST_QUOTE,
            longest=LONGEST_QUOTE,
        )
        return self._by_side(
            "compare/typical_sentences",
            scores=scores,
            texts=[
                [text.sentences, text.table("documents"), sentence_citations(text, text.sentences)]
                for text in self.texts.values()
            ],
            top=min(self.top or QUOTES, QUOTES),
        )
