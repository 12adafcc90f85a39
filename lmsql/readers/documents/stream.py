"""The stream that readers produce: a document's text in pieces, then what is known about it."""

from collections.abc import Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import polars as pl

from lmsql.readers.sources.decoding import NoTextError
from lmsql.tokenize.sentences import last_boundary
from lmsql.tokenize.tokenizer import Tokenizer

# In a frame of endings, this opens the name of each column of metadata.
METADATA = "metadata:"
# And this each column of the table `records`.
RECORDS = "records:"


@dataclass(frozen=True, slots=True)
class Piece:
    """Whole sentences of one document. `text` neither begins nor ends with a space."""

    offset: int  # The characters of the document before `gap`.
    gap: str
    text: str
    # Whether it lies in someone's turn, and so is speech whatever its marks.
    is_spoken: bool = field(default=False, kw_only=True)
    # What the file says of that turn, such as its `speaker`.
    turn: Mapping[str, object] | None = field(default=None, kw_only=True)


@dataclass(frozen=True, slots=True)
class Ending:
    """Closes the document whose pieces came before it."""

    id: str
    source: str
    checksum: str | None
    tail: str
    title: str | None = None
    chapter: int | None = None
    metadata: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Annotated(Piece):
    """One sentence that comes with its own tokens."""

    forms: list[str]
    lemmas: list[str | None]
    # A line for each token, with tabs between its pos, tag, morph, dep, head and entity.
    layers: str
    # If it came from CoNLL-U, the lines that an export needs again: comments and ranges.
    conllu: str | None = None


@dataclass(frozen=True, slots=True)
class Tokenized(Piece):
    """One sentence of exported tokens. Unlike a treebank's, they may be subwords, or none."""

    tokens: str  # With a space between each two.


@dataclass(frozen=True)
class Rows:
    """Many whole documents: a frame of the fields of `Piece`, and one of those of `Ending`.

    Both have a row a document, unless `pieces` is empty and the ending closes earlier ones.
    """

    pieces: pl.DataFrame
    endings: pl.DataFrame

    def slice(self, start: int, length: int) -> "Rows":
        return Rows(self.pieces.slice(start, length), self.endings.slice(start, length))


Item = Piece | Ending | Rows


def pieces(blocks: Iterable[str], name: str, tokenizer: Tokenizer) -> Generator[Piece, None, str]:
    """Yield the text as pieces, and return the spaces that follow the last."""
    spaces = tokenizer.spaces
    offset, left_over = 0, ""
    for stretch in _whole_sentences(blocks, tokenizer):
        stretch = left_over + stretch
        content = stretch.rstrip(spaces)
        left_over = stretch[len(content) :]
        if text := content.lstrip(spaces):
            yield Piece(offset, content[: len(content) - len(text)], text)
            offset += len(content)
    if not offset:
        raise NoTextError(f"Cannot read {name}: it is empty. Give one that holds some text.")
    return left_over


def _whole_sentences(blocks: Iterable[str], tokenizer: Tokenizer) -> Iterator[str]:
    """The same text, divided between sentences. A text of one block is not searched at all."""
    held: list[str] = []
    for block in filter(None, blocks):
        if held and (end := last_boundary(held[-1], tokenizer)):
            yield "".join([*held[:-1], held[-1][:end]])
            held = [held[-1][end:]]
        held.append(block)
    yield "".join(held)
