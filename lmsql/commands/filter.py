"""Passing records through a model."""

import os
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated, Unpack, cast

from lmsql.commands.declaration import command
from lmsql.commands.index import load
from lmsql.commands.shared import ModelName
from lmsql.core.errors import LmsqlError, invocation, option, require
from lmsql.core.notices import without_repeats
from lmsql.core.options import LoadOptions, RecordOptions
from lmsql.core.parameters import (
    Argument,
    DataFrame,
    Dicts,
    Input,
    Keyword,
    Location,
    Option,
    Stored,
    Table,
)
from lmsql.core.progress import progress
from lmsql.engine.relations import relation, values
from lmsql.engine.session import Session, known_frame
from lmsql.models.filter import (
    Rules,
    Scored,
    Scorer,
    Sorter,
    buckets_named,
    scored_batches,
    with_buckets,
)
from lmsql.models.interface import LanguageModel
from lmsql.models.kinds import open_model
from lmsql.models.scoring import require_probabilities, unknown_word_bits, warn_if_junk_is_cheap
from lmsql.readers.options import Loading
from lmsql.readers.sources.remarks import Remarks
from lmsql.readers.tables.columnar import given_sources, memory_frames
from lmsql.readers.tables.passthrough import RecordReading, record_sources
from lmsql.readers.tables.writing import format_asked, record_writer
from lmsql.storage.folders import read_stored

_SUMMARY = dict.fromkeys(["records", "kept", "rejected", "broken"], "bigint")


@command(on_spark=True)
def filter_(
    session: Session,
    model: ModelName,
    *sources: Annotated[
        Input | Sequence[Input] | Dicts,
        Argument(
            "Files or folders of JSON Lines, Parquet, CSV, WARC or lines; - is standard input.",
            "SOURCE",
        ),
    ],
    output: Annotated[
        Location | None, Keyword("The file for the records.", unset="standard output")
    ] = None,
    format: Annotated[
        str | None, Keyword("The format to write them in.", unset="their own")
    ] = None,
    rejected: Annotated[
        Location | None,
        Option("Write the other records here. Without it, a broken record is an error.", "FILE"),
    ] = None,
    max_perplexity: Annotated[
        float | None, Option("Keep the records whose perplexity is at most this.")
    ] = None,
    min_perplexity: Annotated[
        float | None, Option("And at least this: a page that repeats itself may score best.")
    ] = None,
    buckets: Annotated[
        bool, Option("Add the field bucket: head for the best third, then middle and tail.")
    ] = False,
    keep: Annotated[
        str | Sequence[str] | None, Option("Keep these buckets, such as head,middle.", "BUCKETS")
    ] = None,
    against: Annotated[
        str | None,
        Option(
            "Add the cross-entropy difference from this one; buckets go by it.",
            "MODEL",
            stored=Stored.MODEL,
        ),
    ] = None,
    max_difference: Annotated[
        float | None, Option("Keep those whose difference is at most this.", "BITS")
    ] = None,
    prefix: Annotated[str, Option("Start the added fields' names with this, such as wiki_.")] = "",
    replace: Annotated[bool, Option("Overwrite fields that have the added ones' names.")] = False,
    unchanged: Annotated[bool, Option("Add no field; only select.")] = False,
    **options: Unpack[RecordOptions],
) -> DataFrame:
    """Score records as they pass, and keep those that read well.

    They go to standard output or `output`, in their own format, with their perplexity added. A
    line of text gets it after a tab. In Python, the result says how many were kept, or is
    those kept if a source is a frame and there is no `output`.

    >>> db.filter("kn3", "crawl.jsonl", max_perplexity=500, output="clean.jsonl")
    """
    rules = Rules(
        has_against=against is not None,
        has_buckets=buckets or keep is not None,
        max_perplexity=max_perplexity,
        min_perplexity=min_perplexity,
        max_difference=max_difference,
        keep=buckets_named(keep),
        prefix=prefix,
        unchanged=unchanged,
    )
    kept_path, rejected_path = _paths(session, output, rejected)
    given = given_sources(sources)
    returns_rows = output is None and not all(isinstance(each, str | os.PathLike) for each in given)
    if returns_rows:
        require(format is None, f"{option('format')} needs an {option('output')}.")
        kept_path = session.store.scratch().file("kept")
    asked_format = format_asked(format, kept_path)
    models = _models(session, model, against)
    bits = unknown_word_bits(models[0], models[1]) if against else 0.0
    loading = Loading.of(cast(LoadOptions, options), models[0].entry.tokenizer)
    if rules.has_buckets:
        session.explain(
            relation("models/filter/buckets", scores=values("scores", {"score": "double"}, []))
        )
    session.explain_no_sql("each record is scored from the model's index")
    remarks = Remarks()
    files = record_sources(_names(session, given), loading.options.get("input_format"), remarks)
    reading = RecordReading(loading, list(rules.added), replace, rejected is not None)
    with ExitStack() as stack:
        stack.enter_context(without_repeats())
        stack.callback(remarks.tell)  # After a failure too, which a wrong guess may have caused.
        rejected_to = stack.enter_context(record_writer(rejected_path)) if rejected_path else None
        kept_to = stack.enter_context(record_writer(kept_path, asked_format))
        second = load.in_session(session, against) if against else None
        scorer = Scorer(load.in_session(session, model), second, bits)
        batches = scored_batches(session, files, reading, scorer)
        # A bar would be drawn among records that go to the same terminal.
        if kept_path or not sys.stdout.isatty():
            batches = stack.enter_context(closing(_counted(batches)))
        if rules.has_buckets:
            batches = with_buckets(session, batches, rules.ranked_by)
        sorter = Sorter(rules, kept_to, rejected_to)
        for scored in batches:
            sorter.take(scored)
    sorter.tell(models[0].name, models[0].remedy_for_zeros)
    if returns_rows and kept_path:
        return read_stored(kept_path)
    counts = [sorter.records, sorter.kept, sorter.records - sorter.kept, sorter.broken]
    return known_frame(_SUMMARY, [counts])


def _counted(batches: Iterator[Scored]) -> Generator[Scored, None, None]:
    with progress("Records scored") as advance:
        for scored in batches:
            advance(scored.scores.height)
            yield scored


def _models(session: Session, model: str, against: str | None) -> list[LanguageModel]:
    models = [open_model(session, name) for name in (model, against) if name is not None]
    for each in models:
        require_probabilities(each)
        if each.entry.selection.unit.is_tag:
            raise LmsqlError(
                f"'{each.name}' predicts tags, which records lack. Add and annotate the text, and "
                f"use {invocation('score', by='document')}."
            )
    if against is None:
        warn_if_junk_is_cheap(models[0])
    return models


def _names(session: Session, sources: Sequence[object]) -> list[Location]:
    require(bool(sources), "Name at least one file or folder, or - for standard input.")
    names = [
        each if isinstance(each, str | os.PathLike) else _as_file(session, each) for each in sources
    ]
    for name in names:
        if str(name) in session.manifest.text_names() and not Path(name).exists():
            raise LmsqlError(
                f"`filter` reads files, and '{name}' is stored. Name its file, or use "
                f"{invocation('score', by='document', save='COLUMN')} and then "
                f"{invocation('subset')}."
            )
    return names


def _as_file(session: Session, table: object) -> Path:
    """Frames become Parquet, and dicts JSON Lines."""
    suffix = (
        ".jsonl" if isinstance(table, Iterator) and not isinstance(table, Table) else ".parquet"
    )
    with record_writer(path := session.store.scratch().path / f"table{suffix}") as writer:
        for rows in memory_frames(table, "the table"):
            assert rows.original is not None
            writer.write(rows.original(), "the table")
    return path


def _paths(
    session: Session, output: Location | None, rejected: Location | None
) -> tuple[Path | None, Path | None]:
    require(
        str(rejected) != "-",
        f"{option('rejected')} takes a file, since the kept go to standard output.",
    )
    return (
        None if output is None or str(output) == "-" else session.output(output),
        None if rejected is None else session.output(rejected, option("rejected")),
    )
