"""The readers' stream, gathered into a frame of pieces and one of endings for each batch."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby

import polars as pl

from lmsql.text.documents.document_stream import (
    METADATA,
    Annotated,
    Ending,
    Item,
    Piece,
    Rows,
    Tokenized,
)
from lmsql.text.tables.names import column_name
from lmsql.text.tables.table import as_text

_PIECE = pl.Schema({"offset": pl.Int64, "gap": pl.String, "text": pl.String})
_ENDING = pl.Schema(
    {**dict.fromkeys(["id", "source", "title", "checksum", "tail"], pl.String), "chapter": pl.Int64}
)


def gather(
    stream: Iterable[Item], characters: int, documents: int
) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    types: dict[str, pl.DataType] = {}
    for items in _groups(stream, characters, documents):
        pieces, endings = [], [pl.DataFrame(schema=_ENDING)]
        for are_rows, group in groupby(items, lambda item: isinstance(item, Rows)):
            run = list(group)
            if are_rows:
                pieces += [item.pieces for item in run if isinstance(item, Rows)]
                endings += [item.endings for item in run if isinstance(item, Rows)]
            else:
                pieces.append(_pieces([item for item in run if isinstance(item, Piece)]))
                endings.append(_endings([item for item in run if isinstance(item, Ending)]))
        yield (
            pl.concat([each for each in pieces if each.height], rechunk=True),
            _stacked(endings, types),
        )


def _groups(stream: Iterable[Item], characters: int, documents: int) -> Iterator[list[Item]]:
    """A batch closes only before a piece, so an ending stays with its last sentence."""
    items: list[Item] = []
    size = ended = 0
    kind = None
    for item in chain.from_iterable(_cut(item, characters, documents) for item in stream):
        length, endings = _measure(item)
        if length:
            is_full = size >= characters or ended + max(endings, 1) > documents
            own = type(item) if isinstance(item, Annotated | Tokenized) else None
            if size and (is_full or kind is not own):
                yield items
                items, size, ended = [], 0, 0
            kind = own
        items.append(item)
        size, ended = size + length, ended + endings
    yield items


def _measure(item: Item) -> tuple[int, int]:
    """Its size, and how many documents it ends. A batch holds the rows' metadata too."""
    if isinstance(item, Rows):
        text = int(item.pieces["text"].str.len_chars().sum())
        metadata = item.endings.select(pl.selectors.starts_with(METADATA)).estimated_size()
        return text and text + int(metadata) // 8, item.endings.height
    return (len(item.text) or 1, 0) if isinstance(item, Piece) else (0, 1)


def _cut(item: Item, characters: int, documents: int) -> Iterator[Item]:
    """Rows in runs that a batch can hold."""
    if not isinstance(item, Rows) or item.pieces.is_empty():
        yield item
        return
    lengths = item.pieces["text"].str.len_chars().cast(pl.Int64)
    start = 0
    for count in ((lengths.cum_sum() - lengths) // characters).unique_counts():
        for offset in range(0, count, documents):
            yield item.slice(start + offset, min(documents, count - offset))
        start += count


def _pieces(pieces: Sequence[Piece]) -> pl.DataFrame:
    frame = pl.DataFrame(
        {name: [getattr(each, name) for each in pieces] for name in _PIECE}, _PIECE
    )
    if tokens := [each.tokens for each in pieces if isinstance(each, Tokenized)]:
        return frame.with_columns(forms=pl.Series(tokens).str.extract_all("[^ ]+"))
    sentences = [each for each in pieces if isinstance(each, Annotated)]
    if not sentences:
        return frame
    # Polars splits text into lists far faster than it takes Python's lists.
    forms = pl.Series(["\t".join(each.forms) for each in sentences])
    lemmas = pl.Series(["\t".join(lemma or "" for lemma in each.lemmas) for each in sentences])
    return frame.with_columns(
        forms=forms.str.split("\t"),
        lemmas=lemmas.str.split("\t").list.eval(pl.element().replace("", None)),
        layers=pl.Series([each.layers for each in sentences]),
        conllu=pl.Series([each.conllu for each in sentences], dtype=pl.String),
    )


def _endings(endings: Sequence[Ending]) -> pl.DataFrame:
    columns = {name: [getattr(each, name) for each in endings] for name in _ENDING}
    metadata = [
        pl.Series(
            METADATA + column_name(key), [each.metadata.get(key) for each in endings], strict=False
        )
        for key in dict.fromkeys(key for each in endings for key in each.metadata)
    ]
    return pl.DataFrame(columns, _ENDING).hstack(metadata)


def _stacked(frames: list[pl.DataFrame], types: dict[str, pl.DataType]) -> pl.DataFrame:
    """A column on whose type the sources disagree is text. `types` remembers earlier batches."""
    for frame in frames:
        for name, dtype in frame.schema.items():
            if dtype == pl.Null:
                continue
            known = types.setdefault(name, dtype)
            if known != dtype and not (known.is_numeric() and dtype.is_numeric()):
                types[name] = pl.String()
    alike = [
        frame.with_columns(as_text(each) for each in frame if types.get(each.name) == pl.String)
        for frame in frames
    ]
    return pl.concat(alike, how="diagonal_relaxed").drop(pl.selectors.by_dtype(pl.Null))
