"""The sentences and n-grams that one text shares with another, or its documents with each other."""

from dataclasses import dataclass, replace
from functools import cached_property

from lmsql.analysis.search.concordance import written_spans
from lmsql.core.choices import OverlapUnit, Punctuation, TokenSelection
from lmsql.core.errors import option, require
from lmsql.core.notices import notice, warn
from lmsql.corpus.document_columns import has_url
from lmsql.corpus.shift import Shift, shards_for
from lmsql.corpus.texts import Text, Tokens
from lmsql.engine.relations import Relation, Source, relation

N, LONGEST_NGRAM = 8, 50
# Sets of up to this many documents are joined for each document, and larger ones once for all.
FEW_SOURCES = 64
# Sentences of fewer words, such as "Yes, sir.", recur without being copied.
FEWEST_COPIED_WORDS = 5
# An n-gram is tried at this many of its places, or boilerplate would cost the square of its uses.
FEW_PLACES = 8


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
            "analysis/copies/words", "stream", tokens=self.tokens.stream, token_ids=self.token_ids
        )

    def lagged(self) -> Relation:
        return relation("analysis/copies/lagged", stream=self.stream(), n=self.n)

    @cached_property
    def lengths(self) -> Source:
        return self.text.session.reused(relation("analysis/copies/lengths", stream=self.stream()))

    @cached_property
    def passages(self) -> Relation:
        return relation("analysis/copies/passages", sentences=self.text.sentences)

    @cached_property
    def short_sentences(self) -> Relation:
        return relation(
            "analysis/copies/short_sentences",
            stream=self.stream(),
            lengths=self.lengths,
            sentences=self.text.sentences,
            n=self.n,
        )

    @cached_property
    def short_documents(self) -> Source:
        short = relation(
            "analysis/copies/short_documents",
            stream=self.stream(),
            lengths=self.lengths,
            sentences=self.text.sentences,
            stored_sentences=self.text.table("sentences"),
            n=self.n,
        )
        return self.text.session.reused(short)

    def places_of(self, short_documents: Source) -> Source:
        places = relation(
            "analysis/copies/short_places",
            short_documents=short_documents,
            lagged=self.lagged(),
            passages=self.passages,
            lengths=self.lengths,
            n=self.n,
        )
        return self.text.session.reused(places)

    def fingerprints(self, shards: int, first_shard: int) -> Relation:
        return relation(
            "analysis/copies/fingerprints",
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

    @property
    def sides(self) -> list[Side]:
        return [self.ours] if self.is_self else [self.ours, self.theirs]

    def with_n(self, n: int) -> "Pair":
        sides = [replace(side, n=n) for side in self.sides]
        return Pair(sides[0], sides[-1])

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
            "analysis/copies/contained",
            short_documents=self.theirs.short_documents,
            places=self._in_ours,
            lengths=self.ours.lengths,
            is_self=self.is_self,
        )
        return self.ours.text.session.reused(rows)

    @cached_property
    def shared_places(self) -> Source:
        return self.matched("analysis/copies/shared_places")

    def source_counts(self, echoes: Source | None) -> Relation:
        """How many of their documents each of ours shares words with, in `echoes` or exactly."""
        ours, theirs = self.ours, self.theirs
        return relation(
            "analysis/copies/source_counts",
            shared_places=self.shared_places,
            echoes=echoes,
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
        sides = {"ours": ours, "theirs": theirs, "is_self": self.is_self}
        rows = relation("analysis/copies/sources", name, key="wording", **sides)
        return self.ours.text.session.reused(rows)

    @cached_property
    def _shards(self) -> list[tuple[Source, Source]]:
        """Our n-grams and theirs, for each shard in which both have some."""
        session, sides = self.ours.text.session, self.sides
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


def check_settings(selection: TokenSelection, n: int) -> None:
    require(2 <= n <= LONGEST_NGRAM, f"{option('n')} must be from 2 to {LONGEST_NGRAM}, not {n}.")
    require(
        selection.punctuation is not Punctuation.BREAK,
        f"A copied passage runs on over its marks. Use {option('punctuation', 'drop')} or "
        f"{option('punctuation', 'keep')}.",
    )


def paired(text: Text, against: Text | None, selection: TokenSelection, n: int) -> Pair:
    """As `Pair.of`, with a notice if a text is set against itself."""
    if against is None and text.sizes.documents == 1:
        warn(
            f"'{text.label}' is one document, which is not matched with itself, so nothing can "
            f"be found. Add it with {option('chapters', True)}, or compare two parts of it."
        )
    elif against is None:
        notice(f"'{text.label}' is set against itself, so each document is sought in the others.")
    return Pair.of(text, against, selection, n)


def findings(pair: Pair, *, seeks_short_documents: bool = True) -> Relation:
    """One row per sentence of the first text, with how much of it the other has, and where."""
    ours, theirs = pair.ours, pair.theirs
    shared = pair.matched("analysis/copies/sources", "shared_ngrams", key="fingerprint")
    coverage = relation(
        "analysis/copies/coverage",
        shared_ngrams=shared,
        contained=pair.contained if seeks_short_documents else None,
        lengths=ours.lengths,
        n=ours.n,
    )
    return relation(
        "analysis/copies/findings",
        sentences=ours.text.sentences,
        lengths=ours.lengths,
        coverage=ours.text.session.reused(coverage),
        same_sentences=pair.same_wording(
            "same_sentences", ours.short_sentences, theirs.short_sentences
        ),
        whole_documents=pair.whole_documents if seeks_short_documents else None,
        n=ours.n,
    )


def totals(found: Source, *, by_document: bool) -> Relation:
    return relation(
        "analysis/copies/totals",
        findings=found,
        by_document=by_document,
        fewest=FEWEST_COPIED_WORDS,
    )


def runs(pair: Pair) -> Source:
    """One row per longest shared run, by its places among the first text's words."""
    session = pair.ours.text.session
    ours, theirs = (
        session.reused(relation("analysis/copies/stretches", places=pair.shared_places, is_ours=x))
        for x in (True, False)
    )
    counterparts = relation("analysis/copies/counterparts", theirs=theirs, few=FEW_PLACES)
    sides = {"ours": ours, "theirs": theirs, "counterparts": counterparts}
    alignments = relation("analysis/copies/alignments", few=FEW_PLACES, **sides)
    longest = relation(
        "analysis/copies/runs",
        alignments=alignments,
        whole_documents=pair.whole_documents,
        contained=pair.contained,
        against_sentences=pair.theirs.text.sentences,
        is_self=pair.is_self,
        n=pair.ours.n,
    )
    return session.reused(longest)


def quoted_runs(pair: Pair, found: Source) -> Relation:
    """The runs, quoted as they were written."""
    tokens = relation("analysis/copies/run_tokens", runs=found, lagged=pair.ours.lagged())
    return quoted(pair.ours.text, tokens)


def quoted(text: Text, tokens: Relation, *, with_line: bool = False) -> Relation:
    spans, _ = written_spans(text, tokens)
    sources = {"spans": spans, "sentences": text.table("sentences")}
    return relation("analysis/copies/by_span", with_line=with_line, **sources)


def shared_counts(
    pair: Pair, breakdown: OverlapUnit, found: Source, echoes: Source | None = None
) -> Relation:
    """How much the texts share, by some `findings`: in all, by document or by sentence."""
    ours, theirs = pair.ours.text, pair.theirs.text
    if breakdown is OverlapUnit.TEXT:
        return totals(found, by_document=False)
    located = relation(
        "analysis/copies/located",
        findings=found,
        against_sentences=theirs.sentences,
        against_documents=theirs.table("documents"),
    )
    if breakdown is OverlapUnit.SENTENCE:
        return relation("analysis/copies/by_sentence", located=located, sentences=ours.sentences)
    return relation(
        "analysis/copies/by_document",
        located=located,
        totals=totals(found, by_document=True),
        source_counts=pair.source_counts(echoes),
        documents=ours.documents(with_text=False),
        has_url=has_url(ours),
    )
