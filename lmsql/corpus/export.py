"""Writing a stored text back out, in batches."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import BinaryIO

from lmsql.core.notices import counted, notice
from lmsql.core.parameters import DataFrame
from lmsql.core.settings import Reading
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Files, relation


def token_lines(
    text: Text, reading: Reading, escape: tuple[str, str] | None = None
) -> Iterator[bytes]:
    """A sentence a line, with spaces between its words.

    `escape` is a pattern, and a mark to put before each word that matches it.
    """
    numbered = text.tokens(reading.unit)
    spellings, stream = numbered.spellings, numbered.stream
    if escape:
        pattern, mark = escape
        spellings = relation(
            "corpus/escaped_spellings", spellings=spellings, pattern=pattern, mark=mark
        )
    pieces = [Files([path]) for path in stream.paths] if isinstance(stream, Files) else [stream]
    for piece in pieces:
        lines = relation(
            "corpus/tokenized_lines",
            tokens=piece,
            selection=text.selection,
            spellings=spellings,
            punctuation=reading.punctuation,
        )
        yield (text.session.engine.frame(lines)["line"] + "\n").str.join().item().encode()


def json_lines(text: Text) -> Iterator[bytes]:
    for frame in _documents(text):
        yield frame.write_ndjson().encode()


def write_parquet(text: Text, file: BinaryIO) -> None:
    import pyarrow.parquet

    with ExitStack() as stack:
        writer = None
        for frame in _documents(text):
            table = frame.to_arrow()
            writer = writer or stack.enter_context(
                pyarrow.parquet.ParquetWriter(file, table.schema, compression="zstd")
            )
            writer.write_table(table)


def _documents(text: Text) -> Iterator[DataFrame]:
    """The documents with their metadata, less the built-in columns that none of them uses."""
    engine = text.session.engine
    stored = text.table("documents")
    used = engine.row(relation("corpus/document_span", documents=stored))
    left_out = ["corpus", *(column for column in ("title", "chapter") if not used[column])]
    for path in stored.paths:
        span = engine.row(relation("corpus/document_span", documents=Files([path])))
        documents = text.documents((span["first"], span["last"]))
        yield engine.frame(
            relation("corpus/exported_documents", documents=documents, left_out=left_out)
        )
    tell_of_divided_documents(text, "and only those were written")


def tell_of_divided_documents(text: Text, outcome: str) -> None:
    if text.selection:
        divided = relation(
            "corpus/divided_documents", sentences=text.table("sentences"), selection=text.selection
        )
        if count := text.session.engine.row(divided)["documents"]:
            documents = counted(count, "document")
            notice(f"'{text.label}' has only some sentences of {documents}, {outcome}.")
