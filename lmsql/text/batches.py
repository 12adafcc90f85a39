"""Text as frames of documents and sentences, in batches small enough to hold."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from lmsql.text.documents.document_stream import METADATA, RECORDS, Item
from lmsql.text.documents.languages import checked_for_language, in_own_language
from lmsql.text.documents.metadata_sheet import Sheet
from lmsql.text.documents.reading import read_documents, typed_document
from lmsql.text.formats.layer_rows import layer_rows
from lmsql.text.gathering import gather
from lmsql.text.options import Loading
from lmsql.text.pipelining import pipelined
from lmsql.text.sources.remarks import Remarks
from lmsql.text.tokenize.segments import segment
from lmsql.text.tokenize.spaces import blank_line
from lmsql.text.tokenize.tokenizer import Tokenizer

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
    stream, loading = in_own_language(read_documents(sources, loading), loading, sources)

    def batches() -> Iterator[Batch]:
        remarks = Remarks()
        checked = checked_for_language(stream, loading, remarks)
        yield from batches_of(checked, loading.tokenizer, sheet)
        remarks.tell()
        if sheet:
            sheet.tell()

    return batches(), loading.tokenizer


def typed_batches(text: str, loading: Loading) -> Iterator[Batch]:
    """Read a string as one document."""
    return batches_of(typed_document(text, loading.tokenizer), loading.tokenizer)


def batches_of(
    stream: Iterable[Item], tokenizer: Tokenizer, sheet: Sheet | None = None
) -> Iterator[Batch]:
    before, warned = _Progress(), False

    def finish(cut: tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]) -> Batch:
        nonlocal before, warned
        pieces, spans, endings = cut
        sentences = _sentences(pieces, spans, before, tokenizer)
        if "forms" not in pieces:
            warned = warned or tokenizer.warn_if_unsuited(sentences["text"])
        documents, metadata, records = _documents(
            sheet.joined(endings) if sheet else endings, before
        )
        has_layers = "layers" in pieces and tokenizer.has_lemmas
        layers = layer_rows(pieces["layers"], sentences) if has_layers else None
        conllu = sentences.select("sentence", lines=pieces["conllu"]) if has_layers else None
        batch = Batch(documents, metadata, sentences, layers, records, conllu)
        before = _Progress(
            before.documents + len(endings), sentences["sentence"][-1], sentences["paragraph"][-1]
        )
        return batch

    gathered = gather(stream, BATCH_TOKENS * tokenizer.token_length, BATCH_DOCUMENTS)
    # Finding sentences holds Python's lock and tokenizer does not, so the two overlap well.
    return pipelined(finish, ((each, _spans(each, tokenizer), ends) for each, ends in gathered))


def _spans(pieces: pl.DataFrame, tokenizer: Tokenizer) -> pl.DataFrame:
    if "forms" in pieces:
        return pieces.select(span="text").with_row_index("row")
    return segment(pieces["text"], tokenizer)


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
