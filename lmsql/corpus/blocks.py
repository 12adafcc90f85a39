"""Blocks: the parts of a document, or of several in a row, that have equal numbers of tokens."""

from dataclasses import dataclass
from functools import cached_property

from lmsql.core.choices import Unit
from lmsql.corpus.derived.segments import within
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation
from lmsql.storage.entries import Span

# A derived table has so many blocks of each document, and serves any number that divides this.
STORED_BLOCKS = 200
# For documents that are shorter on average, the table would be about as long as the corpus.
_FEWEST_TOKENS = 10 * STORED_BLOCKS


@dataclass(frozen=True)
class Blocks:
    """Each document is divided into `count`, or else each `whole` that `wholes` gives documents."""

    text: Text
    count: int
    wholes: Source | None = None

    @cached_property
    def rows(self) -> Source:
        """One row per document and block that has tokens: tokens, words, opens and closes."""
        is_usual = self.wholes is None and STORED_BLOCKS % self.count == 0
        if is_usual and (stored := stored_blocks(self.text)):
            rows = relation("corpus/blocks/joined", blocks=stored, each=STORED_BLOCKS // self.count)
        else:
            rows = _blocks(self.text, self.placed(self.text.tokens().rows))
        return self.text.session.reused(rows)

    def placed(self, rows: Source) -> Relation:
        """Rows that have `sentence` and `position`, with `document`, `block` and `share`."""
        return _placed(rows, self._sentences, self.count)

    @cached_property
    def _sentences(self) -> Source:
        return self.text.session.reused(_sentences(self.text.sentences, self.wholes))


def whole_documents(text: Text) -> Source:
    """As `Blocks.rows`, with one block to a document."""

    def sizes(of: Text, outline: Source) -> Relation:
        tokens = of.tokens()
        sources = {"counts": tokens.by_document, "spellings": tokens.spellings}
        return relation("corpus/blocks/whole_documents", "sizes", outline=outline, **sources)

    def rows(span: Span) -> Relation:
        sentences = within(text.entire.sentences, span)
        return sizes(text.entire, relation("corpus/derived/outline", sentences=sentences))

    stored = text.tokens().by_whole_documents("sizes", "Sizing the documents", rows)
    return stored or sizes(text, text.outline)


def stored_blocks(text: Text) -> Source | None:
    def rows(span: Span) -> Relation:
        whole = text.entire
        sentences = _sentences(within(whole.sentences, span), None)
        return _blocks(whole, _placed(within(whole.tokens().rows, span), sentences, STORED_BLOCKS))

    sizes = text.corpus.sizes
    if text.voice or sizes.tokens < _FEWEST_TOKENS * sizes.documents:
        return None
    return text.tokens().by_whole_documents("blocks", "Dividing the documents", rows)


def _sentences(sentences: Source, wholes: Source | None) -> Relation:
    return relation("corpus/blocks/sentences", "offsets", sentences=sentences, wholes=wholes)


def _placed(rows: Source, sentences: Source, count: int) -> Relation:
    return relation("corpus/blocks/placed", rows=rows, sentences=sentences, blocks=count)


def _blocks(text: Text, placed: Relation) -> Relation:
    return relation("corpus/blocks/blocks", placed=placed, spellings=text.spellings(Unit.WORD))
