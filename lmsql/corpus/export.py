"""Writing a stored text back out, in batches."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from lmsql.core.frames import DataFrame
from lmsql.core.notices import counted, notice
from lmsql.core.settings import Unit
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Files, relation


def write_lines(text: Text, path: Path) -> None:
    """A sentence a line, its tokens as written with spaces between."""
    engine = text.session.engine
    spellings = text.spellings(Unit.FORM)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for stored in text.table("tokens").paths:
            tokens = relation(
                "corpus/text_tokens", tokens=Files([stored]), selection=text.selection
            )
            lines = engine.frame(
                relation("corpus/tokenized_lines", tokens=tokens, spellings=spellings)
            )
            file.write((lines["line"] + "\n").str.join().item())


def write_json_lines(text: Text, path: Path) -> None:
    with path.open("wb") as file:
        for frame in _documents(text):
            frame.write_ndjson(file)


def write_parquet(text: Text, path: Path) -> None:
    import pyarrow.parquet

    with ExitStack() as stack:
        writer = None
        for frame in _documents(text):
            table = frame.to_arrow()
            writer = writer or stack.enter_context(
                pyarrow.parquet.ParquetWriter(path, table.schema, compression="zstd")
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
    if text.selection:
        divided = relation(
            "corpus/divided_documents", sentences=text.table("sentences"), selection=text.selection
        )
        if count := engine.row(divided)["documents"]:
            notice(
                f"'{text.label}' has only some sentences of {counted(count, 'document')}, "
                "and only those were written."
            )
