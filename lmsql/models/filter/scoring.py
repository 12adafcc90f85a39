"""Batches of records with their scores, from this machine's threads or from a cluster."""

import pickle
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO

import polars as pl

from lmsql.core.notices import notice
from lmsql.engine.session import Session
from lmsql.models.filter.rules import AGAINST, DIFFERENCE, PERPLEXITY
from lmsql.models.index.loaded import LoadedModel, perplexities
from lmsql.storage.folders import Folder
from lmsql.text.formats.exported_tokens import Exports, is_exported
from lmsql.text.pipelining import in_threads
from lmsql.text.records.batch import RecordBatch, RecordReading
from lmsql.text.records.reading import record_batches
from lmsql.text.records.tasks import Task, record_tasks
from lmsql.text.sources.finding import Source
from lmsql.text.sources.remarks import Remarks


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
            # As in sql/evaluation/against.sql, two infinities have no difference.
            bits = pl.col(PERPLEXITY).log(2) - pl.col(AGAINST).log(2)
            scores = scores.with_columns(bits.fill_nan(None).alias(DIFFERENCE))
        return Scored(replace(batch, texts=batch.texts.clear()), scores)


def scored_batches(
    session: Session, sources: Sequence[Source], reading: RecordReading, scorer: Scorer
) -> Iterator[Scored]:
    """In the order of the input."""
    loading = replace(reading.loading, exports=Exports(session.store.root))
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
