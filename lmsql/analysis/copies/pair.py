"""Two texts as n-grams of the same word ids, ready to be matched."""

from dataclasses import dataclass
from functools import cached_property

from lmsql.core.choices import TokenSelection
from lmsql.corpus.shift import Shift, shards_for
from lmsql.corpus.texts import Text, Tokens
from lmsql.engine.relations import Relation, Source, relation

# Sets of up to this many documents are joined for each document, and larger ones once for all.
FEW_SOURCES = 64


@dataclass(frozen=True)
class Side:
    """One of the two texts, encoded with the first text's word ids."""

    text: Text
    tokens: Tokens
    n: int
    token_ids: Source

    @classmethod
    def of(cls, text: Text, selection: TokenSelection, lexicon: Source, n: int) -> "Side":
        ids = Shift.of(text, selection, lexicon, n, boundaries=False).token_ids
        assert isinstance(ids, Relation)
        return cls(text, text.tokens(selection.unit), n, text.session.reused(ids))

    def stream(self) -> Relation:
        """A new relation for each use: one that is read twice is materialized, and loses order."""
        return relation(
            "analysis/overlap/words", "stream", tokens=self.tokens.stream, token_ids=self.token_ids
        )

    def lagged(self) -> Relation:
        return relation("analysis/overlap/lagged", stream=self.stream(), n=self.n)

    @cached_property
    def lengths(self) -> Source:
        return self.text.session.reused(relation("analysis/overlap/lengths", stream=self.stream()))

    @cached_property
    def passages(self) -> Relation:
        return relation("analysis/overlap/passages", sentences=self.text.sentences)

    @cached_property
    def short_sentences(self) -> Relation:
        return relation(
            "analysis/overlap/short_sentences",
            stream=self.stream(),
            lengths=self.lengths,
            sentences=self.text.sentences,
            n=self.n,
        )

    @cached_property
    def short_documents(self) -> Source:
        short = relation(
            "analysis/overlap/short_documents",
            stream=self.stream(),
            lengths=self.lengths,
            sentences=self.text.sentences,
            stored_sentences=self.text.table("sentences"),
            n=self.n,
        )
        return self.text.session.reused(short)

    def places_of(self, short_documents: Source) -> Source:
        places = relation(
            "analysis/overlap/short_places",
            short_documents=short_documents,
            lagged=self.lagged(),
            passages=self.passages,
            lengths=self.lengths,
            n=self.n,
        )
        return self.text.session.reused(places)

    def fingerprints(self, shards: int, first_shard: int) -> Relation:
        return relation(
            "analysis/overlap/fingerprints",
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
    def of(cls, text: Text, against: Text | None, selection: TokenSelection, n: int) -> "Pair":
        """With no text to set it against, each document is matched with the text's others."""
        lexicon = relation("corpus/counts/types", spellings=text.spellings(selection.unit))
        ours = Side.of(text, selection, lexicon, n)
        return cls(ours, Side.of(against, selection, lexicon, n) if against else ours)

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
        return self.same_wording("whole_documents", self.ours.short_documents, self._in_theirs)

    @cached_property
    def contained(self) -> Source:
        """One row per place where our text has a document of theirs that is that short."""
        rows = relation(
            "analysis/overlap/contained",
            short_documents=self.theirs.short_documents,
            places=self._in_ours,
            lengths=self.ours.lengths,
            is_self=self.is_self,
        )
        return self.ours.text.session.reused(rows)

    @cached_property
    def shared_places(self) -> Source:
        return self.matched("analysis/overlap/shared_places")

    def source_counts(self) -> Relation:
        """How many of their documents each of ours shares words with."""
        ours, theirs = self.ours, self.theirs
        return relation(
            "analysis/overlap/source_counts",
            shared_places=self.shared_places,
            our_wordings=[ours.short_sentences, ours.short_documents, self._in_ours],
            their_wordings=[theirs.short_sentences, self._in_theirs, theirs.short_documents],
            is_self=self.is_self,
            few=FEW_SOURCES,
        )

    @cached_property
    def _in_theirs(self) -> Source:
        return self.theirs.places_of(self.ours.short_documents)

    @cached_property
    def _in_ours(self) -> Source:
        return self._in_theirs if self.is_self else self.ours.places_of(self.theirs.short_documents)

    def same_wording(self, name: str, ours: Source, theirs: Source) -> Source:
        rows = relation(
            "analysis/overlap/sources",
            name,
            ours=ours,
            theirs=theirs,
            key="wording",
            is_self=self.is_self,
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
        nothing = relation("engine/no_rows", rows=ngrams[0])
        return [(shards[each], shards[each + later]) for each in filled] or [(nothing, nothing)]
