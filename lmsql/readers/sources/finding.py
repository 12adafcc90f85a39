"""From the names that a user gives to the files that they mean, in a fixed order, less clutter."""

import glob
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import IO, TYPE_CHECKING, BinaryIO, cast

from lmsql.core.errors import LmsqlError, require, suggest
from lmsql.core.notices import counted, guessed
from lmsql.core.outputs import check_inputs
from lmsql.core.parameters import Address, is_address, located
from lmsql.core.threads import interrupt_reads
from lmsql.readers.sources import archives
from lmsql.readers.sources.archives import COMPRESSIONS, Allowance
from lmsql.readers.sources.rejects import Rejects
from lmsql.readers.sources.remarks import AT_ONCE, Remarks

if TYPE_CHECKING:
    from lmsql.readers.sources.remote import Remote

STANDARD_INPUT = "-"
_GUTENBERG = "gutenberg:"

_BOOK = re.compile(rf"{_GUTENBERG}0*([1-9][0-9]{{0,8}})")
_WILDCARD = re.compile(r"[*?[]")

# The files and folders that systems and programs keep for their own use.
_HOUSEKEEPING = re.compile(
    r"""
      \..* | __macosx | icon\r | .*\.webloc                 # Unix and macOS
    | desktop\.ini | (eh)?thumbs\.db | .*\.(lnk|url)        # Windows
    | \$recycle\.bin | system\ volume\ information | .*:zone\.identifier
    | ~\$.* | .*~ | \#.*\# | .*\.(bak|swp)                  # Editors' locks and backups
    | __pycache__ | @eadir
    | _success | _(common_)?metadata | _(started|committed)_\d+ | .*\.crc     # Spark
    | dataset_(infos?|dict)\.json | cache-[0-9a-f]{16}\.arrow                 # Hugging Face
    | dataset-metadata\.json | datapackage\.json | croissant\.json            # Data catalogues
    | (md5|sha\d+)sums(\.txt)? | .*\.(md5|sha\d+)
    """,
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_DOCUMENTATION = re.compile(
    r"(read_?me|licen[cs]e|copying|citation|changelog|contributing)(\.(md|txt|rst|cff|bib|html))?"
    r"|state\.json",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Slice:
    """Some of a file: a range of its bytes in the encoding found for it, or of its row groups."""

    start: int
    end: int
    is_last: bool
    encoding: str | None


@dataclass(frozen=True)
class Source:
    """A file here or in a store, a member of an archive, a downloaded book, or standard input."""

    path: str
    id: str
    # Found rather than named, so it is skipped if it holds no text.
    in_folder: bool = False
    # Opens the bytes, where `path` is not their place on disk.
    stored: Callable[[], IO[bytes]] | None = None
    # Shared by everything inside one archive.
    allowance: Allowance | None = None
    # The path in full, for a reader in another process.
    resolved: Path | None = None
    slice: Slice | None = None
    # The suffix that `input_format` puts in place of its own.
    read_as: str | None = None
    # Where its readers say what they guessed.
    remarks: Remarks = field(default=AT_ONCE, compare=False)
    # Where a table's broken records go, if they are not to stop the load.
    rejects: Rejects | None = field(default=None, compare=False)

    @property
    def place(self) -> Path:
        return self.resolved or Path(self.path)

    @property
    def remote(self) -> "Remote | None":
        """The file in a store, as opposed to a member of an archive there."""
        return cast("Remote", self.stored) if hasattr(self.stored, "address") else None

    @property
    def size(self) -> int | None:
        """That of a file as it is stored. The web does not say."""
        return self.remote.size if self.remote else self.place.stat().st_size

    @property
    def opens(self) -> bool:
        """Whether it has the start of its file."""
        return self.slice is None or self.slice.start == 0

    @property
    def closes(self) -> bool:
        return self.slice is None or self.slice.is_last

    @property
    def file_name(self) -> str:
        """Its name without folders or a compression suffix: `a.txt` for `books/a.txt.gz`."""
        return printable(PurePath(_uncompressed(self.path)).name)

    @property
    def suffix(self) -> str:
        """The format's suffix in lower case, such as `.csv`; empty if there is none."""
        return self.read_as or _suffix(_uncompressed(self.path))

    @property
    def name(self) -> str:
        """What a message calls it."""
        if self.slice and self.slice.encoding and not self.opens:
            return f"{printable(self.path)} (counting from byte {self.slice.start + 1:,})"
        return "standard input" if self.path == STANDARD_INPUT else printable(self.path)

    def open(self) -> AbstractContextManager[BinaryIO]:
        """The decompressed bytes, as a stream that may not be seekable."""
        if self.path == STANDARD_INPUT:
            interrupt_reads()
            return nullcontext(sys.stdin.buffer)
        if self.stored is None and is_address(self.path):  # One that an option names.
            return _one_at(self.path).open()
        if self.remote and self.can_seek:
            return self.remote()
        if self.stored is None:
            check_inputs([self.place])
        if self.is_plain_file:
            try:
                return self.place.open("rb")
            except OSError as error:
                raise unreadable(self.name, error) from error
        stored = self.stored or (lambda: self.place.open("rb"))
        return archives.unpacked(stored, _suffix(self.path), self.name, self.allowance)

    @contextmanager
    def local(self) -> Iterator[Path]:
        """A file of the decompressed bytes, for formats that are not read from front to back."""
        if self.is_plain_file and self.place.is_file():
            with self.open():
                yield self.place
            return
        with TemporaryDirectory(prefix="lmsql-", ignore_cleanup_errors=True) as folder:
            copy = Path(folder, "copy" + self.suffix)
            with self.open() as stream, copy.open("wb") as file:
                archives.copy(stream, file, self.name)
            yield copy

    @property
    def can_reopen(self) -> bool:
        """Unlike a pipe."""
        return self.stored is not None or (self.path != STANDARD_INPUT and self.place.is_file())

    @property
    def can_seek(self) -> bool:
        if self.remote:
            return self.remote.can_seek and _suffix(self.path) not in (*COMPRESSIONS, ".zip")
        return self.is_plain_file

    @property
    def is_plain_file(self) -> bool:
        is_packed = self.stored is not None or _suffix(self.path) in COMPRESSIONS
        return not is_packed and self.path != STANDARD_INPUT


class Tally:
    """Files to tell the user about in one line: how many, and the first few by name."""

    SHOWN = 3

    def __init__(self) -> None:
        self.count = 0
        self._names: list[str] = []

    def add(self, name: str) -> None:
        self.count += 1
        if self.count <= self.SHOWN:
            self._names.append(printable(name))

    def join(self, later: "Tally") -> None:
        self.count += later.count
        self._names = [*self._names, *later._names][: self.SHOWN]

    def tell(self, message: str, say: Callable[[str], None] = guessed) -> None:
        """Give the notice, with `{}` standing for '2 files', unless there are none."""
        if self.count:
            more = f" and {self.count - self.SHOWN:,} more" if self.count > self.SHOWN else ""
            files = counted(self.count, "file")
            say(f"{message.format(files)}: {', '.join(self._names)}{more}.")


def printable(path: str) -> str:
    """A file's name may hold bytes that are not UTF-8, which no table can store."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def names_a_source(name: str) -> bool:
    """Whether it is an existing path, `-`, a glob that matches, an address, or `gutenberg:N`."""
    if name == STANDARD_INPUT or _BOOK.fullmatch(name) or is_address(name) or _exists(name):
        return True
    return next(_matches(name), None) is not None


def find_sources(names: Sequence[str | os.PathLike[str]], skipped: Tally) -> Iterator[Source]:
    """Every name is checked before the first is read, so that a typo costs no long load."""
    paths = [located(os.fspath(name)) for name in names]
    require(paths.count(STANDARD_INPUT) < 2, "Standard input (-) can be read only once.")
    try:
        for path in paths:
            if not names_a_source(path):
                raise _missing(path)
        here = (path for path in paths if not is_address(path))
        check_inputs(each.path for path in here for each in _named(path, Tally()))
        for path, elsewhere in [(path, _elsewhere(path, skipped)) for path in paths]:
            found = _named(path, skipped) if elsewhere is None else elsewhere
            for source in _without_documentation(found, skipped):
                yield from _contents(source, skipped)
    except OSError as error:
        raise unreadable(printable(error.filename or path), error) from error


def files_meant(name: str) -> Iterator[str]:
    """The files on this machine that a path, a folder or a glob stands for."""
    return (source.path for source in _named(name, Tally()))


def unreadable(name: str, error: OSError) -> LmsqlError:
    return LmsqlError(f"Cannot read {name}: {error.strerror}. Check the path and its permissions.")


def _suffix(path: str) -> str:
    return PurePath(path).suffix.lower()


def _uncompressed(path: str) -> str:
    suffix = _suffix(path)
    return path[: -len(suffix)] if suffix in COMPRESSIONS else path


def _stem(path: str) -> str:
    path = _uncompressed(path)
    return path.removesuffix(PurePath(path).suffix)


def _exists(path: str) -> bool:
    # Unlike Path.exists, this takes an empty or overlong name for a missing one.
    return os.path.exists(path)  # noqa: PTH110


def _matches(pattern: str) -> Iterator[str]:
    if _WILDCARD.search(pattern):
        yield from glob.iglob(os.path.expanduser(pattern), recursive=True)  # noqa: PTH111, PTH207


def _missing(path: str) -> LmsqlError:
    if path.startswith(_GUTENBERG):
        return LmsqlError(f"'{printable(path)}' is not a book. Give its number: {_GUTENBERG}84.")
    if _WILDCARD.search(path):
        return LmsqlError(f"No file matches '{printable(path)}'. Check the folder and the suffix.")
    folder = Path(path).parent
    neighbours = [each.name for each in folder.iterdir()] if folder.is_dir() else []
    remedy = suggest(Path(path).name, neighbours) or " Check the path."
    return LmsqlError(printable(f"There is no file or folder '{path}'.{remedy}"))


def _elsewhere(name: str, skipped: Tally) -> list[Source] | None:
    """None for what is on this machine."""
    if book := _BOOK.fullmatch(name):
        return [_book(int(book[1]))]
    return list(_in_store(name, skipped)) if isinstance(name, Address) else None


def _in_store(address: Address, skipped: Tally) -> Iterator[Source]:
    """They get the ids that they would on a disk, and the same are skipped."""
    from urllib.parse import unquote

    from lmsql.readers.sources.remote import remote_files

    pattern = address.rpartition("/")[2]
    for file, inside in remote_files(address):
        if inside is None:
            name = PurePath(file.name).name
            yield Source(file.name, _stem(name if file.can_seek else unquote(name)), stored=file)
            continue
        *folders, name = inside.split("/")
        is_matched = fnmatchcase(name, pattern) and not name.startswith(".")
        is_hidden = any(map(_HOUSEKEEPING.fullmatch, folders))
        if is_hidden or _is_unasked(name, pattern if is_matched else "*"):
            skipped.add(file.name)
        else:
            yield Source(file.name, _stem(inside), in_folder=True, stored=file)


def _one_at(address: str) -> Source:
    found = _elsewhere(located(address), Tally()) or []
    require(len(found) == 1, f"'{address}' is {counted(len(found), 'file')}. Name one.")
    return found[0]


def _book(number: int) -> Source:
    from lmsql.readers.sources.downloads import cached_book

    name, path = f"{_GUTENBERG}{number}", cached_book(number)
    check_inputs([path])
    return Source(name, name, stored=lambda: path.open("rb"))


def _named(path: str, skipped: Tally) -> Iterator[Source]:
    if path == STANDARD_INPUT:
        yield Source(path, "stdin")
    elif not _exists(path):
        yield from _matched(path, skipped)
    elif Path(path).is_dir():
        yield from _walk(path, "", skipped)
    else:
        yield Source(path, _stem(Path(path).name))


def _matched(pattern: str, skipped: Tally) -> Iterator[Source]:
    """An id is the path from the first wildcard on, as if that folder had been named."""
    parts = Path(pattern).expanduser().parts
    fixed = len(list(takewhile(lambda part: not _WILDCARD.search(part), parts)))
    taken: Path | None = None
    for path in sorted(map(Path, _matches(pattern)), key=lambda path: path.parts):
        # `**` matches a folder and then everything in it.
        if taken is not None and path.is_relative_to(taken):
            continue
        taken = path
        inside = "".join(f"{part}/" for part in path.parts[fixed:])
        if path.is_dir():
            yield from _walk(str(path), inside, skipped)
        elif path.is_file() and not _is_unasked(path.name, parts[-1]):
            yield Source(str(path), _stem(inside[:-1]), in_folder=True)
        else:
            skipped.add(str(path))


def _is_unasked(name: str, pattern: str) -> bool:
    """`*` does not ask for backups or hidden files, but `*.bak` does. Nothing asks for a lock."""
    is_any = pattern in ("*", "**", "*.*")
    return bool(_HOUSEKEEPING.fullmatch(name)) if is_any else name.startswith("~$")


def _walk(folder: str, prefix: str, skipped: Tally) -> Iterator[Source]:
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    for entry in entries:
        visible = not _HOUSEKEEPING.fullmatch(entry.name)
        # A link to a folder could lead back to this one.
        if visible and entry.is_dir(follow_symlinks=False):
            yield from _walk(entry.path, f"{prefix}{entry.name}/", skipped)
        elif visible and entry.is_file():
            yield Source(entry.path, prefix + _stem(entry.name), in_folder=True)
        else:
            skipped.add(entry.path)


def _contents(source: Source, skipped: Tally, depth: int = 1) -> Iterator[Source]:
    """The source itself or, if it is a zip archive, its members."""
    if source.suffix != ".zip":
        yield source
        return
    if depth > archives.NESTING:
        raise LmsqlError(
            f"Cannot read {source.name}: archives are nested more than {archives.NESTING} deep. "
            "Unpack the outer ones first."
        )
    with source.open() as stream:
        archive, allowance = archives.open_zip(stream, source.name, source.allowance)
    prefix = f"{source.id}/" if source.in_folder else ""
    found = []
    for name, member in archives.members(archive):
        path = f"{source.path}/{name}"
        if any(_HOUSEKEEPING.fullmatch(part) and part != "." for part in name.split("/")):
            skipped.add(path)
        else:
            stored = partial(archive.open, member)
            found.append(Source(path, prefix + _stem(name), True, stored, allowance))
    for inner in _without_documentation(found, skipped):
        yield from _contents(inner, skipped, depth + 1)


def is_documentation(name: str) -> bool:
    return _DOCUMENTATION.fullmatch(name) is not None


def _without_documentation(found: Iterable[Source], skipped: Tally) -> Iterator[Source]:
    """Skip those that describe the other files, as README.md does beside Parquet shards.

    One may be a text too if it has the others' suffix, or if its name is commoner than they are.
    """
    named = [(source.file_name, source) for source in found]
    documentation = Counter(name for name, _ in named if is_documentation(name))
    suffixes = Counter(PurePath(name).suffix for name, _ in named if name not in documentation)
    others = suffixes.total()
    for name, source in named:
        if 0 < documentation[name] <= others and PurePath(name).suffix not in suffixes:
            skipped.add(source.path)
        else:
            yield source
