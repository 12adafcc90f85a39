"""The sections that need only the texts' words, and no model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property

from lmsql.analysis.keywords import LEVEL, Keyness, offsets, why_none_is_significant
from lmsql.analysis.search.concordance import contexts, spread_lines
from lmsql.analysis.trends.periods import BINS
from lmsql.analysis.trends.rates import Rates
from lmsql.analysis.trends.timeline import Timeline
from lmsql.core.choices import Punctuation, TokenSelection, Unit
from lmsql.core.parameters import DataFrame
from lmsql.corpus.citations import sentence_citations
from lmsql.corpus.ngrams import Counting, ngram_counts, opening_words
from lmsql.corpus.texts import SIZE_COLUMNS, Text
from lmsql.engine.relations import Relation, Source, relation, stacked, values
from lmsql.engine.session import Session

# Each pair is the size that a measure prefers, and the least that it accepts, in words.
WINDOW, SMALLEST_WINDOW = 1000, 100
CHUNK, SMALLEST_CHUNK = 2000, 250
DELTA_WORDS = 150
COMMON_WORDS = 600
SHORTEST_QUOTE, LONGEST_QUOTE, QUOTES = 10, 50, 5

PHRASE_LENGTHS = (2, 3)
BLOCKS = 50
CONTEXTS = 5

# These bound the size of the page. The more texts share the quotations, the fewer each word has.
MOST_WORDS = 100_000
_QUOTATIONS, _MOST_OF_A_WORD = 9_000, 3


@dataclass(frozen=True)
class WordSections:
    """A method named for each section gives its query. What several share is computed once."""

    session: Session
    texts: Mapping[str, Text]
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
    def words(self) -> Source:
        each = [
            relation(
                "analysis/comparison/running_words",
                side=side,
                tokens=text.tokens(self.selection.unit).rows,
                spellings=text.spellings(self.selection.unit),
            )
            for side, text in enumerate(self.texts.values())
        ]
        return self.session.reused(stacked("all_words", each))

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
    def lengths(self) -> Relation:
        return relation("analysis/comparison/sentence_words", words=self.words)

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
        return self._by_side(
            "analysis/comparison/summary",
            words=self.words,
            lengths=self.lengths,
            window=self.window,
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
            rates=self.rates,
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
            others=len(self.texts) - 1,
            floor=1 / max(self.fewest_words, 1),
            shortest=SHORTEST_QUOTE,
            longest=LONGEST_QUOTE,
        )
        return self._by_side(
            "analysis/comparison/typical_sentences",
            scores=scores,
            texts=[
                [text.sentences, text.table("documents"), sentence_citations(text, text.sentences)]
                for text in self.texts.values()
            ],
            top=min(self.top or QUOTES, QUOTES),
        )

    def speech(self) -> Relation:
        def share(text: Text) -> Relation:
            tokens = text.tokens()
            sources = {
                "tokens": tokens.rows,
                "spellings": tokens.spellings,
                "speech": tokens.speech,
            }
            return relation("analysis/comparison/speech", "speech_share", **sources)

        return self._each_text(share, "words")

    def parts_of_speech(self) -> Relation:
        def shares(text: Text) -> Relation:
            counts = text.word_counts(TokenSelection(Unit.POS, Punctuation.DROP))
            return relation("analysis/comparison/parts_of_speech", word_counts=counts)

        return self._each_text(shares, "count desc, pos")

    def trends(self) -> Relation:
        def rates(text: Text) -> Relation:
            return Rates.of(Timeline(text, self.selection), self.terms).table()

        return self._each_text(rates, "period", self.terms)

    def keywords(self) -> Relation:
        return self._keywords

    def key_phrases(self) -> Relation:
        return self._typical(PHRASE_LENGTHS)

    def keyword_positions(self) -> Relation:
        def positions(text: Text) -> Relation:
            return relation(
                "analysis/comparison/keyword_positions",
                tokens=text.tokens(self.selection.unit).rows,
                spellings=text.spellings(self.selection.unit),
                offsets=offsets(text),
                size=text.sizes.tokens,
                keywords=self._keywords,
                blocks=BLOCKS,
            )

        return self._each_text(positions, "word, block")

    def contexts_of(self, phrases: Sequence[str]) -> dict[str, Relation]:
        """A query for each text."""
        words, texts = [each.split(" ") for each in phrases], self.texts.items()
        return {name: contexts(text, words, self.selection, CONTEXTS) for name, text in texts}

    def why_no_keywords(self, lengths: Sequence[int]) -> str:
        lists = [self._keyness[n] for n in lengths]
        return why_none_is_significant(lists, "word" if lengths == [1] else "phrase")

    @cached_property
    def _keywords(self) -> Relation:
        return self._typical([1])

    def _typical(self, lengths: Sequence[int]) -> Relation:
        lists = [self._keyness[n].listed(LEVEL, only="typical", top=self.top) for n in lengths]
        found = self.session.reused(stacked("significant", lists))
        return relation(
            "analysis/comparison/typical_keywords",
            keywords=found,
            names=list(self.texts),
            top=self.top,
        )

    @cached_property
    def _keyness(self) -> dict[int, Keyness]:
        texts, keep = list(self.texts.values()), self.session.reused
        counting = Counting(1, self.selection, stopwords=self.stopwords)
        return {
            n: Keyness(texts, replace(counting, n=n), by_side=True, keep=keep)
            for n in (1, *PHRASE_LENGTHS)
        }


@dataclass(frozen=True)
class WordLookup:
    """A `cell` is one of the `BINS` parts of one text, numbered from 0 through all the texts."""

    # One row per word, commonest first: word, and the lists `cells` and `counts`.
    counts: DataFrame
    # One row per cell that has words: cell and words.
    sizes: DataFrame
    # One row per spelling that is counted as some other word: form and word.
    forms: DataFrame
    # Uses of the commoner words, in the columns of `keyword_contexts`.
    contexts: DataFrame
    # How many words there are, of which `counts` holds up to `MOST_WORDS`.
    types: int


def by_text(session: Session, queries: Mapping[str, Relation]) -> DataFrame:
    """The rows of each text's query, after a column `text` with its name."""
    import polars as pl

    return pl.concat(
        session.engine.frame(query).select(pl.repeat(name, pl.len()).alias("text"), pl.all())
        for name, query in queries.items()
    )


def _in_bins(text: Text, selection: TokenSelection) -> Relation:
    tokens, bins = (
        text.tokens(selection.unit),
        Timeline(text, selection, for_intervals=False).blocks,
    )
    return relation(
        "analysis/comparison/lookup_words",
        placed=bins and bins.placed(tokens.rows),
        spellings=tokens.spellings,
        punctuation=selection.punctuation,
    )


def word_lookup(words: WordSections) -> WordLookup:
    session, unit, texts = words.session, words.selection.unit, words.texts
    running = [(_in_bins(text, words.selection), text.spellings(unit)) for text in texts.values()]
    cells = session.reused(relation("analysis/comparison/lookup_cells", texts=running, bins=BINS))
    ranks = session.reused(words.ranks(None))
    listed = relation(
        "engine/ranked", "listed", rows=ranks, order_by="rank", top=MOST_WORDS, by_label=False
    )
    uses = min(max(_QUOTATIONS // (len(texts) * COMMON_WORDS), 1), _MOST_OF_A_WORD)
    quoted = relation(
        "analysis/comparison/lookup_quoted",
        ranks=words.ranks(words.stopwords),
        most=_QUOTATIONS // (len(texts) * uses),
    )
    phrases = session.reused(quoted)
    contexts = {
        name: spread_lines(
            text,
            relation("analysis/comparison/lookup_uses", running=rows, spellings=spellings),
            phrases,
            uses,
        )
        for (name, text), (rows, spellings) in zip(texts.items(), running, strict=True)
    }
    spellings = stacked("all_spellings", [own for _, own in running])
    frame = session.engine.frame
    forms = frame(relation("analysis/comparison/lookup_forms", spellings=spellings, listed=listed))
    return WordLookup(
        counts=frame(relation("analysis/comparison/lookup_counts", cells=cells, listed=listed)),
        sizes=frame(relation("analysis/comparison/lookup_sizes", cells=cells)),
        # A form has no one tag.
        forms=forms.clear() if unit.is_tag else forms,
        contexts=by_text(session, contexts),
        types=session.engine.row(relation("engine/row_count", rows=ranks))["row_count"],
    )
