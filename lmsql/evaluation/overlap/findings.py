"""Which sentences and n-grams of one text another has."""

from dataclasses import dataclass

from lmsql.core.settings import Reading
from lmsql.corpus.shift import Shift, shards_for
from lmsql.corpus.texts import Text
from lmsql.corpus.tokens import Tokens
from lmsql.engine.relations import Relation, Source, relation

N = 8
# Sentences of fewer words, such as "Yes, sir.", recur without being copied.
FEWEST_COPIED_WORDS = 5


def findings(text: Text, against: Text, reading: Reading, n: int) -> Relation:
    """One row per sentence of the text, with how much of it the other has, and where."""
    session = text.session
    lexicon = relation("counts/types", spellings=text.spellings(reading.unit))
    ours, theirs = (_Side.of(each, reading, lexicon, n) for each in (text, against))
    twins = relation("overlap/twins", ours=ours.short_sentences(), theirs=theirs.short_sentences())
    coverage = relation(
        "overlap/coverage", shared_ngrams=_shared_ngrams(ours, theirs), lengths=ours.lengths, n=n
    )
    return relation(
        "overlap/findings",
        sentences=text.sentences,
        lengths=ours.lengths,
        coverage=session.reused(coverage),
        twins=session.reused(twins),
        n=n,
    )


@dataclass(frozen=True)
class _Side:
    """One of the two texts, encoded with the first text's word ids."""

    text: Text
    tokens: Tokens
    n: int
    token_ids: Source
    lengths: Source

    @classmethod
    def of(cls, text: Text, reading: Reading, lexicon: Source, n: int) -> "_Side":
        ids = Shift.of(text, reading, lexicon, n, boundaries=False).token_ids
        assert isinstance(ids, Relation)
        tokens, token_ids = text.tokens(reading.unit), text.session.reused(ids)
        lengths = relation("overlap/lengths", stream=_stream(tokens, token_ids))
        return cls(text, tokens, n, token_ids, text.session.reused(lengths))

    def short_sentences(self) -> Relation:
        return relation(
            "overlap/short_sentences",
            stream=_stream(self.tokens, self.token_ids),
            lengths=self.lengths,
            sentences=self.text.sentences,
            n=self.n,
        )

    def fingerprints(self, shards: int, is_first: bool) -> Relation:
        """The second text's shards are numbered after the first's."""
        passages = relation("overlap/passages", sentences=self.text.sentences)
        return relation(
            "overlap/fingerprints",
            stream=_stream(self.tokens, self.token_ids),
            passages=passages,
            n=self.n,
            placed=is_first,
            shards=shards,
            first_shard=0 if is_first else shards,
        )


def _stream(tokens: Tokens, token_ids: Source) -> Relation:
    """A new relation for each use: one that is read twice is materialized, and loses order."""
    return relation("overlap/words", "stream", tokens=tokens.stream, token_ids=token_ids)


def _shared_ngrams(ours: _Side, theirs: _Side) -> Source:
    session = ours.text.session
    count = session.engine.pieces(shards_for(max(ours.text.sizes.tokens, theirs.text.sizes.tokens)))
    sides = [ours.fingerprints(count, True), theirs.fingerprints(count, False)]
    whole = relation("overlap/shared_ngrams", ours=sides[0], theirs=sides[1])
    if count == 1:
        return whole
    shards = session.duckdb.scatter(sides, "Reading both texts")
    by_shard = [
        relation("overlap/shared_ngrams", ours=shards[shard], theirs=shards[count + shard])
        for shard in range(count)
        if shard in shards and count + shard in shards
    ]
    return session.engine.gather(by_shard or [relation("common/no_rows", rows=whole)], "Matching")


def totals(found: Source, *, by_document: bool) -> Relation:
    return relation(
        "overlap/totals", findings=found, by_document=by_document, telling=FEWEST_COPIED_WORDS
    )
