"""Files that are mapped into memory, and verified a block at a time as they are read."""

import mmap
import os
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray

from lmsql.core.errors import DamageError, invocation
from lmsql.storage.entries import DataFile
from lmsql.storage.folders import Folder, fault_in
from lmsql.storage.store import Store

Ints = NDArray[np.int64]

# A search reads a few cells here and there, so the blocks of its arrays are small.
ARRAY_BLOCK_BYTES = 1 << 14
_WIDE = np.dtype("<u8")


def block_checksums(path: Path, block_bytes: int) -> list[int]:
    with path.open("rb") as file:
        return [*map(xxhash.xxh3_64_intdigest, iter(partial(file.read, block_bytes), b""))]


def damaged_index(owner: str, path: Path) -> DamageError:
    return DamageError(
        f"The index of '{owner}' is damaged: {path} is missing or has changed. "
        f"{invocation('index', owner)} builds it again."
    )


class MappedFile:
    """The mapping outlives the file's name, so a model that is replaced goes on answering.

    An index written in format 1 or 2 has no `checksums` of blocks, and is verified whole.
    """

    def __init__(
        self,
        root: Path,
        owner: str,
        file: DataFile,
        checksums: Sequence[int] | None,
        block_bytes: int,
    ) -> None:
        self._root, self._owner, self._file, self._checksums = root, owner, file, checksums
        self._path, self._block_bytes = str(root / file.path), block_bytes
        self._changed_at: tuple[int, int] | None = None
        self.unverified: set[int] = set()
        self.forget_checks_if_written()
        with open(self._path, "rb") as opened:  # noqa: PTH123
            self.content = memoryview(mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ))

    def forget_checks_if_written(self) -> None:
        """A write to the file shows in the mapping. It changes the ctime, whatever the mtime."""
        try:
            status = os.stat(self._path)  # noqa: PTH116  (Twice as fast as `Path.stat`.)
        except FileNotFoundError:
            return
        if (changed_at := (status.st_ctime_ns, status.st_mtime_ns)) != self._changed_at:
            if status.st_size != self._file.size:
                raise damaged_index(self._owner, Path(self._path))
            self.unverified = set(range(-(-status.st_size // self._block_bytes)))
            self._changed_at = changed_at

    def verify(self, blocks: Iterable[int]) -> None:
        unverified, size = self.unverified, self._block_bytes
        for block in filter(unverified.__contains__, blocks):
            if self._checksums is None:
                is_sound, checked = not fault_in(self._root, self._file), set(unverified)
            else:
                content = self.content[block * size : (block + 1) * size]
                is_sound = xxhash.xxh3_64_intdigest(content) == self._checksums[block]
                checked = {block}
            if not is_sound:
                raise damaged_index(self._owner, Path(self._path))
            unverified -= checked


class MappedArray:
    """An array in a mapped file. No cell is returned unless its block is sound."""

    def __init__(self, file: MappedFile, kind: str, start: int, end: int) -> None:
        self._file, self._start = file, start
        self._cells = np.frombuffer(file.content[start:end], kind)

    def __len__(self) -> int:
        return len(self._cells)

    def take(self, places: Ints) -> NDArray[Any]:
        """Fastest if the places are in order."""
        blocks = self._block(places)
        self._file.verify(blocks[:1].tolist() + blocks[1:][blocks[1:] != blocks[:-1]].tolist())
        return self._cells.take(places)

    def between(self, start: int, end: int) -> NDArray[Any]:
        self._file.verify(range(self._block(start), self._block(end - 1) + 1))
        return self._cells[start:end]

    def runs(self, starts: Ints, ends: Ints) -> NDArray[Any]:
        """The cells from each start to its end, one run after another."""
        filled = starts < ends
        bounds = zip(starts[filled].tolist(), ends[filled].tolist(), strict=True)
        return np.concatenate([self._cells[:0], *(self.between(*each) for each in bounds)])

    def rank(self, values: Ints) -> Ints:
        """In a sorted array, how many cells are at most each value.

        A damaged cell may mislead the search, but it cannot then end between two sound ones.
        """
        ranks = np.searchsorted(self._cells, values.astype(self._cells.dtype), "right")
        if len(self):
            self.take(np.maximum(ranks - 1, 0))
            self.take(np.minimum(ranks, len(self) - 1))
        return ranks

    def _block(self, places: Any) -> Any:
        size = self._cells.itemsize
        return (places + self._start // size) // (ARRAY_BLOCK_BYTES // size)


def write_arrays(
    folder: Folder, table: str, number: int, kinds: Mapping[str, str], **arrays: NDArray[Any]
) -> list[DataFile]:
    """A file of each array's bounds and each block's checksum, and a file of the arrays."""
    head, body = (folder.file(name, number, ".bin") for name in (f"{table}-head", table))
    bounds = []
    with body.open("wb") as file:
        for name, kind in kinds.items():
            start = file.tell()
            file.write(np.ascontiguousarray(arrays[name], kind).data)
            bounds += [start, file.tell()]
            file.write(bytes(-file.tell() % _WIDE.itemsize))
    head.write_bytes(np.array(bounds + block_checksums(body, ARRAY_BLOCK_BYTES), _WIDE).data)
    return [folder.seal(head), folder.seal(body)]


def mapped_arrays(
    store: Store, owner: str, files: Sequence[DataFile], kinds: Mapping[str, str]
) -> dict[str, MappedArray]:
    """Those that `write_arrays` wrote."""
    head, body = files
    if store.fault_in(head):
        raise damaged_index(owner, store.root / head.path)
    numbers = np.fromfile(store.root / head.path, _WIDE).tolist()
    file = MappedFile(store.root, owner, body, numbers[2 * len(kinds) :], ARRAY_BLOCK_BYTES)
    return {
        name: MappedArray(file, kind, *numbers[2 * k : 2 * k + 2])
        for k, (name, kind) in enumerate(kinds.items())
    }
