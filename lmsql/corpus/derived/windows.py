"""The words on each side of a word, and the margins of the table that collocates are tested in."""

from dataclasses import dataclass, replace
from itertools import pairwise

import xxhash

from lmsql.core.choices import Punctuation
from lmsql.corpus.derived.excerpts import Excerpt, marks_of
from lmsql.corpus.derived.segments import within
from lmsql.corpus.texts import Tokens
from lmsql.engine.relations import Relation, Source, relation
from lmsql.storage.entries import Span

USUAL_WINDOW = 5
# The reaches of one of these windows serve every narrower one too.
_STORED_WINDOWS = (USUAL_WINDOW, 10, 20, 50)


def neighbours(
    excerpt: Excerpt, punctuation: Punctuation, back: int, ahead: int, span: Span | None = None
) -> Relation:
    """A new relation for each use, so that it streams: a shared one is held in memory."""
    marks = [] if punctuation is Punctuation.KEEP else marks_of(excerpt.tokens).to_list()
    return relation(
        "corpus/windows/neighbours",
        tokens=within(excerpt.stream, span),
        gaps=[mark - earlier - 1 for earlier, mark in pairwise([-1, *marks])],
        subset=excerpt.tokens.text.subset,
        punctuation=punctuation,
        back=back,
        ahead=ahead,
    )


@dataclass(frozen=True)
class Windows:
    """Up to `size` words on each side of every word of a text."""

    tokens: Tokens
    punctuation: Punctuation = Punctuation.DROP
    size: int = USUAL_WINDOW
    # Whether a word's parts of speech are told apart.
    by_pos: bool = False

    def rows(self, excerpt: Excerpt, span: Span | None = None) -> Relation:
        beside = neighbours(excerpt, self.punctuation, self.size, self.size, span)
        return relation("corpus/windows/windows", neighbours=beside, window=self.size)

    def margins(self, labels: Source | None = None) -> Source:
        """One row per word, and `label` of a document: its frequency and its windows' places."""
        tokens, text = self.tokens, self.tokens.text

        def rows(_: Span | None = None) -> Relation:
            return relation(
                "corpus/windows/margins",
                reaches=self._stored_reaches() or self._reaches(None, by_document=bool(labels)),
                spellings=tokens.spellings,
                labels=labels,
                window=self.size,
                by_pos=self.by_pos,
            )

        # Only a text with a name is worth a table of its own.
        if labels or (text.subset and (text.voice or not text.part)):
            return rows()
        named = ["margins", tokens.unit, self.punctuation, str(self.size), *["pos"] * self.by_pos]
        basis = tokens.basis
        if text.part:
            basis += text.part.tables["sentences"][0].sha256[:16]
            named.append(xxhash.xxh3_64_hexdigest(text.part.name.encode()))
        derivation = text.derivation(
            tokens.name("-".join(named)), "Adding up the windows", rows, "corpus", basis
        )
        return text.derived(derivation) or rows()

    def _stored_reaches(self) -> Source | None:
        tokens, text = self.tokens, self.tokens.text
        if not text.is_whole_documents:
            return None
        size = next(each for each in _STORED_WINDOWS if each >= self.size)
        entire = replace(self, tokens=replace(tokens, text=text.entire), size=size)
        derivation = text.derivation(
            tokens.name(f"reaches-{self.punctuation}-{size}"),
            "Measuring the windows",
            lambda span: entire._reaches(span, by_document=True),
            "sentence",
            tokens.basis,
        )
        stored = text.derived(derivation)
        return stored and text.own(stored)

    def _reaches(self, span: Span | None, *, by_document: bool) -> Relation:
        sentences = within(self.tokens.text.table("sentences"), span) if by_document else None
        windows = self.rows(Excerpt(self.tokens), span)
        return relation("corpus/windows/reaches", windows=windows, sentences=sentences)
