"""Files of records divided into tasks that other machines can read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from lmsql.readers.records.batch import RecordBatch, RecordReading
from lmsql.readers.records.blocks import CSV, JSON_LINES, PARQUET
from lmsql.readers.records.reading import format_read, record_batches
from lmsql.readers.sources.finding import Source
from lmsql.readers.sources.remarks import Remarks
from lmsql.readers.tasks import runs_of, seen, shared, sliced, task_size


@dataclass(frozen=True)
class Task:
    """Whole files, or one slice."""

    sources: Sequence[Source]
    reading: RecordReading

    def batches(self, remarks: Remarks) -> Iterator[RecordBatch]:
        for source in self.sources:
            yield from record_batches(replace(seen(source), remarks=remarks), self.reading)


def record_tasks(
    sources: Sequence[Source], reading: RecordReading, task_bytes: int
) -> list[Task] | None:
    """In reading order. None if only this process can read a source."""
    if (files := shared(sources)) is None:
        return None
    size = task_size(files, task_bytes)
    parts, readings = [], {}
    for file in files:
        slices, readings[file.path] = _sliced(
            replace(file, remarks=sources[0].remarks), reading, size
        )
        parts += [replace(each, remarks=Remarks()) for each in slices]
    return [
        Task(run, readings[run[0].path] if run[0].slice else reading)
        for run in runs_of(parts, size)
    ]


def _sliced(file: Source, reading: RecordReading, size: int) -> tuple[list[Source], RecordReading]:
    """The start of the file settles its format and its text's field, for all of its slices."""
    if file.place.stat().st_size <= size or format_read(file) == CSV or not file.is_plain_file:
        return [file], reading
    if (first := next(record_batches(file, reading), None)) is None:
        return [file], reading
    format_, loading = first.records.format, reading.loading
    if format_ == PARQUET:
        slices = sliced(file, loading, size)
    else:
        # JSON Lines is cut at line ends, and so must these lines be.
        by_line = sliced(replace(file, read_as=JSON_LINES), loading, size)
        slices = [replace(each, read_as=format_) for each in by_line]
    options = loading.options | {"text_column": first.text_column}
    return slices, replace(reading, loading=replace(loading, options=options))
