"""The sections that need only the texts' words, and no model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property

from lmsql.analysis.trends.rates import Rates
from lmsql.analysis.trends.timeline import Timeline
from lmsql.core.choices import Punctuation, TokenSelection, Unit
from lmsql.corpus.citations import sentence_citations
from lmsql.corpus.ngrams import Counting, ngram_counts, opening_words
from lmsql.corpus.samples import Samples, margins
from lmsql.corpus.texts import SIZE_COLUMNS, Text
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
    """A method named for each section gives its query. What several share is computed once."""

    session: Session
    texts: Mapping[str, Text]
    samples: Samples
    selection: TokenSelection
    top: int
    stopwords: Source | None
    given_after: str | None
    terms: Sequence[str]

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
    def offsets(self) -> list[tuple[Text, Source]]:
        """Each text that is read, which for groups is one, and where its sentences lie."""
        samples = self.samples
        return [
            (
                text,
                self.session.reused(
                    relation(
                        "analysis/comparison/offsets",
                        sentences=text.sentences,
                        documents=samples.documents(number),
                    )
                ),
            )
            for number, text in enumerate(samples.texts)
        ]

    @cached_property
    def words(self) -> Source:
        each = [
            relation(
                "analysis/comparison/running_words",
                tokens=text.tokens(self.selection.unit).rows,
                spellings=text.spellings(self.selection.unit),
                ranks=self.word_ranks,
                offsets=offsets,
            )
            for text, offsets in self.offsets
        ]
        return self.session.kept("running words", lambda: stacked("all_words", each))

    @cached_property
    def word_ranks(self) -> Source:
        ranks = relation("analysis/comparison/word_ranks", rates=self.rates, stopwords=None)
        return self.session.reused(ranks)

    @cached_property
    def rates(self) -> Source:
        """Each word's rate in each text, without punctuation."""
        return self._rates(replace(self.selection, punctuation=Punctuation.DROP))

    @cached_property
    def listed_rates(self) -> Source:
        """The rates that lists show, which include punctuation if the user keeps it."""
        keeps = self.selection.punctuation is Punctuation.KEEP
        return self._rates(self.selection) if keeps else self.rates

    @cached_property
    def lengths(self) -> Source:
        each = [
            relation("analysis/comparison/own_samples", placed=own.of_sentences(k), sides=own.sides)
            for own in self.samples.for_each_side
            for k in range(len(own.texts))
        ]
        samples = stacked("all_sentence_samples", each)
        lengths = relation("analysis/comparison/sentence_words", words=self.words, samples=samples)
        return self.session.reused(lengths)

    def _rates(self, selection: TokenSelection) -> Source:
        counts = [text.word_counts(selection) for text in self.texts.values()]
        return self.session.reused(relation("analysis/comparison/word_rates", word_counts=counts))

    def _by_side(self, template: str, **arguments: object) -> Relation:
        return relation(template, None, sides=self.sides, **arguments)

    def _each_text(
        self, rows_of: Callable[[Text], Relation], then_by: str, terms: Sequence[str] = ()
    ) -> Relation:
        texts = {name: rows_of(text) for name, text in self.texts.items()}
        return relation("analysis/comparison/each_text", texts=texts, then_by=then_by, terms=terms)

    def ranks(self, stopwords: Source | None) -> Relation:
        rates = self.listed_rates
        return relation("analysis/comparison/word_ranks", rates=rates, stopwords=stopwords)

    @cached_property
    def after(self) -> str:
        """The history of `next_words`: by default "the", or another language's commonest word."""
        if self.given_after is not None:
            return self.given_after
        usual = relation("analysis/comparison/usual_history", rates=self.rates)
        return next((str(row["word"]) for row in self.session.engine.rows(usual)), "the")

    def history(self, text: Text, selection: TokenSelection) -> Sequence[str]:
        is_usual = self.given_after is None
        return [self.after] if is_usual else opening_words(self.after, text, selection)

    def summary(self) -> Relation:
        given = {"lengths": self.lengths, "window": self.window}
        samples = self._by_side("analysis/comparison/summary_samples", words=self.words, **given)
        return self._by_side(
            "analysis/comparison/summary",
            margins=margins(samples, "side, measure"),
            sampled=stacked("all_sampled", [each.sides for each in self.samples.for_each_side]),
            **given,
        )

    def sentence_lengths(self) -> Relation:
        return self._by_side("analysis/comparison/sentence_lengths", lengths=self.lengths)

    def rank_frequency(self) -> Relation:
        return self._by_side("analysis/comparison/rank_frequency", rates=self.listed_rates)

    def vocabulary_growth(self) -> Relation:
        return self._by_side("analysis/comparison/vocabulary_growth", words=self.words, steps=60)

    def frequencies(self, keywords: Sequence[str]) -> Relation:
        return self._by_side(
            "analysis/comparison/frequencies",
            rates=self.listed_rates,
            keywords=values("key_words", {"word": "varchar"}, [[word] for word in keywords]),
            ranks=self.ranks(self.stopwords),
            most=COMMON_WORDS,
        )

    def next_words(self) -> Relation:
        def followers(text: Text) -> Relation:
            after = self.history(text, self.selection)
            n = len(after) + 1
            counting = Counting(n, self.selection, after=after, stopwords=self.stopwords)
            counts = ngram_counts(text, counting)
            return relation("analysis/comparison/next_words", counts=counts, n=n, top=self.top)

        return self._each_text(followers, "rank")

    def distances(self) -> Relation:
        delta = self.chunk and self._by_side(
            "analysis/comparison/burrows_delta",
            words=self.words,
            ranks=self.word_ranks,
            chunk=self.chunk,
            most=DELTA_WORDS,
        )
        divergence = relation("analysis/comparison/jensen_shannon", rates=self.listed_rates)
        return self._by_side("analysis/comparison/distances", divergence=divergence, delta=delta)

    def typical_sentences(self) -> Relation:
        scores = self._by_side(
            "analysis/comparison/typicality",
            words=self.words,
            rates=self.rates,
            ranks=self.word_ranks,
            others=len(self.texts) - 1,
            floor=1 / max(self.fewest_words, 1),
            shortest=SHORTEST_QUOTE,
            longest=LONGEST_QUOTE,
        )
        top, keep = min(self.top or QUOTES, QUOTES), self.session.reused
        ends = keep(relation("analysis/comparison/extreme_scores", scores=scores, top=top))
        texts = []
        for side, text in enumerate(self.texts.values()):
            own = {"sentences": text.table("sentences"), "subset": of_side(ends, side)}
            quoted = keep(relation("corpus/text_sentences", **own))
            texts.append([quoted, text.table("documents"), sentence_citations(text, quoted)])
        return self._by_side(
            "analysis/comparison/typical_sentences", scores=ends, texts=texts, top=top
        )

    def speech(self) -> Relation:
        each = [
            relation(
                "analysis/comparison/spoken_words",
                tokens=text.tokens().rows,
                spellings=text.tokens().spellings,
                speech=text.tokens().speech,
                offsets=offsets,
            )
            for text, offsets in self.offsets
        ]
        spoken = stacked("all_spoken_words", each)
        samples = relation(
            "analysis/comparison/speech_samples", lengths=self.lengths, spoken=spoken
        )
        shares = margins(samples, "side")
        return self._by_side("analysis/comparison/speech", samples=samples, margins=shares)

    def parts_of_speech(self) -> Relation:
        def shares(text: Text) -> Relation:
            counts = text.word_counts(TokenSelection(Unit.POS, Punctuation.DROP))
            return relation("analysis/comparison/parts_of_speech", word_counts=counts)

        return self._each_text(shares, "count desc, pos")

    def trends(self) -> Relation:
        def rates(text: Text) -> Relation:
            return Rates.of(Timeline(text, self.selection), self.terms).table()

        return self._each_text(rates, "period", self.terms)


def of_side(rows: Source, side: int) -> Relation:
    return relation("analysis/comparison/of_side", rows=rows, side=side)
