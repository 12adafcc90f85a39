"""The `metadata` option: a sheet with a row for each source file, joined by the file's name."""

import os
import posixpath
import unicodedata
from itertools import takewhile
from pathlib import Path

import polars as pl

from lmsql.core.errors import LmsqlError
from lmsql.core.notices import counted, guessed
from lmsql.readers.documents.stream import METADATA
from lmsql.readers.sources.archives import COMPRESSIONS
from lmsql.readers.sources.finding import Tally
from lmsql.readers.tables.column_types import typed_cells
from lmsql.readers.tables.names import column_names, listed
from lmsql.readers.tables.reading import read_table
from lmsql.readers.tables.table import as_text

_KEY_HEADERS = ["file", "filename", "file_name", "path", "filepath", "file_path"]


class Sheet:
    """The names are in a column such as `file`, or else in the first that names a source."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._table = read_table(path)
        self._folder = Path(path).parent
        self._typed = typed_cells(self._table)
        named = [header for name in _KEY_HEADERS if (header := self._table.find(name))]
        self._indexes = {each: self._index(each) for each in named[:1] or self._typed.columns}
        self._key: str | None = None
        if named:
            self._settle(named[0])
        self._used: set[int] = set()
        self._unmatched = Tally()
        self._last_source = ""

    def joined(self, endings: pl.DataFrame) -> pl.DataFrame:
        """The endings with their files' rows, which override what a file says of itself."""
        sources = endings["source"].unique(maintain_order=True).to_list()
        found = [self._row_of(source) for source in sources]
        if self._key is None or endings.is_empty():
            return endings
        rows = endings["source"].replace_strict(sources, found, return_dtype=pl.UInt32)
        title = self._table.find("title")
        names = column_names(
            [each for each in self._typed.columns if each not in (self._key, title)]
        )
        columns = [self._typed[header].alias(METADATA + name) for header, name in names.items()]
        if title:
            columns.append(as_text(self._table.cells[title]).alias("title"))
        return endings.with_columns(_over(each.gather(rows), endings) for each in columns)

    def tell(self) -> None:
        name = self._table.name
        if not self._used or self._key is None:
            raise LmsqlError(
                f"No row of {name} names a file that was read, such as '{self._last_source}'. Put "
                f"the files' names in a column named 'file'. It has {listed(self._typed.columns)}."
            )
        self._unmatched.tell(
            f"There is no row in {name.replace('{', '{{').replace('}', '}}')} for {{}}"
        )
        if unused := [row for row in range(self._typed.height) if row not in self._used]:
            first = as_text(self._table.cells[self._key])[unused[0]] or ""
            guessed(
                f"No file matches {counted(len(unused), 'row')} of {name}; the first is "
                f"'{first}' on {self._table.unit} {self._table.lines[unused[0]]:,}."
            )

    def _index(self, header: str) -> dict[str, list[int]]:
        """From a name to the rows that have it."""
        cells = as_text(self._table.cells[header])
        names = {row: _plain(cell) for row, cell in enumerate(cells) if cell}
        # A folder that all rows share, and that is not here, is where the files once were.
        folders = [name.split("/")[:-1] for name in names.values()]
        shared = len(
            list(takewhile(lambda level: len(set(level)) == 1, zip(*folders, strict=False)))
        )
        written = (cells.drop_nulls().first() or "") if shared else ""
        folder = "/".join(str(written).replace("\\", "/").split("/")[:shared])
        if shared and any(os.access(base / folder, os.F_OK) for base in (Path(), self._folder)):
            shared = 0
        index: dict[str, list[int]] = {}
        for row, name in names.items():
            index.setdefault(name.split("/", shared)[-1].lstrip("/"), []).append(row)
        return index

    def _settle(self, header: str) -> None:
        self._key, self._indexes = header, {header: self._indexes[header]}
        for name, rows in self._indexes[header].items():
            self._refuse_several(rows, name)

    def _row_of(self, source: str) -> int | None:
        is_new, self._last_source = source != self._last_source, source
        for names in _names_of(source):
            for header, index in self._indexes.items():
                if rows := sorted({row for each in names for row in index.get(each, [])}):
                    if self._key is None:
                        self._settle(header)
                    self._refuse_several(rows, source)
                    self._used.add(rows[0])
                    return rows[0]
        if is_new:
            self._unmatched.add(source)
        return None

    def _refuse_several(self, rows: list[int], name: str) -> None:
        if len(rows) > 1:
            table = self._table
            raise LmsqlError(
                f"Both {table.unit} {table.lines[rows[0]]:,} and {table.place(rows[1])} are about "
                f"'{name}'. Keep one row for each file."
            )


def _plain(name: str) -> str:
    folded = unicodedata.normalize("NFC", name).strip().casefold()
    return posixpath.normpath(folded.replace("\\", "/"))


def _names_of(source: str) -> list[list[str]]:
    """A file's names with and without its suffix, from all of its folders down to none."""
    paths = [_plain(str(Path(source).absolute()))]
    if paths[0].endswith(tuple(COMPRESSIONS)):
        paths.append(paths[0].rpartition(".")[0])
    paths.append(posixpath.splitext(paths[-1])[0])
    depths = range(1, paths[0].count("/") + 1)
    return [[path.split("/", depth)[-1] for path in paths] for depth in depths]


def _over(given: pl.Series, endings: pl.DataFrame) -> pl.Series:
    if given.name not in endings:
        return given
    own = endings[given.name]
    if own.dtype != given.dtype and not (own.dtype.is_numeric() and given.dtype.is_numeric()):
        given, own = as_text(given), as_text(own)
    return given.fill_null(own)
