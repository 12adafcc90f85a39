"""Phrases: runs of words that keep together, and open and close with a content word."""

import math
from dataclasses import dataclass
from functools import cached_property

from lmsql.core.choices import Punctuation, TokenSelection, Unit
from lmsql.corpus.ngrams import Counting, ngram_counts
from lmsql.corpus.shift import Shift, shards_for
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation

WORDS = TokenSelection(Unit.WORD, Punctuation.BREAK)
LONGEST = 5
# Longer n-grams are counted too, to know the fragments of a long formula.
_LONGEST_COUNTED = 8
# A phrase is a fragment if a longer one has most of its uses, or those of one more word nearly all.
MOST, NEARLY_ALL = 0.75, 0.9
# The G² that chance passes once in a thousand.
LEAST_G2 = 10.83
# Where a language has no list, a stop word is more than one word in so many, and has more uses.
RAREST_STOP, _FEWEST_STOP = 300, 20


@dataclass(frozen=True)
class Phrases:
    """Those of a text, or with `labels` by document and `label_number`, of each of its groups."""

    text: Text
    min_count: int
    stopwords: Source | None
    labels: Source | None = None

    def listed(self, against: Text | None = None) -> Relation:
        """One row per phrase, or per phrase that is commoner than in another text."""
        session, phrases = self.text.session, self._associations()
        if against:
            phrases = relation(
                "analysis/phrases/typical",
                phrases=phrases,
                against_counts=self._counts(against, None, LONGEST, 1),
                size_against=against.sizes.words,
            )
        return relation(
            "analysis/phrases/phrases",
            "listed_phrases",
            phrases=session.reused(phrases),
            lexicon=self._lexicon,
            labels=self.labels,
            is_against=against is not None,
        )

    def _associations(self) -> Relation:
        tokens = self.text.tokens()
        counts = self._counts(self.text, self.labels, _LONGEST_COUNTED, self._fewest)
        limits = {"most": MOST, "nearly_all": NEARLY_ALL, "longest": LONGEST}
        whole = relation(
            "analysis/phrases/whole", counts=counts, min_count=self.min_count, **limits
        )
        return relation(
            "analysis/phrases/associations",
            phrases=self.text.session.reused(whole),
            counts=counts,
            token_counts=tokens.by_document if self.labels else tokens.counts,
            spellings=tokens.spellings,
            lexicon=self._lexicon,
            labels=self.labels,
            least_g2=LEAST_G2,
        )

    @property
    def _fewest(self) -> int:
        """The uses of the rarest n-gram that could make a fragment of a phrase."""
        return math.ceil(MOST * self.min_count)

    @cached_property
    def _lexicon(self) -> Source:
        rows = relation(
            "analysis/phrases/lexicon",
            types=relation("corpus/counts/types", spellings=self.text.spellings(Unit.WORD)),
            stopwords=self.stopwords,
            word_counts=None if self.stopwords else self.text.word_counts(WORDS),
            rarest_stop=RAREST_STOP,
            fewest_stop=_FEWEST_STOP,
        )
        return self.text.session.reused(rows)

    @cached_property
    def _pairs(self) -> Source:
        counting, is_large = Counting(2, WORDS, min_count=self._fewest), _shards(self.text) > 1
        return self.text.session.reused(ngram_counts(self.text, counting, sharded=is_large))

    def _counts(self, text: Text, labels: Source | None, longest: int, fewest: int) -> Source:
        """Any text's n-grams, in this one's ids. A shard at a time bounds the memory."""
        session, count = text.session, _shards(text)
        endings = relation(
            "analysis/phrases/endings",
            shifted=Shift.of(text, WORDS, self._lexicon, longest, False).rows(),
            pairs=self._pairs,
            lexicon=self._lexicon,
            sentences=text.sentences,
            labels=labels,
            longest=longest,
            shards=count,
        )
        shards: list[Source] = []
        if count > 1:
            shards += session.duckdb.scatter([endings], f"Reading {text.label}").values()
        arguments = {"lexicon": self._lexicon, "longest": longest, "fewest": fewest}
        pieces = [
            relation("analysis/phrases/counts", "phrase_counts", endings=shard, **arguments)
            for shard in shards or [session.reused(endings)]
        ]
        return session.engine.combined(pieces, "Counting")


def _shards(text: Text) -> int:
    """A phrase may end at about one token in four."""
    return text.session.engine.pieces(shards_for(text.sizes.tokens // 4))
