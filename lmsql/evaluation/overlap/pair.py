"""Two texts as n-grams of the same word ids, ready to be matched."""

from dataclasses import dataclass
from functools import cached_property

from lmsql.core.settings import Reading
from lmsql.corpus.shift import Shift, shards_for
from lmsql.corpus.texts import Text
from lmsql.corpus.tokens import Tokens
from lmsql.engine.relations import Relation, Source, relation


@dataclass(frozen=True)
class Side:
    """One of the two texts, encoded with the first text's word ids."""

    text: Text
    tokens: Tokens
    n: int
    token_ids: Source

    @classmethod
    def of(cls, text: Text, reading: Reading, lexicon: Source, n: int) -> "Side":
        ids = Shift.of(text, reading, lexicon, n, boundaries=False).token_ids
        assert isinstance(ids, Relation)
        return cls(text, text.tokens(reading.unit), n, text.session.reused(ids))

    def stream(self) -> Relation:
        """A new relation for each use: one that is read twice is materialized, and loses order."""
        return relation(
            "overlap/words", "stream", tokens=self.tokens.stream, token_ids=self.token_ids
        )

    def lagged(self) -> Relation:
        return relation("overlap/lagged", stream=self.stream(), n=self.n)

    @cached_property
    def lengths(self) -> Source:
        return self.text.session.reused(relation("overlap/lengths", stream=self.stream()))

    @cached_property
    def passages(self) -> Relation:
        return relation("overlap/passages", sentences=self.text.sentences)

    @cached_property
    def short_sentences(self) -> Relation:
        return relation(
            "overlap/short_sentences",
            stream=self.stream(),
            lengths=self.lengths,
            sentences=self.text.sentences,
            n=self.n,
        )

    def fingerprints(self, shards: int, first_shard: int) -> Relation:
        return relation(
            "overlap/fingerprints",
            lagged=self.lagged(),
            passages=self.passages,
            n=self.n,
            shards=shards,
            first_shard=first_shard,
        )


@dataclass(frozen=True)
class Pair:
    ours: Side
    theirs: Side

    @classmethod
    def of(cls, text: Text, against: Text | None, reading: Reading, n: int) -> "Pair":
        """With no text to set it against, each document is matched with the text's others."""
        lexicon = relation("counts/types", spellings=text.spellings(reading.unit))
        ours = Side.of(text, reading, lexicon, n)
        return cls(ours, Side.of(against, reading, lexicon, n) if against else ours)

    @property
    def is_self(self) -> bool:
        return self.ours is self.theirs

    def matched(self, template: str, name: str | None = None, **arguments: object) -> Source:
        """A query on the n-grams of both texts, which runs on one shard of them at a time."""
        pieces = [
            relation(template, name, ours=ours, theirs=theirs, is_self=self.is_self, **arguments)
            for ours, theirs in self._shards
        ]
        return self.ours.text.session.engine.combined(pieces, "Matching")

    @cached_property
    def whole_documents(self) -> Source:
        """One row per document of ours that is shorter than an n-gram, and is in their text."""
        ours, theirs, session = self.ours, self.theirs, self.ours.text.session
        short = session.reused(
            relation(
                "overlap/short_documents",
                stream=ours.stream(),
                lengths=ours.lengths,
                sentences=ours.text.sentences,
                stored_sentences=ours.text.table("sentences"),
                n=ours.n,
            )
        )
        places = relation(
            "overlap/short_places",
            short_documents=short,
            lagged=theirs.lagged(),
            passages=theirs.passages,
            lengths=theirs.lengths,
            n=ours.n,
        )
        return self.same_wording("whole_documents", short, places)

    def same_wording(self, name: str, ours: Source, theirs: Source) -> Source:
        rows = relation(
            "overlap/sources", name, ours=ours, theirs=theirs, key="wording", is_self=self.is_self
        )
        return self.ours.text.session.reused(rows)

    @cached_property
    def _shards(self) -> list[tuple[Source, Source]]:
        """Our n-grams and theirs, for each shard in which both have some."""
        session = self.ours.text.session
        sides = [self.ours] if self.is_self else [self.ours, self.theirs]
        count = session.engine.pieces(shards_for(max(side.text.sizes.tokens for side in sides)))
        # The second text's shards are numbered after the first's.
        ngrams = [side.fingerprints(count, count * number) for number, side in enumerate(sides)]
        if count == 1:
            return [(ngrams[0], ngrams[-1])]
        shards = session.duckdb.scatter(ngrams, "Reading n-grams")
        later = 0 if self.is_self else count
        filled = [each for each in range(count) if each in shards and each + later in shards]
        nothing = relation("common/no_rows", rows=ngrams[0])
        return [(shards[each], shards[each + later]) for each in filled] or [(nothing, nothing)]
