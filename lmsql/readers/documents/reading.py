"""Sources to one stream of text in pieces, each document followed by what is known about it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryFile

from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import notice, warn
from lmsql.readers.documents.prose import read_prose
from lmsql.readers.documents.stream import Item
from lmsql.readers.documents.table_rows import TableDocuments
from lmsql.readers.formats.detection import TABLES, TOKEN_A_LINE, by_content, is_plain_text
from lmsql.readers.formats.exported_tokens import is_exported
from lmsql.readers.options import Loading
from lmsql.readers.sources.decoding import NoTextError
from lmsql.readers.sources.finding import Source, Tally, find_sources, is_documentation, printable
from lmsql.readers.sources.remarks import Remark, Remarks
from lmsql.readers.tables.columns import NoColumnError
from lmsql.readers.tables.reading import warn_of_unused

_DOCUMENTATION = Remark(
    "Counted what may only describe the other files as text, in {files}",
    "To leave a file out, move it or name the others with a pattern.",
)


class Load:
    """One load, and what it has to tell at its end."""

    def __init__(self, loading: Loading) -> None:
        self.loading = loading
        self._skipped, self._trimmed = Tally(), Tally()
        self.remarks = Remarks()
        # Of all tables so far. Rows are numbered across tables, so that shards repeat no id.
        self.rows = 0
        self._suffixes: set[str] = set()
        self._found = False
        self._column_error: NoColumnError | None = None

    def documents(self, given: Sequence[object]) -> Iterator[Item]:
        """From whatever `find_sources` takes, and frames in memory."""
        require(bool(given), "Name at least one file or folder, or - for standard input.")
        for are_tables, sources in groupby(self.sources(given), is_table):
            read = self._tables if are_tables else self.files
            yield from read(sources)
        self.tell(given)

    def join(self, later: "Load") -> None:
        """Take on what another process has to tell of its share."""
        self._skipped.join(later._skipped)
        self._trimmed.join(later._trimmed)
        self.remarks.join(later.remarks)
        self._found |= later._found

    def tell(self, given: Sequence[object]) -> None:
        self.remarks.tell()
        if self._column_error and not self._found:
            raise self._column_error
        self._skipped.tell("Skipped {} (hidden, empty, not text, or about the other files)")
        self._trimmed.tell("Removed Project Gutenberg's header and licence from {}")
        if not self._found:
            folders = ", ".join(printable(str(name)) for name in given)
            raise LmsqlError(f"There is no text in {folders}. Name a folder with plain text files.")
        if self._column_error:
            warn(f"A table was skipped. {self._column_error.message}")
        options = self.loading.options
        if not self.rows and (options.get("text_column") or options.get("id_column")):
            warn(
                f"No source is a table, so {option('text_column')} and {option('id_column')} had "
                "no effect."
            )
        warn_of_unused(options, self._suffixes)
        if self.rows and options.get("chapters"):
            notice(f"{option('chapters', True)} does not divide the rows of a table.")
        if self.rows and options.get("turns") and ".whatsapp" not in self._suffixes:
            warn(f"{option('turns', True)} does not divide a table's rows. Give a file for each.")

    def sources(self, given: Sequence[object]) -> Iterator[object]:
        for are_names, group in groupby(given, lambda each: isinstance(each, str | os.PathLike)):
            if are_names:
                names = [each for each in group if isinstance(each, str | os.PathLike)]
                found = find_sources(names, self._skipped)
                yield from (self._taken(each) for each in found if not self._is_sheet(each))
            else:
                yield from group

    def _taken(self, found: Source) -> Source:
        read_as = self.loading.options.get("input_format")
        source = replace(found, read_as=read_as, remarks=self.remarks)
        if not read_as and not self.loading.tokenizer.is_verbatim:
            is_tokens = is_plain_text(source) and is_exported(source, self.loading)
            source = source if is_tokens else by_content(source)
        if is_table(source):
            source = replace(source, rejects=self.loading.rejects)
        self._suffixes.add(source.suffix)
        if source.in_folder and is_documentation(source.file_name):
            self.remarks.add(_DOCUMENTATION, source.name)
        return source

    def _is_sheet(self, source: Source) -> bool:
        """The sheet of metadata often lies among the files that it describes."""
        sheet = self.loading.options.get("metadata")
        if sheet is None or not source.in_folder:
            return False
        return Path(source.path).resolve() == Path(sheet).resolve()

    def files(self, sources: Iterable[object]) -> Iterator[Item]:
        for source in sources:
            assert isinstance(source, Source)
            with self.skipping(source):
                if source.suffix in TOKEN_A_LINE:
                    from lmsql.readers.formats.token_lines import read_token_lines

                    yield from read_token_lines(source, self.loading)
                else:
                    yield from read_prose(source, self.loading, self._trimmed)

    def _tables(self, sources: Iterable[object]) -> Iterator[Item]:
        with TemporaryFile(prefix="lmsql-") as spool:
            tables = TableDocuments(spool, self.loading, self.remarks)
            for source in sources:
                with self.skipping(source):
                    self.rows += tables.hold(source, self.rows + self.loading.first_row)
            yield from tables.documents()

    @contextmanager
    def skipping(self, source: object) -> Iterator[None]:
        """A source with no text is an error if it was named, and skipped if it was found."""
        try:
            yield
            self._found = True
        except LmsqlError as error:
            is_found = isinstance(source, Source) and source.in_folder
            if not (is_found and isinstance(error, NoTextError)):
                self.remarks.tell()  # A wrong guess may be the cause.
                raise
            assert isinstance(source, Source)
            self._skipped.add(source.path)
            if isinstance(error, NoColumnError):
                self._column_error = self._column_error or error


def is_table(source: object) -> bool:
    """Whatever is not a file is a frame in memory."""
    return not isinstance(source, Source) or source.suffix in TABLES
