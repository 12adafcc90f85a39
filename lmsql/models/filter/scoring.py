"""Batches of records with their scores, from this machine's threads or from a cluster."""

import pickle
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from typing import IO

import polars as pl

from lmsql.core.errors import LmsqlError, option
from lmsql.core.notices import notice
from lmsql.core.threads import in_threads
from lmsql.engine.relations import Files, relation
from lmsql.engine.session import Session
from lmsql.models.filter.rules import AGAINST, BUCKET, DIFFERENCE, PERPLEXITY, Bucket
from lmsql.models.index.loaded import LoadedModel, perplexities
from lmsql.readers.formats.exported_tokens import is_exported
from lmsql.readers.records.batch import RecordBatch, RecordReading
from lmsql.readers.records.reading import record_batches
from lmsql.readers.records.tasks import Task, record_tasks
from lmsql.readers.sources.finding import Source
from lmsql.readers.sources.remarks import Remarks
from lmsql.storage.folders import Folder, write_scratch


@dataclass(frozen=True)
class Scored:
    """`scores` has a row for each record. The batch no longer holds the texts."""

    batch: RecordBatch
    scores: pl.DataFrame


@dataclass(frozen=True)
class Scorer:
    model: LoadedModel
    rival: LoadedModel | None

    def __call__(self, batch: RecordBatch) -> Scored:
        scores = perplexities(self.model, batch.texts, batch.export).to_frame(PERPLEXITY)
        if self.rival:
            scores = scores.with_columns(
                perplexities(self.rival, batch.texts, batch.export).alias(AGAINST)
            )
            # As in sql/models/evaluation/against.sql, two infinities have no difference.
            bits = pl.col(PERPLEXITY).log(2) - pl.col(AGAINST).log(2)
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
        if tasks := record_tasks(sources, reading, task_bytes):
            work = partial(_score_task, session.store.scratch(), scorer)
            done = session.engine.distribute(work, tasks, "Scoring")
            for _, remarks in done:
                sources[0].remarks.join(remarks)
            return chain.from_iterable(_taken(path) for path, _ in done)
        notice("The records are scored on this machine: executors read only files, not zipped.")
    batches = (batch for source in sources for batch in record_batches(source, reading))
    return in_threads(scorer, batches, session.limits.threads)


def spool(batches: Iterable[Scored], file: IO[bytes]) -> None:
    for batch in batches:
        pickle.dump(batch, file, pickle.HIGHEST_PROTOCOL)


def spooled(file: IO[bytes]) -> Iterator[Scored]:
    """What this command itself wrote with `spool`."""
    end = file.seek(0, 2)
    file.seek(0)
    while file.tell() < end:
        yield pickle.load(file)


def _score_task(scratch: Folder, scorer: Scorer, task: Task) -> tuple[Path, Remarks]:
    path, remarks = scratch.for_an_attempt().file("scored", extension=".bin"), Remarks()
    with path.open("wb") as file:
        spool(map(scorer, task.batches(remarks)), file)
    return path, remarks


def _taken(path: Path) -> Iterator[Scored]:
    with path.open("rb") as file:
        yield from spooled(file)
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
            spool(map(noted, batches), file)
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
        for scored in spooled(file):
            yield replace(scored, scores=scored.scores.with_columns(bucket))
