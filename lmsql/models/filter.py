"""`filter`: scoring batches of records here or on a cluster, and keeping those that pass."""

import math
import pickle
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from typing import IO

import polars as pl

from lmsql.core.choices import choose
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import counted, notice, warn
from lmsql.core.threads import in_threads
from lmsql.engine.relations import Files, relation
from lmsql.engine.session import Session
from lmsql.models.index.loaded import LoadedModel, perplexities
from lmsql.readers.formats.detection import RECORD_READERS
from lmsql.readers.formats.exported_tokens import is_exported
from lmsql.readers.sources.finding import Source
from lmsql.readers.sources.rejects import FAULTS_NAMED
from lmsql.readers.sources.remarks import Remarks
from lmsql.readers.tables.passthrough import RecordBatch, RecordReading, format_read, record_batches
from lmsql.readers.tables.records import CSV, JSON_LINES, PARQUET
from lmsql.readers.tables.writing import RecordWriter
from lmsql.readers.tasks import runs_of, seen, shared, sliced, task_size
from lmsql.storage.folders import Folder, write_scratch

PERPLEXITY, AGAINST, DIFFERENCE = "perplexity", "against_perplexity", "cross_entropy_difference"
BUCKET = "bucket"

# Whole files or one slice, and how an executor reads them.
_Task = tuple[list[Source], RecordReading]


class Bucket(StrEnum):
    HEAD = "head"
    MIDDLE = "middle"
    TAIL = "tail"


def buckets_named(keep: str | Sequence[str] | None) -> tuple[str, ...] | None:
    if keep is None:
        return None
    names = keep.split(",") if isinstance(keep, str) else keep
    return tuple(choose(Bucket, name.strip().lower()).value for name in names)


@dataclass(frozen=True)
class Rules:
    """What is added to a record, and which records are kept."""

    has_against: bool
    has_buckets: bool
    max_perplexity: float | None
    min_perplexity: float | None
    max_difference: float | None
    keep: tuple[str, ...] | None
    prefix: str
    unchanged: bool

    def __post_init__(self) -> None:
        require(
            self.max_perplexity is None or self.max_perplexity > 0,
            f"{option('max_perplexity')} must be above 0, not {self.max_perplexity}.",
        )
        require(
            self.min_perplexity is None or self.min_perplexity <= (self.max_perplexity or math.inf),
            f"{option('min_perplexity')} must be a number, and no more than "
            f"{option('max_perplexity')}.",
        )
        if self.max_difference is not None:
            require(
                self.has_against,
                f"{option('max_difference')} compares two models. Add "
                f"{option('against', 'MODEL')}.",
            )
            require(
                not math.isnan(self.max_difference), f"{option('max_difference')} must be a number."
            )

    @property
    def ranked_by(self) -> str:
        return DIFFERENCE if self.has_against else PERPLEXITY

    @property
    def added(self) -> dict[str, str]:
        """From the name that a record gets to the score's own."""
        scores = [
            PERPLEXITY,
            *[AGAINST, DIFFERENCE] * self.has_against,
            *[BUCKET] * self.has_buckets,
        ]
        return {} if self.unchanged else {self.prefix + name: name for name in scores}

    def passes(self, scores: pl.DataFrame) -> pl.Series:
        """A record with no score passes only where nothing is asked of it."""
        passes = pl.repeat(True, scores.height, eager=True)
        for name, most in ((PERPLEXITY, self.max_perplexity), (DIFFERENCE, self.max_difference)):
            if most is not None:
                passes &= scores[name] <= float(most)
        if self.min_perplexity is not None:
            passes &= scores[PERPLEXITY] >= float(self.min_perplexity)
        if self.keep is not None:
            passes &= scores[BUCKET].is_in(self.keep)
        return passes.fill_null(False)


@dataclass(frozen=True)
class Scored:
    """`scores` has a row for each record. The batch no longer holds the texts."""

    batch: RecordBatch
    scores: pl.DataFrame


@dataclass(frozen=True)
class Scorer:
    model: LoadedModel
    against_model: LoadedModel | None
    unknown_word_bits: float

    def __call__(self, batch: RecordBatch) -> Scored:
        own, unknown_shares = perplexities(self.model, batch.texts, batch.export)
        scores = own.to_frame(PERPLEXITY)
        if self.against_model:
            scores = scores.with_columns(
                perplexities(self.against_model, batch.texts, batch.export)[0].alias(AGAINST)
            )
            # As in sql/models/evaluation/against.sql, two infinities have no difference.
            bits = pl.col(PERPLEXITY).log(2) - pl.col(AGAINST).log(2)
            bits += self.unknown_word_bits * pl.lit(unknown_shares)
            scores = scores.with_columns(bits.fill_nan(None).alias(DIFFERENCE))
        return Scored(replace(batch, texts=batch.texts.clear()), scores)


def scored_batches(
    session: Session, sources: Sequence[Source], reading: RecordReading, scorer: Scorer
) -> Iterator[Scored]:
    """In the order of the input."""
    loading = replace(reading.loading, warehouse=session.store.root)
    reading, task_bytes = replace(reading, loading=loading), session.task_bytes
    # Only its opening tells that a file is exported tokens, so it cannot be read in slices.
    if task_bytes and not any(is_exported(each, loading) for each in sources):
        if files := shared(sources):
            tasks = _tasks(files, reading, task_size(files, task_bytes), sources[0].remarks)
            work = partial(_score_task, session.store.scratch(), scorer)
            done = session.engine.distribute(work, tasks, "Scoring")
            for _, remarks in done:
                sources[0].remarks.join(remarks)
            return chain.from_iterable(_read_and_delete(path) for path, _ in done)
        notice("The records are scored on this machine: executors read only files, not zipped.")
    batches = (batch for source in sources for batch in record_batches(source, reading))
    return in_threads(scorer, batches, session.limits.threads)


def _tasks(files: list[Source], reading: RecordReading, size: int, remarks: Remarks) -> list[_Task]:
    """In reading order. `remarks` takes what is guessed from the start of a large file."""
    parts, readings = [], {}
    for file in files:
        slices, readings[file.path] = _sliced(replace(file, remarks=remarks), reading, size)
        parts += [replace(each, remarks=Remarks()) for each in slices]
    runs = runs_of(parts, size)
    return [(run, readings[run[0].path] if run[0].slice else reading) for run in runs]


def _sliced(file: Source, reading: RecordReading, size: int) -> tuple[list[Source], RecordReading]:
    """The start of the file settles its format and its text's field, for all of its slices."""
    if (file.size or 0) <= size or not _has_slices(file) or not file.can_seek:
        return [file], reading
    if (first := next(record_batches(file, reading), None)) is None:
        return [file], reading
    format_, loading = first.records.format, reading.loading
    if format_ == PARQUET:
        slices = sliced(file, loading, size)
    else:
        # JSON Lines is sliced at line ends, and so must these lines be.
        by_line = sliced(replace(file, read_as=JSON_LINES), loading, size)
        slices = [replace(each, read_as=format_) for each in by_line]
    options = loading.options | {"text_column": first.text_column}
    return slices, replace(reading, loading=replace(loading, options=options))


def _has_slices(file: Source) -> bool:
    return format_read(file) != CSV and file.suffix not in RECORD_READERS


def _score_task(scratch: Folder, scorer: Scorer, task: _Task) -> tuple[Path, Remarks]:
    path, remarks = scratch.for_an_attempt().file("scored", extension=".bin"), Remarks()
    sources, reading = task
    with path.open("wb") as file:
        for source in sources:
            batches = record_batches(replace(seen(source), remarks=remarks), reading)
            _spool(map(scorer, batches), file)
    return path, remarks


def _spool(batches: Iterable[Scored], file: IO[bytes]) -> None:
    for batch in batches:
        pickle.dump(batch, file, pickle.HIGHEST_PROTOCOL)


def _spooled(file: IO[bytes]) -> Iterator[Scored]:
    """What this command itself wrote with `_spool`."""
    end = file.seek(0, 2)
    file.seek(0)
    while file.tell() < end:
        yield pickle.load(file)


def _read_and_delete(path: Path) -> Iterator[Scored]:
    with path.open("rb") as file:
        yield from _spooled(file)
    path.unlink()


def with_buckets(session: Session, batches: Iterable[Scored], score: str) -> Iterator[Scored]:
    """The thirds depend on every record, so all wait in a temporary file."""
    folder = session.store.scratch()
    paths: list[Path] = []

    def noted(scored: Scored) -> Scored:
        scores = scored.scores.select(score=score)
        paths.append(write_scratch(scores, folder.file("scores", len(paths))))
        return scored

    with TemporaryFile(prefix="lmsql-") as file:
        try:
            _spool(map(noted, batches), file)
            file.flush()
        except OSError as error:
            raise LmsqlError(
                f"Cannot hold the records in {gettempdir()}: {error.strerror or error}. "
                f"{option('buckets', True)} needs room for all of them there; set TMPDIR to "
                "another folder."
            ) from error
        thirds = (
            session.duckdb.rows(relation("models/filter/buckets", scores=Files(paths)))
            if paths
            else []
        )
        limits = {name.value: row["highest"] for name, row in zip(Bucket, thirds, strict=False)}
        if limits:
            listed = ", ".join(f"{name} up to {highest:,.6g}" for name, highest in limits.items())
            notice(f"Buckets by {score}: {listed}.")
        within = [pl.when(pl.col(score) <= top).then(pl.lit(name)) for name, top in limits.items()]
        bucket = pl.coalesce(*within, pl.lit(None, pl.String)).alias(BUCKET)
        for scored in _spooled(file):
            yield replace(scored, scores=scored.scores.with_columns(bucket))


@dataclass
class Sorter:
    """Writes each record to the kept or the rejected, and counts them."""

    rules: Rules
    kept_to: RecordWriter
    rejected_to: RecordWriter | None
    records: int = 0
    kept: int = 0
    broken: int = 0
    empty: int = 0
    impossible: int = 0

    def take(self, scored: Scored) -> None:
        perplexities, passes = scored.scores[PERPLEXITY], self.rules.passes(scored.scores)
        self.records += len(passes) + len(scored.batch.broken)
        self.kept += int(passes.sum())
        self.empty += perplexities.null_count()
        self.impossible += int(perplexities.is_infinite().sum())
        self._write(self.kept_to, scored, passes.arg_true())
        if self.rejected_to is None:
            return
        failed, start = (~passes).arg_true(), 0
        for broken in scored.batch.broken:
            end = failed.search_sorted(broken.before)
            if end > start:
                self._write(self.rejected_to, scored, failed[start:end])
            self.rejected_to.write_broken(broken.text)
            start, self.broken = end, self.broken + 1
            if self.broken <= FAULTS_NAMED:
                warn(f"{broken.fault}, so it was rejected.")
        self._write(self.rejected_to, scored, failed[start:])

    def tell(self, model: str, remedy_for_zeros: str) -> None:
        if self.impossible:
            warn(
                f"'{model}' gives probability 0 to {counted(self.impossible, 'record')}, so their "
                f"perplexity is infinite, which JSON writes as null. {remedy_for_zeros}"
            )
        empty = f" {self.empty:,} had no text, and so no perplexity." * bool(self.empty)
        broken = f" {self.broken:,} could not be read." * bool(self.broken)
        notice(f"Kept {self.kept:,} of {counted(self.records, 'record')}.{empty}{broken}")

    def _write(self, writer: RecordWriter, scored: Scored, rows: pl.Series) -> None:
        scores = scored.scores[rows]
        fields = pl.DataFrame({new: scores[name] for new, name in self.rules.added.items()})
        writer.write(scored.batch.records.take(rows.to_list()), scored.batch.source, fields)
