"""One order's n-grams by a 64-bit key, in a file that is mapped into memory.

Rows lie in the order of their keys, each at its home slot or the next free one. A search starts
at the home slot, and ends at the first key that is not smaller.
"""

import mmap
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint64]
Ids = NDArray[np.intp]
Numbers = NDArray[np.float64]

KEY, NUMBER = np.dtype("<u8"), np.dtype("<f8")
# The largest key, which marks a free slot.
FREE = 2**64 - 1
# An n-gram's key is its history's times this, plus its last word's.
MULTIPLIER = 0x9E3779B97F4A7C15
_SLOTS_PER_ROW = 1.5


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


def mapped(path: Path) -> memoryview:
    """The mapping outlives the file's name, so a model that is replaced goes on answering."""
    with path.open("rb") as file:
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


class HashTable:
    """A slot has `cells` of 8 bytes: the key, the share, and below the top order the weight.

    They lie together because a lookup's time is that of fetching them from memory.
    """

    def __init__(self, path: Path, rows: int, cells: int) -> None:
        content = mapped(path)
        # The same cells, read either way.
        self.keys: Keys = np.frombuffer(content, KEY)
        self.numbers: Numbers = np.frombuffer(content, NUMBER)
        self.width, self.cells = slot_width(rows), cells

    def find(self, wanted: Keys) -> tuple[Ids, Numbers, Numbers]:
        """The places in `wanted` of the keys that it holds, and their shares and weights."""
        cells = (wanted // np.uint64(self.width)).view(np.intp) * self.cells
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
