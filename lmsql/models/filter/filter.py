"""The `filter` command."""

from __future__ import annotations

import os
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

from lmsql.core.errors import LmsqlError, require
from lmsql.core.frames import DataFrame
from lmsql.core.notices import without_repeats
from lmsql.core.options import Location
from lmsql.core.progress import progress
from lmsql.corpus.load.opening import flattened
from lmsql.engine.relations import relation, values
from lmsql.engine.session import Session, known_frame
from lmsql.models.filter.rules import Rules, buckets_named
from lmsql.models.index.index import load
from lmsql.models.interface import LanguageModel
from lmsql.models.kinds import open_model
from lmsql.models.scoring_checks import (
    require_probabilities,
    warn_if_incomparable,
    warn_if_junk_is_cheap,
)
from lmsql.text.options import Loading

if TYPE_CHECKING:
    from lmsql.models.filter.scoring import Scored

_SUMMARY = dict.fromkeys(["records", "kept", "rejected", "broken"], "bigint")


def filter_(
    session: Session,
    model: str,
    *sources: Location | Sequence[Location],
    output: Location | None = None,
    format: str | None = None,
    rejected: Location | None = None,
    max_perplexity: float | None = None,
    min_perplexity: float | None = None,
    buckets: bool = False,
    keep: str | Sequence[str] | None = None,
    against: str | None = None,
    max_difference: float | None = None,
    prefix: str = "",
    replace: bool = False,
    unchanged: bool = False,
    text_column: str | None = None,
    input_format: str | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
    quoting: str | None = None,
) -> DataFrame:
    """Pass the records of files through to `output`, or standard output, with `perplexity` added.

    Those that fail a threshold, and broken ones, go to `rejected`. Returns how many there were.
    """
    from lmsql.models.filter.buckets import with_buckets
    from lmsql.models.filter.scoring import Scorer, scored_batches
    from lmsql.models.filter.sorting import Sorter
    from lmsql.text.records.batch import RecordReading
    from lmsql.text.records.reading import record_sources
    from lmsql.text.records.writing import format_asked, record_writer
    from lmsql.text.sources.remarks import Remarks

    rules = Rules(
        has_rival=against is not None,
        has_buckets=buckets or keep is not None,
        max_perplexity=max_perplexity,
        min_perplexity=min_perplexity,
        max_difference=max_difference,
        keep=buckets_named(keep),
        prefix=prefix,
        unchanged=unchanged,
    )
    kept_path, rejected_path = _paths(session, output, rejected)
    asked_format = format_asked(format, kept_path)
    models = _models(session, model, against)
    loading = Loading.of(
        {
            "text_column": text_column,
            "input_format": input_format,
            "encoding": encoding,
            "header_row": header_row,
            "quoting": quoting,
        },
        models[0].entry.tokenizer,
    )
    if rules.has_buckets:
        session.explain(
            relation("filter/buckets", scores=values("scores", {"score": "double"}, []))
        )
    session.explain_no_sql("each record is scored from the model's index")
    remarks = Remarks()
    files = record_sources(_names(session, sources), loading.options.get("input_format"), remarks)
    reading = RecordReading(loading, list(rules.added), replace, rejected is not None)
    with ExitStack() as stack:
        stack.enter_context(without_repeats())
        stack.callback(remarks.tell)  # After a failure too, which a wrong guess may have caused.
        rejected_to = stack.enter_context(record_writer(rejected_path)) if rejected_path else None
        kept_to = stack.enter_context(record_writer(kept_path, asked_format))
        scorer = Scorer(load(session, model), load(session, against) if against else None)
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
        if each.entry.reading.unit.is_tag:
            raise LmsqlError(
                f"'{each.name}' predicts tags, which records lack. Add and annotate the text, and "
                "use `lmsql score --by document`."
            )
    warn_if_incomparable(session, models)
    if against is None:
        warn_if_junk_is_cheap(models[0])
    return models


def _names(session: Session, sources: Sequence[object]) -> list[Location]:
    names = flattened(sources)
    require(bool(names), "Name at least one file or folder, or - for standard input.")
    for name in names:
        require(
            isinstance(name, str | os.PathLike), "`filter` reads files. Write the table to one."
        )
        if str(name) in session.manifest.text_names() and not Path(name).exists():
            raise LmsqlError(
                f"`filter` reads files, and '{name}' is stored. Name its file, or use "
                "`lmsql score --by document --save COLUMN` and then `lmsql subset`."
            )
    return names


def _paths(
    session: Session, output: Location | None, rejected: Location | None
) -> tuple[Path | None, Path | None]:
    require(str(rejected) != "-", "--rejected takes a file, since the kept go to standard output.")
    return (
        None if output is None or str(output) == "-" else session.output(output),
        None if rejected is None else session.output(rejected, "--rejected"),
    )
