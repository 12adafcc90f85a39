"""Data files: naming them as lmsql's own, writing them, and verifying their checksums."""

import hashlib
import re
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import xxhash

from lmsql.core.errors import DamageError, LmsqlError, invocation
from lmsql.core.files import sync_file
from lmsql.core.parameters import DataFrame
from lmsql.storage.entries import DataFile

if TYPE_CHECKING:
    import polars as pl

CHECK = f"{invocation('check')} finds damaged files, and says what to drop."

# Work smaller than this is over before a warning would help.
_SMALL = 50_000_000


def new_id() -> str:
    return f"lmsql-{secrets.token_hex(8)}"


def own_paths(folder: Path, suffix: str = "") -> list[Path]:
    """What lmsql named in a folder. Nothing else there is ever deleted."""
    pattern = re.compile(r"\.?lmsql-[0-9a-f]{16}" + re.escape(suffix))
    return [path for path in folder.glob("*lmsql-*") if pattern.fullmatch(path.name)]


def own_tables(folder: Path) -> list[Path]:
    """The files in one of lmsql's folders that have a name of `Folder.file`'s."""
    pattern = re.compile(r"[\w-]+-\d+(-[0-9a-f]{16})?\.(parquet|bin|json|safetensors)")
    return [path for path in folder.iterdir() if pattern.fullmatch(path.name)]


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _xxh3_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_64).hexdigest()


def fault_in(root: Path, file: DataFile) -> str | None:
    """What is wrong with a file, having read all of it. A scratch file has no checksum."""
    if not file.sha256:
        return None
    path = root / file.path
    try:
        is_sound = _xxh3_of(path) == file.xxh3 if file.xxh3 else sha256_of(path) == file.sha256
    except FileNotFoundError:
        return "is missing"
    except OSError as error:
        return f"cannot be read ({error.strerror})"
    return None if is_sound else "has changed"


def verified(root: Path, owner: str, file: DataFile) -> Path:
    """The path of a file that matches its checksum."""
    if fault := fault_in(root, file):
        raise DamageError(
            f"'{owner}' is damaged: {root / file.path} {fault}. "
            f"Restore the file, or {invocation('drop', owner)} and make it again."
        )
    return root / file.path


def read_stored(path: Path, rows: int | None = None) -> DataFrame:
    """A file of the warehouse, or its first rows."""
    import polars as pl

    try:
        return pl.read_parquet(path, n_rows=rows, glob=False, hive_partitioning=False)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise LmsqlError(f"Cannot read {path}. {CHECK}") from error


def write_scratch(frame: DataFrame, path: Path) -> Path:
    """Rows for one query to read, written as fast as Parquet allows."""
    with _full_disk_as_os_error():
        frame.write_parquet(path, compression="uncompressed", statistics=False)
    return path


@contextmanager
def _full_disk_as_os_error() -> Iterator[None]:
    import polars as pl

    try:
        yield
    except pl.exceptions.ComputeError as error:
        raise OSError(str(error)) from error


@dataclass(frozen=True)
class Folder:
    """Where a command writes tables: inside `warehouse` to keep them, or else as scratch."""

    path: Path
    warehouse: Path | None = None
    # Starts making a file durable. The commit waits for that, and the work need not.
    sync: Callable[[Path], None] = sync_file
    suffix: str = ""

    def for_an_attempt(self) -> "Folder":
        """The same folder, under file names that no other task or attempt at one will use."""
        return replace(self, suffix=f"-{secrets.token_hex(8)}")

    def portable(self) -> "Folder":
        """The same folder for another process, which must make its own files durable."""
        return Folder(self.path, self.warehouse)

    def file(self, table: str, number: int = 0, extension: str = ".parquet") -> Path:
        return self.path / f"{table}-{number}{self.suffix}{extension}"

    def write(self, frame: "DataFrame | pl.LazyFrame", table: str, number: int) -> DataFile:
        import polars as pl

        path = self.file(table, number)
        write = frame.sink_parquet if isinstance(frame, pl.LazyFrame) else frame.write_parquet
        with _full_disk_as_os_error():
            write(path, compression_level=1)
        return self.seal(path)

    def seal(self, path: Path, shard: int = 0) -> DataFile:
        """Record a finished file."""
        size = path.stat().st_size
        if self.warehouse is None:
            return DataFile(str(path), size, "", shard)
        self.sync(path)
        relative = path.relative_to(self.warehouse).as_posix()
        return DataFile(relative, size, sha256_of(path), shard, _xxh3_of(path))


def require_room(folder: Path, needed: float, work: str) -> None:
    """`needed` is in bytes, and errs low, so that work that would fit is not refused."""
    if needed < _SMALL:
        return
    existing = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    free = shutil.disk_usage(existing).free
    if free < needed:
        raise LmsqlError(
            f"{work} needs about {needed / 1e6:,.0f} MB on the disk of {existing}, which has "
            f"{free / 1e6:,.0f} MB free. Free some space, or use a folder on a larger disk."
        )
