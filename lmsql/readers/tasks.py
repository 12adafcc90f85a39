"""A load divided into tasks that other machines can read, each without the others."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, groupby, pairwise
from pathlib import Path
from typing import Any

from lmsql.core.errors import LmsqlError, option
from lmsql.readers.batches import Batch, batches_of
from lmsql.readers.documents.languages import checked_for_language
from lmsql.readers.documents.reading import Load, is_table
from lmsql.readers.documents.stream import Item
from lmsql.readers.documents.table_rows import Frame, Surveyed
from lmsql.readers.options import Loading
from lmsql.readers.slicing import sliced, starts_of_runs
from lmsql.readers.sources.decoding import NoTextError
from lmsql.readers.sources.finding import STANDARD_INPUT, Source, printable
from lmsql.readers.sources.remarks import Remarks
from lmsql.readers.tables.column_types import Columns, Survey, with_named_columns
from lmsql.readers.tables.kinds import Kind
from lmsql.readers.tables.reading import stream_table
from lmsql.readers.tables.table import Table

# Past this many, tasks grow instead, since each keeps a vocabulary of its own.
_MOST_TASKS = 4096

# Runs a function on each item, wherever it likes, under a description.
Distribute = Callable[[Callable[[Any], Any], Sequence[Any], str], list[Any]]


@dataclass(frozen=True)
class Task:
    """Whole files or one slice. Each table comes with what the survey of all of them settled."""

    load: Load
    sources: list[Source]
    tables: Sequence[Surveyed] = ()

    @property
    def continues_a_document(self) -> bool:
        return not self.tables and not self.sources[0].opens

    def anew(self, loading: Loading) -> "Task":
        return replace(self, load=Load(loading))

    def batches(self) -> Iterator[Batch]:
        """What there is to tell of them collects in `load`."""
        items = checked_for_language(self.items(), self.load.loading, self.load.remarks)
        if (first := next(items, None)) is not None:
            yield from batches_of(chain([first], items), self.load.loading.tokenizer)

    def items(self) -> Iterator[Item]:
        loading = self.load.loading
        if not self.tables:
            remarks = self.load.remarks
            yield from self.load.files(
                replace(seen(each), remarks=remarks) for each in self.sources
            )
        for source, table in zip(self.sources, self.tables, strict=False):
            # The survey has already made its remarks.
            frames = _frames(replace(source, remarks=Remarks()), loading, lambda _: None)
            yield from table.documents((Frame.of(each, loading) for each in frames), loading)


def shared_files(given: Sequence[object], load: Load) -> list[Source] | None:
    return shared(load.sources(given))


def shared(sources: Iterable[object]) -> list[Source] | None:
    """The sources, by paths that hold anywhere. None if only this process can read one."""
    files = []
    for source in sources:
        if not isinstance(source, Source) or source.stored or source.path == STANDARD_INPUT:
            return None
        files.append(replace(source, resolved=Path(source.path).resolve(), remarks=Remarks()))
    return files if all(each.place.is_file() for each in files) else None


def divided(files: list[Source], task_bytes: int, load: Load, distribute: Distribute) -> list[Task]:
    """In reading order."""
    size = task_size(files, task_bytes)
    large = [each for each in files if _size(each) > size]
    parts = distribute(partial(_sliced, load.loading, size), large, "Slicing large files")
    slices = dict(zip(large, parts, strict=True))
    tasks = []
    for are_tables, sources in groupby(files, is_table):
        runs = runs_of([part for each in sources for part in slices.get(each, [each])], size)
        if are_tables:
            tasks += _table_tasks(runs, load, distribute)
        else:
            tasks += [Task(Load(load.loading), run) for run in runs]
    return tasks


def task_size(files: list[Source], task_bytes: int) -> int:
    return max(task_bytes, sum(map(_size, files)) // _MOST_TASKS)


def _size(source: Source) -> int:
    return source.place.stat().st_size


def runs_of(sources: list[Source], size: int) -> list[list[Source]]:
    """Small files go together, and a slice alone."""
    starts = set(starts_of_runs((size if each.slice else _size(each) for each in sources), size))
    starts |= {place for place, each in enumerate(sources) if each.slice}
    return [sources[start:end] for start, end in pairwise([*sorted(starts), len(sources)])]


def seen(source: Source) -> Source:
    if not source.place.exists():
        raise LmsqlError(
            f"The executors cannot see {source.place}. Put it on a shared file system, or add it "
            f"with {option('engine', 'duckdb')}."
        )
    return source


def _sliced(loading: Loading, size: int, source: Source) -> list[Source]:
    return sliced(seen(source), loading, size)


def _frames(source: Source, loading: Loading, observe: Callable[[bytes], None]) -> Iterator[Table]:
    frames = stream_table(source, loading.options, observe)
    return (with_named_columns(frame, loading) for frame in frames if frame.cells.height)


@dataclass(frozen=True)
class _Findings:
    """Of a table, or of a slice of one."""

    survey: Survey | NoTextError
    checksum: str | None
    remarks: Remarks


def _surveys(loading: Loading, run: list[Source]) -> list[_Findings]:
    found = []
    for source in map(seen, run):
        digest, survey, remarks = hashlib.sha256(), Survey(), Remarks()
        try:
            for frame in _frames(replace(source, remarks=remarks), loading, digest.update):
                survey.learn(frame, loading)
            found.append(_Findings(survey, None if source.slice else digest.hexdigest(), remarks))
        except NoTextError as error:
            found.append(_Findings(error, None, remarks))
    return found


def _table_tasks(runs: list[list[Source]], load: Load, distribute: Distribute) -> list[Task]:
    surveys = chain.from_iterable(distribute(partial(_surveys, load.loading), runs, "Surveying"))
    sources = list(chain.from_iterable(runs))
    starts = [place for place, each in enumerate(sources) if each.opens]
    kinds: dict[str, Kind] = {}
    tables: list[Surveyed | None] = []
    for start, end in pairwise([*starts, len(sources)]):
        whole = replace(sources[start], slice=None)
        own = [next(surveys) for _ in range(start, end)]
        with load.skipping(whole):
            tables += _settled(whole, own, load, kinds)
        tables += [None] * (end - len(tables))
    settled = iter(tables)
    kept = [[(each, table) for each in run if (table := next(settled))] for run in runs]
    return [
        Task(Load(load.loading), [source for source, _ in run], [table for _, table in run])
        for run in kept
        if run
    ]


def _settled(
    source: Source, slices: list[_Findings], load: Load, kinds: dict[str, Kind]
) -> list[Surveyed]:
    whole, firsts = Survey(), []
    for found in slices:
        load.remarks.join(found.remarks)
        if isinstance(found.survey, NoTextError):
            raise found.survey
        firsts.append(load.rows + whole.rows + load.loading.first_row)
        whole.join(found.survey)
    columns = Columns.of(whole, source.name, load.loading, kinds, load.remarks)
    load.rows += whole.rows
    path = printable(source.path)
    return [Surveyed(path, slices[0].checksum, columns, first) for first in firsts]
