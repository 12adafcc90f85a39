"""A load divided into tasks that other machines can read, each without the others.

Small files go together. A large one is divided into slices that give what the whole would.
"""

import codecs
import hashlib
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, groupby, pairwise
from pathlib import Path
from typing import Any, BinaryIO

from lmsql.core.errors import LmsqlError, option
from lmsql.readers.batches import Batch, batches_of
from lmsql.readers.documents.languages import checked_for_language
from lmsql.readers.documents.prose import has_broken_words, seems_double_spaced
from lmsql.readers.documents.reading import Load, is_table
from lmsql.readers.documents.stream import Item
from lmsql.readers.documents.table_rows import Frame, Surveyed
from lmsql.readers.formats.detection import TRANSCRIPT, is_plain_text
from lmsql.readers.formats.exported_tokens import is_exported
from lmsql.readers.options import Loading
from lmsql.readers.passages import in_passages
from lmsql.readers.sources.decoding import NoTextError, decode, read_bytes, with_encoding
from lmsql.readers.sources.finding import Slice, Source, printable
from lmsql.readers.sources.rejects import Rejects
from lmsql.readers.sources.remarks import Remarks
from lmsql.readers.tables.column_types import ColumnType
from lmsql.readers.tables.columns import Columns, Survey, with_named_columns
from lmsql.readers.tables.reading import stream_table
from lmsql.readers.tables.table import Table
from lmsql.tokenize.sentences import last_boundary
from lmsql.tokenize.tokenizer import Tokenizer

# In these, the byte 10 is always a line's end, and reading can start after it.
_RESUMABLE = re.compile(r"utf-8|ascii|iso8859-|cp125|mac-|koi8-")
# How far before its aim the end of a slice of prose is sought.
_WINDOW = 200_000

# Past this many, tasks grow instead, since each keeps a vocabulary of its own.
_MOST_TASKS = 4096
# What a file on the web is taken to hold.
_UNKNOWN_BYTES = 16 << 20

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
            loading = self.load.loading
            batches = batches_of(chain([first], items), loading.tokenizer)
            yield from in_passages(batches, loading.passage, loading.tokenizer)

    def items(self) -> Iterator[Item]:
        loading = self.load.loading
        if not self.tables:
            remarks = self.load.remarks
            yield from self.load.files(
                replace(seen(each), remarks=remarks) for each in self.sources
            )
        for source, table in zip(self.sources, self.tables, strict=False):
            # The survey has already made its remarks, and set the broken records aside.
            again = replace(source, remarks=Remarks(), rejects=source.rejects and Rejects())
            frames = _frames(again, loading, lambda _: None)
            yield from table.documents((Frame.of(each, loading) for each in frames), loading)


def shared_files(given: Sequence[object], load: Load) -> list[Source] | None:
    return shared(load.sources(given))


def shared(sources: Iterable[object]) -> list[Source] | None:
    """The sources, by paths that hold anywhere. None if only this process can read one."""
    files = []
    for source in sources:
        if not (isinstance(source, Source) and source.can_reopen):
            return None
        if source.stored and not source.remote:
            return None
        resolved = None if source.remote else Path(source.path).resolve()
        files.append(replace(source, resolved=resolved, remarks=Remarks()))
    return files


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
    return _UNKNOWN_BYTES if (size := source.size) is None else size


def runs_of(sources: list[Source], size: int) -> list[list[Source]]:
    """Small files go together, and a slice alone."""
    starts = set(_starts_of_runs((size if each.slice else _size(each) for each in sources), size))
    starts |= {place for place, each in enumerate(sources) if each.slice}
    return [sources[start:end] for start, end in pairwise([*sorted(starts), len(sources)])]


def seen(source: Source) -> Source:
    if not (source.remote or source.place.exists()):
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
    rejected: list[tuple[str, str]]


def _surveys(loading: Loading, run: list[Source]) -> list[_Findings]:
    found = []
    for source in map(seen, run):
        digest, survey, remarks = hashlib.sha256(), Survey(), Remarks()
        rejects = Rejects()
        own = replace(source, remarks=remarks, rejects=source.rejects and rejects)
        try:
            for frame in _frames(own, loading, digest.update):
                survey.learn(frame, loading)
            checksum = None if source.slice else digest.hexdigest()
            found.append(_Findings(survey, checksum, remarks, rejects.held))
        except NoTextError as error:
            found.append(_Findings(error, None, remarks, rejects.held))
    return found


def _table_tasks(runs: list[list[Source]], load: Load, distribute: Distribute) -> list[Task]:
    surveys = chain.from_iterable(distribute(partial(_surveys, load.loading), runs, "Surveying"))
    sources = list(chain.from_iterable(runs))
    starts = [place for place, each in enumerate(sources) if each.opens]
    kinds: dict[str, ColumnType] = {}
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
    source: Source, slices: list[_Findings], load: Load, kinds: dict[str, ColumnType]
) -> list[Surveyed]:
    whole, firsts = Survey(), []
    for found in slices:
        load.remarks.join(found.remarks)
        for fault, text in found.rejected:
            assert load.loading.rejects
            load.loading.rejects.add(fault, text)
        if isinstance(found.survey, NoTextError):
            raise found.survey
        firsts.append(load.rows + whole.rows + load.loading.first_row)
        whole.join(found.survey)
    columns = Columns.of(whole, source.name, load.loading, kinds, load.remarks)
    load.rows += whole.rows
    path, is_chat = printable(source.path), source.suffix == ".whatsapp"
    return [Surveyed(path, slices[0].checksum, columns, first, is_chat) for first in firsts]


def sliced(source: Source, loading: Loading, size: int) -> list[Source]:
    """Slices of about `size` bytes, or the source alone if it cannot be divided."""
    if not source.can_seek:
        return [source]
    if source.suffix == ".parquet":
        return _slices(source, _row_groups(source, size), None)
    is_prose = (
        is_plain_text(source)
        and not loading.passage
        and not loading.options.get("chapters")
        and not (loading.options.get("turns") or source.suffix == TRANSCRIPT)
        and not loading.options.get("double_spaced")
        and not is_exported(source, loading)
    )
    encoding = _resumable_encoding(source, loading)
    if encoding is None or not (is_prose or source.suffix in (".jsonl", ".ndjson")):
        return [source]
    end_near: Callable[[BinaryIO, int], int] = _after_line
    if is_prose:
        end_near = partial(_after_sentence, encoding=encoding, tokenizer=loading.tokenizer)
    total = _size(source)
    count = math.ceil(total / size)
    with source.open() as file:
        edges = {end_near(file, total * number // count) for number in range(1, count)}
    return _slices(source, sorted({0, *edges, total}), encoding)


def _slices(source: Source, edges: list[int], encoding: str | None) -> list[Source]:
    if len(edges) < 3:
        return [source]
    return [
        replace(source, slice=Slice(start, end, end == edges[-1], encoding))
        for start, end in pairwise(edges)
    ]


def _resumable_encoding(source: Source, loading: Loading) -> str | None:
    try:
        blocks = read_bytes(source, lambda _: None)
        blocks, encoding = with_encoding(blocks, source.name, loading.encoding)
        opening = next(decode(blocks, source.name, encoding))
    except LmsqlError:  # Whoever reads the whole file will say why.
        return None
    # No later slice could tell.
    if seems_double_spaced(opening, loading) or has_broken_words(opening, source, loading):
        return None
    name = codecs.lookup(encoding).name.removesuffix("-sig")
    return name if _RESUMABLE.match(name) else None


def _after_line(file: BinaryIO, aim: int) -> int:
    file.seek(aim)
    while (line := file.readline(_WINDOW)) and not line.endswith(b"\n"):
        pass
    return file.tell()


def _after_sentence(file: BinaryIO, aim: int, encoding: str, tokenizer: Tokenizer) -> int:
    """Just after a sentence's last character, with more text to come; 0 if there is none near."""
    start = file.seek(max(0, aim - _WINDOW))
    # Bytes of a character that the window splits come back as they were.
    block = file.read(aim - start).decode(encoding, "surrogateescape")
    spaces = tokenizer.spaces
    whole = re.sub("[\udc80-\udcff]", " ", block).rstrip(spaces)
    before = whole[: last_boundary(whole, tokenizer)].rstrip(spaces)
    return start + len(block[: len(before)].encode(encoding, "surrogateescape")) if before else 0


def _row_groups(source: Source, size: int) -> list[int]:
    import pyarrow.parquet

    try:
        with source.open() as file:
            metadata = pyarrow.parquet.read_metadata(file)
    except (pyarrow.ArrowException, OSError):
        return []
    sizes = [metadata.row_group(each).total_byte_size for each in range(metadata.num_row_groups)]
    return [*_starts_of_runs(sizes, size), len(sizes)]


def _starts_of_runs(sizes: Iterable[int], least: int) -> list[int]:
    """Where to split a list so that each run but the last has sizes that sum to `least`."""
    starts, held = [], least
    for place, size in enumerate(sizes):
        if held >= least:
            starts.append(place)
            held = 0
        held += size
    return starts
