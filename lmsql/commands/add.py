"""Loading text as a corpus."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from dataclasses import replace as changed
from pathlib import Path
from typing import Annotated, Unpack

from lmsql.commands.declaration import command
from lmsql.commands.shared import Replace
from lmsql.core.choices import Segment
from lmsql.core.errors import option, require
from lmsql.core.notices import guessed
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import Argument, DataFrame, Input, Option, flattened
from lmsql.corpus.load.appending import commit_append, last_row, merged
from lmsql.corpus.load.loading import load
from lmsql.corpus.opening import refuse_retokenizing
from lmsql.corpus.texts import SIZE_COLUMNS, Text
from lmsql.engine.relations import relation
from lmsql.engine.session import Session, known_frame
from lmsql.readers.options import Loading
from lmsql.storage.entries import Corpus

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
    first_row = last_row(session, earlier) + 1 if earlier else 1
    loading = changed(loading, keeps_records=True, first_row=first_row)
    folder = session.new_folder()
    start = merged(session, earlier, folder) if earlier else Corpus.empty(name, loading.tokenizer)
    session.store.require_room(_STORED_PER_BYTE * _text_bytes(inputs), f"Adding {name}")
    corpus = load(session, start, inputs, loading, folder)
    if earlier:
        commit_append(session, earlier, start, corpus)
    else:
        if options.get("segment") is None:
            _mention_joined_lines(Text.of(session, corpus))
        session.commit(lambda manifest: manifest.with_entry(corpus, replace=replace))
    row = [corpus.name, *asdict(corpus.sizes).values()]
    return known_frame({"name": "varchar", **SIZE_COLUMNS}, [row])


def _mention_joined_lines(text: Text) -> None:
    if text.tokenizer.segment is Segment.SENTENCE and text.sizes.words == text.sizes.tokens:
        joined = relation("corpus/joined_lines", sentences=text.sentences)
        if text.session.engine.row(joined)["sentences"]:
            guessed(
                "The text has no punctuation, so its lines were joined into sentences. If each "
                f"line is one, add it again with {option('segment', 'line')}."
            )


def _text_bytes(inputs: Sequence[Input]) -> int:
    """The size of the files named and of the folders' text files, where known without reading."""
    paths = [Path(each) for each in inputs if isinstance(each, str | os.PathLike)]
    files = (file for path in paths for file in (path.rglob("*.txt") if path.is_dir() else [path]))
    with suppress(OSError):
        return sum(f.stat().st_size for f in files if f.is_file() and f.suffix not in _NOT_ALL_TEXT)
    return 0
