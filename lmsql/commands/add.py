"""Loading text as a corpus."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from dataclasses import replace as changed
from pathlib import Path
from typing import Annotated, Unpack

import polars as pl

from lmsql.commands.declaration import command
from lmsql.commands.shared import Replace
from lmsql.core.choices import Segment
from lmsql.core.errors import DamageError, LmsqlError, option, require
from lmsql.core.notices import guessed, notice, warn
from lmsql.core.options import (
    LoadOptions,
)
from lmsql.core.parameters import Argument, DataFrame, Input, Option, flattened
from lmsql.corpus.load.merging import merged
from lmsql.corpus.load.opening import load, refuse_retokenizing
from lmsql.corpus.texts import SIZE_COLUMNS, Text
from lmsql.engine.relations import relation
from lmsql.engine.session import Session, known_frame
from lmsql.readers.options import Loading
from lmsql.storage.entries import Corpus
from lmsql.storage.manifest import Manifest

_STORED_PER_BYTE = 0.8
_NOT_ALL_TEXT = (".pdf", ".docx", ".epub", ".zip", ".html", ".conllu")


@command(on_spark=True)
def add(
    session: Session,
    name: Annotated[str, Argument("A name for the corpus.")],
    *sources: Annotated[
        Input | Sequence[Input],
        Argument("Files, folders, globs, gutenberg:84, or - for standard input.", "SOURCE"),
    ],
    replace: Replace = False,
    append: Annotated[bool, Option("Add to a corpus that exists.")] = False,
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """Load text as a corpus.

    It reads plain text, Markdown, HTML, XML and TEI, EPUB, DOCX, ODT, RTF, PDF, subtitles (SRT,
    VTT), CoNLL-U and vertical files (VRT), tables with a document a row (CSV, TSV, XLSX, JSON,
    JSON Lines, Parquet), and any of them compressed or in a zip. Every command that reads a file
    takes the options from `encoding` on.

    >>> db.add("frankenstein", "frankenstein.txt", chapters=True, replace=True)
    """
    inputs = flattened(sources)
    require(bool(inputs), "Name at least one file or folder to add.")
    require(
        not (replace and append),
        f"Give {option('replace', True)} or {option('append', True)}, not both.",
    )
    earlier = session.manifest.corpus(name) if append else None
    if earlier:
        refuse_retokenizing(earlier, options)
    else:
        session.claim(name, Corpus, replace)
    loading = Loading.of(options, earlier.tokenizer if earlier else None)
    loading = changed(loading, keeps_records=True, first_row=_last_row(session, earlier) + 1)
    folder = session.new_folder()
    start = merged(session, earlier, folder) if earlier else Corpus.empty(name, loading.tokenizer)
    session.store.require_room(_STORED_PER_BYTE * _text_bytes(inputs), f"Adding {name}")
    corpus = load(session, start, inputs, loading, folder)
    if not earlier and options.get("segment") is None:
        _mention_joined_lines(Text.of(session, corpus))
    if earlier:
        session.commit(lambda manifest: _appended(manifest, earlier, corpus))
        if "metadata" in corpus.tables:
            _mention_widened(session, start, corpus)
        if earlier.parts:
            notice(f"The new text is in no part of '{corpus.name}'. Split it again to include it.")
    else:
        session.commit(lambda manifest: manifest.with_entry(corpus, replace=replace))
    row = [corpus.name, *asdict(corpus.sizes).values()]
    return known_frame({"name": "varchar", **SIZE_COLUMNS}, [row])


def _last_row(session: Session, corpus: Corpus | None) -> int:
    if corpus is None:
        return 0
    documents = Text.of(session, corpus).table("documents")
    return int(
        session.duckdb.row(relation("corpus/last_row_number", documents=documents))["number"]
    )


def _mention_joined_lines(text: Text) -> None:
    if text.tokenizer.segment is Segment.SENTENCE and text.sizes.words == text.sizes.tokens:
        joined = relation("corpus/joined_lines", sentences=text.sentences)
        if text.session.engine.row(joined)["sentences"]:
            guessed(
                "The text has no punctuation, so its lines were joined into sentences. If each "
                f"line is one, add it again with {option('segment', 'line')}."
            )


def _mention_widened(session: Session, earlier: Corpus, longer: Corpus) -> None:
    def types(corpus: Corpus) -> pl.Schema:
        documents = Text.of(session, corpus).documents()
        return session.duckdb.frame(relation("engine/no_rows", rows=documents)).schema

    try:
        before, after = types(earlier), types(longer)
    except DamageError as error:  # The append is stored, so a failure would invite a second one.
        warn(f"The new text is stored, but {error.message}")
        return
    for column, kind in before.items():
        if (kind.is_numeric() or kind.is_temporal()) and after[column].to_python() is str:
            what = "number" if kind.is_numeric() else "date"
            warn(f"'{column}' is now text, since a new value is no {what}. Compare it by try_cast.")


def _text_bytes(inputs: Sequence[Input]) -> int:
    """The size of the files named and of the folders' text files, where known without reading."""
    paths = [Path(each) for each in inputs if isinstance(each, str | os.PathLike)]
    files = (file for path in paths for file in (path.rglob("*.txt") if path.is_dir() else [path]))
    with suppress(OSError):
        return sum(f.stat().st_size for f in files if f.is_file() and f.suffix not in _NOT_ALL_TEXT)
    return 0


def _appended(manifest: Manifest, earlier: Corpus, longer: Corpus) -> Manifest:
    """Parts, lemmas, layers and saved scores that were added meanwhile stay."""
    current = manifest.require_unchanged(earlier)
    if current.sizes != earlier.sizes:
        raise LmsqlError(f"Another command appended to '{earlier.name}' meanwhile. Run this again.")
    grown = {
        name: files for name, files in longer.tables.items() if files != earlier.tables.get(name)
    }
    read = earlier.tables["vocabulary"]
    if longer.tables["vocabulary"][: len(read)] != read:
        # Lemmas go file by file with the vocabulary, so after a merge the newest no longer fit.
        grown["lemmas"] = longer.tables.get("lemmas", [])
    if "layers" in grown:
        if current.tables.get("layers") != earlier.tables.get("layers"):
            raise LmsqlError(f"'{earlier.name}' was annotated meanwhile. Run this again.")
        current = changed(current, layers=longer.layers)
    return manifest.with_entry(
        changed(current, sizes=longer.sizes, tables={**current.tables, **grown}), replace=True
    )
