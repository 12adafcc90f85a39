"""The sections on keywords and key phrases."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from lmsql.analysis.comparison.word_sections import WordSections
from lmsql.analysis.keyness import FEWEST_USES, Keyness, SampledWords
from lmsql.analysis.keywords import tally, why_none_is_significant
from lmsql.analysis.phrases import Phrases
from lmsql.analysis.search.concordance import contexts
from lmsql.core.choices import Unit
from lmsql.core.errors import option, require
from lmsql.corpus.ngrams import Counting
from lmsql.corpus.query_tokens import usual_stop_list
from lmsql.corpus.shift import Shift
from lmsql.engine.relations import Relation, Source, relation, stacked

PHRASE_LENGTHS = (2, 3)
BLOCKS = 50
CONTEXTS = 5
# A list of all that are significant is made up to this length with the strongest others.
_FEWEST_LISTED = 10


@dataclass(frozen=True)
class KeywordSections:
    """A method named for each section gives its query."""

    words: WordSections
    phrase_lengths: Sequence[int] = PHRASE_LENGTHS
    _chosen: dict[int, list[tuple[Keyness, Relation]]] = field(default_factory=dict)

    @cached_property
    def sampled(self) -> list[SampledWords]:
        selection = self.words.selection
        return [SampledWords(each, selection) for each in self.words.samples.for_each_side]

    def keywords(self) -> Relation:
        return self._keywords

    def key_phrases(self) -> Relation:
        return self._listed(self.phrase_lengths)

    @property
    def counts_words(self) -> bool:
        kinds = {text.tokenizer.token_kind for text in self.words.texts.values()}
        return kinds == {"word"} and self.words.selection.unit is Unit.WORD

    def phrases(self) -> Relation:
        require(
            self.counts_words,
            f"Phrases are made of words. Use {option('unit', 'word')} on texts that are tokenized "
            f"into words, or {option('section', 'key_phrases')}.",
        )
        own = []
        for text in self.words.texts.values():
            stopped = usual_stop_list(text.tokenizer, Unit.WORD)
            own.append(Phrases(text, FEWEST_USES, stopped).listed())
        return self._listed(self.phrase_lengths, own)

    def keyword_positions(self) -> Relation:
        words, lexicon = self.words, self.sampled[0].lexicon
        texts = [
            (
                text.tokens(words.selection.unit).rows,
                Shift.of(text, words.selection, lexicon, 1, False).token_ids,
                offsets,
            )
            for text, offsets in words.offsets
        ]
        return relation(
            "analysis/comparison/keyword_positions",
            texts=texts,
            lexicon=lexicon,
            keywords=self._keywords,
            sides=words.sides,
            blocks=BLOCKS,
        )

    def contexts_of(self, phrases: Sequence[str], realigns: bool = True) -> dict[str, Relation]:
        """A query for each text."""
        split, selection = [each.split(" ") for each in phrases], self.words.selection
        texts = self.words.texts.items()
        return {name: contexts(text, split, selection, CONTEXTS, realigns) for name, text in texts}

    def is_typical(self, phrase: Sequence[str], name: str) -> bool:
        """Whether the text uses those words in a row significantly more than the others do."""
        side, engine = list(self.words.texts).index(name), self.words.session.engine
        return any(
            engine.rows(
                relation(
                    "analysis/comparison/key_phrase",
                    chosen=keyness.chosen("typical", is_filtered=False),
                    lexicon=keyness.words.lexicon,
                    phrase=phrase,
                    side=side,
                )
            )
            for keyness, _ in self._typical(len(phrase))
        )

    def why_none_is_significant(self, lengths: Sequence[int]) -> str:
        session = self.words.session
        each = [tally(session, chosen) for n in lengths for _, chosen in self._typical(n)]
        found = {key: sum(row[key] for row in each) for key in each[0]}
        return why_none_is_significant(found, "phrase" if max(lengths) > 1 else "word")

    @cached_property
    def _keywords(self) -> Relation:
        return self._listed([1])

    def _listed(self, lengths: Sequence[int], phrases: Sequence[Source] = ()) -> Relation:
        """With each text's `phrases`, only the significant among those."""
        top, is_all = self.words.top or _FEWEST_LISTED, not self.words.top
        lists = []
        for keyness, chosen in (each for n in lengths for each in self._typical(n)):
            if phrases:
                chosen = relation(
                    "analysis/comparison/typical_phrases",
                    chosen=chosen,
                    phrases_by_side=phrases,
                    lexicon=keyness.words.lexicon,
                    n=keyness.counting.n,
                )
            kept = keyness.strongest(
                chosen, top, prefers_significant=True, keeps_significant=is_all
            )
            lists.append(keyness.in_words(kept))
        found: Source = self.words.session.reused(stacked("strongest", lists))
        return relation(
            "analysis/comparison/typical_keywords",
            keywords=found,
            names=list(self.words.texts),
            top=top,
            keeps_significant=is_all,
        )

    def _typical(self, n: int) -> list[tuple[Keyness, Relation]]:
        """A phrase that is too rare to test is not listed."""
        if n not in self._chosen:
            words, fewest = self.words, FEWEST_USES if n > 1 else 1
            counting = Counting(n, words.selection, stopwords=words.stopwords, min_count=fewest)
            tests = Keyness.of_each_side(self.sampled, counting)
            self._chosen[n] = [(each, each.chosen("typical")) for each in tests]
        return self._chosen[n]
