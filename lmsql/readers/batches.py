"""The stream of documents as frames of sentences and tokens, in batches small enough to hold."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby

import polars as pl

from lmsql.core.threads import pipelined
from lmsql.readers.documents.languages import checked_for_language, in_own_language
from lmsql.readers.documents.metadata_sheet import Sheet
from lmsql.readers.documents.reading import Load
from lmsql.readers.documents.stream import (
    METADATA,
    RECORDS,
    Annotated,
    Ending,
    Item,
    Piece,
    Rows,
    Tokenized,
    pieces,
)
from lmsql.readers.formats.annotated import layer_rows
from lmsql.readers.options import Loading
from lmsql.readers.sources.remarks import Remarks
from lmsql.readers.tables.names import column_name
from lmsql.readers.tables.table import as_text
from lmsql.tokenize.sentences import segment
from lmsql.tokenize.spaces import blank_line
from lmsql.tokenize.tokenizer import Tokenizer, check_typed

_PIECE = pl.Schema({"offset": pl.Int64, "gap": pl.String, "text": pl.String})
_ENDING = pl.Schema(
    {**dict.fromkeys(["id", "source", "title", "checksum", "tail"], pl.String), "chapter": pl.Int64}
)
_OF_A_TURN = pl.Schema(dict.fromkeys(["speaker", "act", "scene"], pl.String))

BATCH_TOKENS = 1_000_000
BATCH_DOCUMENTS = 50_000


@dataclass(frozen=True)
class Batch:
    """Whole sentences, of many documents or of part of one.

    A document's text is `gap + text` over its sentences in order, and then its `tail`.
    """

    # Those that end in this batch: document, id, source, title, chapter, checksum, tail.
    documents: pl.DataFrame
    # The same documents: document, and each column of metadata under its name in SQL.
    metadata: pl.DataFrame
    # document, paragraph, sentence, start_char, gap, text, forms; and lemmas, if given.
    sentences: pl.DataFrame
    # A row for each token, if the sentences came with any layer.
    layers: pl.DataFrame | None = None
    # The documents that are rows of a table, if those are kept: document, row, format, block.
    records: pl.DataFrame | None = None
    # The sentences that came from CoNLL-U: sentence, lines.
    conllu: pl.DataFrame | None = None
    # The sentences that lie in someone's turn: sentence, speaker, act, scene.
    spoken: pl.DataFrame | None = None


@dataclass(frozen=True)
class _Progress:
    """What earlier batches held."""

    documents: int = 0
    sentences: int = 0
    paragraphs: int = 0  # Of the document that the last batch left open.


def read_batches(sources: Sequence[object], loading: Loading) -> tuple[Iterator[Batch], Tokenizer]:
    """Read files, folders, standard input (`-`) and frames. Every batch has a sentence.

    The tokenizer is the loading's, in the language that was found if none was given.
    """
    metadata = loading.options.get("metadata")
    sheet = None if metadata is None else Sheet(metadata)
    stream, loading = in_own_language(Load(loading).documents(sources), loading, sources)

    def batches() -> Iterator[Batch]:
        remarks = Remarks()
        checked = checked_for_language(stream, loading, remarks)
        yield from batches_of(checked, loading.tokenizer, sheet)
        remarks.tell()
        if sheet:
            sheet.tell()

    return batches(), loading.tokenizer


def typed_batches(text: str, loading: Loading) -> Iterator[Batch]:
    """Read a string as one document, exactly as it was typed."""

    def document() -> Iterator[Item]:
        check_typed(text)
        tail = yield from pieces([text], "the typed text", loading.tokenizer)
        yield Ending("text", "--text", hashlib.sha256(text.encode()).hexdigest(), tail)

    return batches_of(document(), loading.tokenizer)


def batches_of(
    stream: Iterable[Item], tokenizer: Tokenizer, sheet: Sheet | None = None
) -> Iterator[Batch]:
    before, warned = _Progress(), False

    def finish(frames: tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]) -> Batch:
        nonlocal before, warned
        pieces, spans, endings = frames
        sentences = _sentences(pieces, spans, before, tokenizer)
        if "forms" not in pieces:
            warned = warned or tokenizer.warn_if_unsuited(sentences["text"])
        documents, metadata, records = _documents(
            sheet.joined(endings) if sheet else endings, before
        )
        has_layers = "layers" in pieces and tokenizer.has_lemmas
        layers = layer_rows(pieces["layers"], sentences) if has_layers else None
        conllu = sentences.select("sentence", lines=pieces["conllu"]) if has_layers else None
        spoken = _spoken(pieces, spans, sentences) if "is_spoken" in pieces else None
        batch = Batch(documents, metadata, sentences, layers, records, conllu, spoken)
        before = _Progress(
            before.documents + len(endings), sentences["sentence"][-1], sentences["paragraph"][-1]
        )
        return batch

    gathered = _gathered(stream, BATCH_TOKENS * tokenizer.token_length, BATCH_DOCUMENTS)
    # Finding sentences holds Python's lock and tokenizing does not, so the two overlap well.
    return pipelined(finish, ((each, _spans(each, tokenizer), ends) for each, ends in gathered))


def _spans(pieces: pl.DataFrame, tokenizer: Tokenizer) -> pl.DataFrame:
    if "forms" in pieces:
        return pieces.select(span="text").with_row_index("row")
    return segment(pieces["text"], tokenizer)


def _spoken(pieces: pl.DataFrame, spans: pl.DataFrame, sentences: pl.DataFrame) -> pl.DataFrame:
    """A chat's rows have their speakers as metadata, and none here."""
    said = {name: name if name in pieces else pl.lit(None, pl.String) for name in _OF_A_TURN}
    turns = pieces.select("is_spoken", **said)[spans["row"]]
    return sentences.select("sentence").hstack(turns).filter("is_spoken").drop("is_spoken")


def _documents(
    endings: pl.DataFrame, before: _Progress
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame | None]:
    frame = endings.with_columns(
        document=pl.int_range(pl.len(), dtype=pl.Int64) + before.documents + 1
    )

    def table(prefix: str) -> pl.DataFrame:
        own = {name.removeprefix(prefix): name for name in frame.columns if name.startswith(prefix)}
        return frame.select("document", **own)

    return (
        frame.select("document", "id", "source", "title", "chapter", "checksum", "tail"),
        table(METADATA),
        table(RECORDS).drop_nulls("row") if RECORDS + "row" in frame else None,
    )


def _sentences(
    pieces: pl.DataFrame, spans: pl.DataFrame, before: _Progress, tokenizer: Tokenizer
) -> pl.DataFrame:
    spaces = tokenizer.spaces
    rows = _trimmed(spans, spaces).hstack(_places(pieces, before)[spans["row"]])

    opens_piece = pl.col("row").ne_missing(pl.col("row").shift())
    opens_document = opens_piece & pl.col("opens_document")
    gap = pl.when(opens_piece).then("piece_gap").otherwise("gap")
    breaks = pl.col("gap").str.contains(blank_line(spaces)).cum_sum().cast(pl.Int64)
    earlier_breaks = pl.when(opens_document).then(breaks - 1).forward_fill()
    return rows.with_columns(gap=gap).select(
        "document",
        paragraph=breaks - earlier_breaks.fill_null(-before.paragraphs),
        sentence=pl.int_range(pl.len(), dtype=pl.Int64) + before.sentences + 1,
        start_char=pl.col("start") + pl.col("shift") + 1,
        gap="gap",
        text="text",
        **_tokens(pieces, rows["text"], tokenizer),
    )


def _tokens(
    pieces: pl.DataFrame, sentences: pl.Series, tokenizer: Tokenizer
) -> dict[str, pl.Series]:
    if "forms" in pieces and "lemmas" not in pieces:  # Exported tokens.
        return {"forms": pieces["forms"]}
    if "forms" in pieces and tokenizer.has_lemmas:
        return {"forms": pieces["forms"], "lemmas": pieces["lemmas"]}
    return {"forms": tokenizer.tokenize(sentences)}


def _trimmed(spans: pl.DataFrame, spaces: str) -> pl.DataFrame:
    """Each span's `text`, the `gap` since the last, and its `start` in all the spans joined."""
    span, opened = pl.col("span"), pl.col("opened")
    length = span.str.len_chars().cast(pl.Int64)
    return (
        spans.with_columns(opened=span.str.strip_chars_start(spaces))
        .with_columns(text=opened.str.strip_chars_end(spaces))
        .select(
            "row",
            "text",
            gap=opened.str.strip_prefix(pl.col("text")).shift(fill_value="")
            + span.str.strip_suffix(opened),
            start=length.cum_sum() - opened.str.len_chars(),
        )
    )


def _places(pieces: pl.DataFrame, before: _Progress) -> pl.DataFrame:
    """A row a piece. `shift` turns an offset in the pieces joined into one in the document."""
    length = pl.col("text").str.len_chars().cast(pl.Int64)
    opens_document = pl.col("offset") == 0
    opened_earlier = before.documents + (pieces["offset"][0] > 0)
    return pieces.select(
        opens_document=opens_document,
        piece_gap="gap",
        shift=pl.col("offset") + pl.col("gap").str.len_chars() - (length.cum_sum() - length),
        document=opens_document.cum_sum().cast(pl.Int64) + opened_earlier,
    )


def _gathered(
    stream: Iterable[Item], characters: int, documents: int
) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    """For each batch, a frame of its pieces and one of its endings."""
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
            pl.concat([each for each in pieces if each.height], how="diagonal", rechunk=True),
            _stacked(endings, types),
        )


def _groups(stream: Iterable[Item], characters: int, documents: int) -> Iterator[list[Item]]:
    """A batch closes only before a piece, so an ending stays with its last sentence."""
    items: list[Item] = []
    size = ended = 0
    kind = None
    for item in chain.from_iterable(_divided(item, characters, documents) for item in stream):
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


def _divided(item: Item, characters: int, documents: int) -> Iterator[Item]:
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
    if any(is_spoken := [each.is_spoken for each in pieces]):
        turns = {name: [(each.turn or {}).get(name) for each in pieces] for name in _OF_A_TURN}
        frame = frame.hstack(pl.DataFrame(turns, _OF_A_TURN, strict=False))
        frame = frame.with_columns(is_spoken=pl.Series(is_spoken))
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
