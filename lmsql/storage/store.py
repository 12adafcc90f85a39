"""One command's access to a warehouse: a lease, a snapshot to read, and an atomic commit."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path

import xxhash
from filelock import FileLock, Timeout

from lmsql.core import files
from lmsql.core.errors import DamageError, LmsqlError, option
from lmsql.core.files import (
    copy_permissions,
    delete_if_free,
    replacing,
    retry_while_locked,
    sync_file,
    sync_folder,
)
from lmsql.core.notices import warn
from lmsql.storage.entries import DataFile
from lmsql.storage.folders import (
    Folder,
    fault_in,
    new_id,
    own_paths,
    own_tables,
    require_room,
    verified,
)
from lmsql.storage.history import Step
from lmsql.storage.manifest import Manifest, with_tokenizer_files
from lmsql.tokenize.subword_definition import Definition

_HELD = "held.txt"

MANIFEST = "manifest.json"
BACKUP = "manifest.backup"
COMMIT_WAIT_SECONDS = 60


class Store:
    def __init__(self, root: Path, *, shared: bool = False) -> None:
        """`shared` keeps scratch files in even a new warehouse, where other machines see them."""
        if root.exists() and not root.is_dir():
            raise LmsqlError(
                f"The warehouse {root} is a file. Give {option('warehouse')} a folder."
            )
        self.root = root
        self._is_shared = shared
        self._lease: Lease | None = None
        self._temporary: Path | None = None
        self._uncommitted: list[Path] = []
        self._syncer = ThreadPoolExecutor(1)
        self._syncs: list[tuple[Path, Future[None]]] = []
        # A file that rots keeps its size and date, so no check outlasts the command.
        self._verified: dict[DataFile, Path] = {}
        self._met_damage = False
        # The names whose contents this command has read, for the history.
        self.owners_read: set[str] = set()
        self._take_lease(shared)
        try:
            self.manifest = self._read()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._syncer.shutdown(cancel_futures=True)
        for folder in [*self._uncommitted, *filter(None, [self._temporary])]:
            shutil.rmtree(folder, ignore_errors=True)
        if self._lease:
            self._lease.end()

    @property
    def is_writable(self) -> bool:
        """For a warehouse that exists: a read-only one gives no lease."""
        return self._lease is not None

    def refresh(self) -> bool:
        """Take a new snapshot, and say whether it differs, or a file in use is or was damaged."""
        self._take_lease()
        earlier, self.manifest = self.manifest, self._read()
        faults = map(self.fault_in, self._verified)
        if self.manifest == earlier and not self._met_damage and not any(faults):
            return False
        self._verified, self._met_damage = {}, False
        return True

    def scratch(self) -> Folder:
        """A new folder that goes when the command ends: on the warehouse's disk if possible."""
        if self._lease:
            parent = self._lease.scratch
        else:
            parent = self._temporary = self._temporary or Path(tempfile.mkdtemp(prefix="lmsql-"))
        return Folder(self._made(parent / new_id()))

    def require_room(self, needed: float, work: str) -> None:
        """Check the disk that scratch and staged files go to."""
        require_room(self.root if self._lease else Path(tempfile.gettempdir()), needed, work)

    def stage(self) -> Folder:
        """A new folder for files that `commit` will make part of the warehouse."""
        self._open_for_writing()
        path = self.root / "data" / new_id()
        self._uncommitted.append(path)
        return Folder(self._made(path), self.root, self._sync)

    def _made(self, folder: Path) -> Path:
        """Executors may run as another user, so their folders get the warehouse's permissions."""
        folder.mkdir(parents=True)
        for each in (folder, *folder.parents) if self._is_shared else ():
            if self.root in each.parents:
                copy_permissions(self.root, each)
        return folder

    def discard(self, paths: Iterable[Path]) -> None:
        """Delete staged files that will not be committed, once their syncs have let go of them."""
        unwanted = set(paths)
        wait([sync for path, sync in self._syncs if path in unwanted and not sync.cancel()])
        self._syncs = [(path, sync) for path, sync in self._syncs if path not in unwanted]
        for path in unwanted:
            delete_if_free(path)

    def commit(self, change: Callable[[Manifest], Manifest]) -> None:
        """Apply a change to the newest manifest, which other writers may have changed."""
        lease = self._open_for_writing()
        for _, sync in self._syncs:
            sync.result()
        for folder in self._uncommitted:
            sync_folder(folder)
            sync_folder(folder.parent)
        with self._commit_lock():
            newest = self._read()
            write = cache(partial(self._tokenizer_file, newest))
            manifest = with_tokenizer_files(change(newest), self.root, write)
            # From here the manifest may name these folders, so only `_reclaim` may delete them.
            self._uncommitted = []
            try:
                self._write(manifest)
            finally:
                self.manifest = self._read()
                with suppress(OSError):
                    self._reclaim(lease)

    @contextmanager
    def alone(self, work: str) -> Iterator[None]:
        """Wait for any other command that is at the same work, so that it is done only once."""
        # It is named as a lease is, so that the next writer clears it away after a kill.
        lock_file = self.root / "work" / f"lmsql-{xxhash.xxh3_64_hexdigest(work.encode())}.lock"
        try:
            with FileLock(lock_file):
                yield
        finally:
            with suppress(OSError):
                lock_file.unlink()

    def paths(self, owner: str, files: Iterable[DataFile]) -> list[Path]:
        """Where files are. Each is verified against its checksum, once for the command."""
        paths = []
        for file in files:
            if file not in self._verified:
                try:
                    self._verified[file] = verified(self.root, owner, file)
                except DamageError:
                    self._met_damage = True
                    raise
            paths.append(self._verified[file])
            if file.sha256 and paths[-1].parent not in self._uncommitted:
                self.owners_read.add(owner)
        return paths

    def sources_of(self, step: Step) -> dict[str, str | None]:
        """The checksum of each file that a step read."""
        if step.sources_file is None:
            return step.sources
        if fault := self.fault_in(step.sources_file):
            warn(f"The history lacks some checksums, since {step.sources_file.path} {fault}.")
            return {}
        return dict(json.loads((self.root / step.sources_file.path).read_bytes()))

    def has_all(self, files: Iterable[DataFile]) -> bool:
        """Whether each file is there, and of its recorded size."""
        sizes = ((self.root / file.path, file.size) for file in files)
        return all(path.is_file() and path.stat().st_size == size for path, size in sizes)

    def fault_in(self, file: DataFile) -> str | None:
        return fault_in(self.root, file)

    def has_sound_backup(self) -> bool:
        """A backup that is missing or a commit behind is sound: its writer was stopped early."""
        try:
            Manifest.parse((self.root / BACKUP).read_bytes())
        except FileNotFoundError:
            pass
        except (ValueError, LmsqlError):
            return False
        return True

    def _tokenizer_file(self, manifest: Manifest, definition: Definition) -> DataFile:
        """A sound copy that is stored already, or else a new one."""
        for file in manifest.files():
            if file.sha256 == definition.sha256 and not self.fault_in(file):
                return file
        folder = self.stage().portable()
        path = folder.file("tokenizer", extension=".json")
        path.write_bytes(definition.content())
        file = folder.seal(path)
        sync_folder(folder.path)
        sync_folder(folder.path.parent)
        return file

    def _sync(self, path: Path) -> None:
        self._syncs.append((path, self._syncer.submit(sync_file, path)))

    def _take_lease(self, even_if_new: bool = False) -> None:
        # The lease comes before the snapshot, so that no file in the snapshot can be reclaimed.
        # A read-only warehouse gives no lease, and needs none, since nothing can write.
        if self._lease is None and (even_if_new or (self.root / MANIFEST).exists()):
            with suppress(OSError):
                self._lease = Lease(self.root / "work")

    def _open_for_writing(self) -> Lease:
        try:
            self._lease = self._lease or Lease(self.root / "work")
            # The manifest precedes all data, so data without one is always damage.
            if not (self.root / MANIFEST).exists():
                with self._commit_lock():
                    self._write(self._read())
        except OSError as error:
            raise LmsqlError(
                f"Cannot write to the warehouse {self.root}: {error.strerror}. Make it writable, "
                f"or give {option('warehouse')} another folder."
            ) from error
        return self._lease

    @contextmanager
    def _commit_lock(self) -> Iterator[None]:
        try:
            with FileLock(self.root / "work" / "commit.lock", timeout=COMMIT_WAIT_SECONDS):
                yield
        except Timeout:
            raise LmsqlError(
                f"Another command has been committing to {self.root} for {COMMIT_WAIT_SECONDS} "
                "seconds. If it is suspended, resume or end it; then run this again."
            ) from None

    def _read(self) -> Manifest:
        path, backup = self.root / MANIFEST, self.root / BACKUP
        has_data = backup.exists() or bool(own_paths(self.root / "data"))
        try:
            manifest = Manifest.parse(retry_while_locked(path.read_bytes, path))
            return with_tokenizer_files(manifest, self.root)
        except FileNotFoundError:
            if not has_data:
                return Manifest()
            cause = "is missing"
        except ValueError as error:
            cause = f"is damaged or is not lmsql's ({error})"
        remedy = (
            f"To recover, copy {backup} over it."
            if backup.exists()
            else f"Restore it from a backup, or give {option('warehouse')} another folder."
        )
        raise LmsqlError(f"The manifest {path} {cause}. {remedy}")

    def _write(self, manifest: Manifest) -> None:
        content = manifest.serialize()
        # Both are written before either is renamed, so a full disk changes nothing.
        is_committed = False
        try:
            with replacing(self.root / BACKUP) as backup:
                backup.write_bytes(content)
                with replacing(self.root / MANIFEST) as draft:
                    draft.write_bytes(content)
                is_committed = True
        except LmsqlError:
            if not is_committed:
                raise
            warn(f"The change is stored, but {BACKUP} could not be replaced. The next write will.")
        sync_folder(self.root)

    def _reclaim(self, lease: Lease) -> None:
        """Delete what the manifest no longer names, unless another command may need it."""
        for draft in own_paths(self.root, ".json") + own_paths(self.root, ".backup"):
            delete_if_free(draft)
        # Listed before the leases are: a writer that starts in between is then not in the list.
        folders = own_paths(self.root / "data")
        if (held := lease.held_by_others()) is None:
            return
        named = {self.root / path for path in (*held, *(f.path for f in self.manifest.files()))}
        for folder in folders:
            for path in set(own_tables(folder)) - named:
                delete_if_free(path)
            if not any(folder.iterdir()):
                folder.rmdir()


class Lease:
    """Tells writers that a command is running, and gives that command scratch space.

    It is an operating-system lock, so it ends with its process, however that process ends.
    """

    def __init__(self, folder: Path) -> None:
        self.scratch = folder / new_id()
        self._lock_file = self.scratch.with_suffix(".lock")
        # A loaded model's lease is ended by whichever thread drops it last.
        self._lock = FileLock(self._lock_file, thread_local=False)
        self._lock.acquire()
        self._process = os.getpid()

    def hold_only(self, paths: Iterable[str]) -> None:
        """From now on, writers may reclaim any file but these."""
        self.scratch.mkdir(exist_ok=True)
        with replacing(self.scratch / _HELD) as draft:
            draft.write_text("\n".join(paths), encoding="utf-8")

    def end(self) -> None:
        if os.getpid() != self._process:  # A forked worker has only a copy of its parent's.
            return
        shutil.rmtree(self.scratch, ignore_errors=True)
        self._lock.release()
        with suppress(OSError):
            self._lock_file.unlink()

    def held_by_others(self) -> list[str] | None:
        """The files that other leases need, or None if one may need any. Clears away dead ones."""
        others = set(own_paths(self.scratch.parent, ".lock")) - {self._lock_file}
        running = [path.with_suffix("") for path in others if not _clear_if_dead(path)]
        # Such as a cancelled Spark task leaves, when it writes on after its command has ended.
        for scratch in own_paths(self.scratch.parent):
            if not scratch.with_suffix(".lock").exists():
                shutil.rmtree(scratch, ignore_errors=True)
        try:
            return [path for each in running for path in (each / _HELD).read_text("utf-8").split()]
        except FileNotFoundError:
            return None


def _clear_if_dead(lock_file: Path) -> bool:
    try:
        with FileLock(lock_file, blocking=False):
            shutil.rmtree(lock_file.with_suffix(""), ignore_errors=True)
            with suppress(OSError):
                lock_file.unlink()
    except Timeout:
        return False
    if files.ARE_LOCKED:  # There it could not go while it was locked.
        delete_if_free(lock_file)
    return True
