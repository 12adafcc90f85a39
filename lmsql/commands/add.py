"""Loading text as a corpus."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from dataclasses import replace as changed
from pathlib import Path
from typing import Annotated, Unpack

from lmsql.commands.declaration import command
from lmsql.commands.shared import Replace
from lmsql.core.choices import Segment
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import counted, guessed, warn
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import Argument, DataFrame, Dicts, Input, Location, Option
from lmsql.corpus.load.appending import commit_append, last_row, merged
from lmsql.corpus.load.loading import load
from lmsql.corpus.opening import refuse_retokenizing
from lmsql.corpus.texts import SIZE_COLUMNS, Text
from lmsql.engine.relations import relation
from lmsql.engine.session import Session, known_frame
from lmsql.readers.options import Loading
from lmsql.readers.sources.rejects import Rejects
from lmsql.readers.tables.columnar import given_sources
from lmsql.readers.tables.writing import record_writer
from lmsql.storage.entries import Corpus

_STORED_PER_BYTE = 0.8
_NOT_ALL_TEXT = (".pdf", ".docx", ".epub", ".zip", ".html", ".conllu")


@command(on_spark=True)
def add(
    session: Session,
    name: Annotated[str, Argument("A name for the corpus.")],
    *sources: Annotated[
        Input | Sequence[Input] | Dicts,
        Argument(
            "Files, folders, globs, URLs, gutenberg:84, or - for standard input.",
            "SOURCE",
            unset="the rows of `query`",
        ),
    ],
    query: Annotated[str | None, Option("Make a document of each row of a query.", "SQL")] = None,
    replace: Replace = False,
    append: Annotated[bool, Option("Add to a corpus that exists.")] = False,
    passage: Annotated[
        int | None,
        Option("Cut documents into passages of about so many words.", "WORDS", least=1),
    ] = None,
    rejected: Annotated[
        Location | None, Option("Set broken records aside in this file, and load the rest.", "FILE")
    ] = None,
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """Load text as a corpus.

    It reads plain text, Markdown, HTML, XML and TEI, EPUB, DOCX, ODT, RTF, PDF, subtitles (SRT,
    VTT), CoNLL-U and vertical files (VRT), tables with a document a row (CSV, TSV, XLSX, JSON,
    JSON Lines, Parquet), web archives (WARC, WET), Nexis downloads, WikiExtractor's output, and
    any of them compressed or in a zip. Every command that reads a file
    takes the options from `encoding` on.

    >>> db.add("frankenstein", "frankenstein.txt", chapters=True, replace=True)
    """
    inputs = given_sources(sources)
    session.amend_call(sources=list(inputs))
    require(
        bool(inputs) or query is not None,
        f"Name at least one file or folder to add, or give {option('query')}.",
    )
    require(not inputs or query is None, f"Give files or {option('query')}, not both.")
    require(
        not (replace and append),
        f"Give {option('replace', True)} or {option('append', True)}, not both.",
    )
    require(str(rejected) != "-", f"{option('rejected')} takes a file.")
    rejected_path = None if rejected is None else session.output(rejected, option("rejected"))
    earlier = session.manifest.corpus(name) if append else None
    if earlier:
        refuse_retokenizing(earlier, options)
    else:
        session.claim(name, Corpus, replace)
    inputs = inputs if query is None else [_rows_of(session, query)]
    loading = Loading.of(options, earlier.tokenizer if earlier else None)
    first_row = last_row(session, earlier) + 1 if earlier else 1
    # A passage is not the row that it came from, so that row is not kept.
    loading = changed(loading, keeps_records=not passage, first_row=first_row, passage=passage)
    folder = session.new_folder()
    start = merged(session, earlier, folder) if earlier else Corpus.empty(name, loading.tokenizer)
    session.store.require_room(_STORED_PER_BYTE * _text_bytes(inputs), f"Adding {name}")
    with _rejects(rejected_path) as rejects:
        corpus = load(session, start, inputs, changed(loading, rejects=rejects), folder)
    if earlier:
        commit_append(session, earlier, start, corpus)
    else:
        if options.get("segment") is None:
            _mention_joined_lines(Text.of(session, corpus))
        session.commit(lambda manifest: manifest.with_entry(corpus, replace=replace))
    row = [corpus.name, *asdict(corpus.sizes).values()]
    return known_frame({"name": "varchar", **SIZE_COLUMNS}, [row])


def _rows_of(session: Session, query: str) -> Input:
    import polars as pl

    from lmsql.catalog.on_demand import Catalog
    from lmsql.engine.user_results import to_parquet
    from lmsql.engine.user_sql import require_rows

    require_rows(session.duckdb.connection, query)
    path = session.store.scratch().file("rows")
    Catalog(session).result(query, lambda rows: to_parquet(rows, path))
    rows = pl.scan_parquet(path, glob=False, hive_partitioning=False)
    if rows.head(1).collect().is_empty():
        raise LmsqlError("The query gives no rows, so there is nothing to add.")
    return rows


@contextmanager
def _rejects(path: Path | None) -> Iterator[Rejects | None]:
    if path is None:
        yield None
        return
    with record_writer(path) as writer:
        yield (rejects := Rejects(writer.write_broken))
    if rejects.count:
        warn(f"Set {counted(rejects.count, 'broken record')} aside in {path}.")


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
