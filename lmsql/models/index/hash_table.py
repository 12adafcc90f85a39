"""One order's n-grams by a 64-bit key, in a file that is mapped into memory.

Rows lie in the order of their keys, each at its home slot or the next free one. A search starts
at the home slot, and ends at the first key that is not smaller.
"""

import mmap
import os
import random
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import xxhash
from numpy.typing import NDArray

from lmsql.core.errors import DamageError
from lmsql.storage.entries import DataFile
from lmsql.storage.folders import fault_in

Keys = NDArray[np.uint64]
Ids = NDArray[np.intp]
Numbers = NDArray[np.float64]

KEY, NUMBER = np.dtype("<u8"), np.dtype("<f8")
# The largest key, which marks a free slot.
FREE = 2**64 - 1
# An n-gram's key is its history's times this, plus its last word's.
MULTIPLIER = 0x9E3779B97F4A7C15
_SLOTS_PER_ROW = 1.5
# Each block has a checksum, so that a short text verifies little of a large index.
BLOCK_BYTES = 1 << 18


def word_keys(count: int, seed: int) -> Keys:
    """A key for each id: SplitMix64 (Steele, Lea and Flood, 2014), which never repeats one."""
    keys = (np.arange(count, dtype=KEY) + np.uint64((seed << 32) + 1)) * np.uint64(MULTIPLIER)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        keys = (keys ^ (keys >> np.uint64(shift))) * np.uint64(factor)
    return keys


def extended(histories: Keys | int, words: Keys) -> Keys:
    """The keys of n-grams, from those of their histories and last words."""
    return np.multiply(histories, np.uint64(MULTIPLIER), dtype=KEY) + words


def slot_width(rows: int) -> int:
    """A key divided by this is its home slot."""
    return FREE // (int(rows * _SLOTS_PER_ROW) + 2) + 1


def block_checksums(path: Path) -> list[str]:
    with path.open("rb") as file:
        return [*map(xxhash.xxh3_64_hexdigest, iter(partial(file.read, BLOCK_BYTES), b""))]


def damaged_index(owner: str, path: Path) -> DamageError:
    return DamageError(
        f"The index of '{owner}' is damaged: {path} is missing or has changed. "
        f"`lmsql index {owner}` builds it again."
    )


class MappedFile:
    """The mapping outlives the file's name, so a model that is replaced goes on answering.

    An index written in format 1 or 2 has no `checksums` of blocks, and is verified whole.
    """

    def __init__(
        self, root: Path, owner: str, file: DataFile, checksums: Sequence[str] | None
    ) -> None:
        self._root, self._owner, self._file, self._checksums = root, owner, file, checksums
        self._path = str(root / file.path)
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
            self.unverified = set(range(-(-status.st_size // BLOCK_BYTES)))
            self._changed_at = changed_at

    def verify(self, blocks: Iterable[int]) -> None:
        unverified = self.unverified
        for block in filter(unverified.__contains__, blocks):
            if self._checksums is None:
                is_sound, checked = not fault_in(self._root, self._file), set(unverified)
            else:
                content = self.content[block * BLOCK_BYTES : (block + 1) * BLOCK_BYTES]
                is_sound = xxhash.xxh3_64_hexdigest(content) == self._checksums[block]
                checked = {block}
            if not is_sound:
                raise damaged_index(self._owner, Path(self._path))
            unverified -= checked


class HashTable:
    """A slot has `cells` of 8 bytes: the key, the share, and below the top order the weight.

    They lie together because a lookup's time is that of fetching them from memory.
    """

    def __init__(self, file: MappedFile, rows: int, cells: int) -> None:
        self.file, content = file, file.content
        # The same cells, read either way.
        self.keys: Keys = np.frombuffer(content, KEY)
        self.numbers: Numbers = np.frombuffer(content, NUMBER)
        self.width, self.cells = slot_width(rows), cells

    def find(self, wanted: Keys) -> tuple[Ids, Numbers, Numbers]:
        """The places in `wanted` of the keys that it holds, and their shares and weights."""
        cells = (wanted // np.uint64(self.width)).view(np.intp) * self.cells
        if self.file.unverified:
            # A search may run on into the next block, but a block is far longer than any run.
            homes = np.flatnonzero(np.bincount(cells // (BLOCK_BYTES // KEY.itemsize)))
            blocks = [*self.file.unverified.intersection(np.append(homes, homes + 1).tolist())]
            random.Random().shuffle(blocks)  # Threads then share the work, and do not repeat it.
            self.file.verify(blocks)
        met = self.keys.take(cells)
        unfinished: Ids = np.flatnonzero(met < wanted)
        further, sought = cells.take(unfinished), wanted.take(unfinished)
        while len(unfinished):
            further += self.cells
            keys = self.keys.take(further)
            met[unfinished], cells[unfinished] = keys, further
            going = np.flatnonzero(keys < sought)
            unfinished, further = unfinished.take(going), further.take(going)
            sought = sought.take(going)
        found = np.flatnonzero(met == wanted)
        cells = cells.take(found)
        return found, self.numbers[1:].take(cells), self.numbers[self.cells - 1 :].take(cells)
