"""One order's n-grams by a 64-bit key, in a file that is mapped into memory.

Rows lie in the order of their keys, each at its home slot or the next free one. A search starts
at the home slot, and ends at the first key that is not smaller.
"""

import random
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lmsql.storage.entries import DataFile
from lmsql.storage.mapped import MappedFile, block_checksums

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


def checksums_of(path: Path) -> list[str]:
    return [f"{each:016x}" for each in block_checksums(path, BLOCK_BYTES)]


def mapped_table(root: Path, owner: str, file: DataFile, blocks: list[str] | None) -> MappedFile:
    checksums = None if blocks is None else [int(each, 16) for each in blocks]
    return MappedFile(root, owner, file, checksums, BLOCK_BYTES)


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
