"""Writes a model's index from the numbers that the SQL computes, in bounded memory.

Each shard's rows are given keys and spilled, grouped by the range that their key is in. Then each
range is sorted and appended to its order's table.
"""

import itertools
import json
import threading
from contextlib import closing
from functools import reduce
from pathlib import Path

import numpy as np

from lmsql.core.symbols import FIRST_WORD
from lmsql.engine.relations import relation
from lmsql.models.index.hash_table import (
    FREE,
    KEY,
    NUMBER,
    Ids,
    Keys,
    Numbers,
    checksums_of,
    extended,
    slot_width,
    word_keys,
)
from lmsql.models.ngram.estimates import Estimates
from lmsql.storage.entries import DataFile
from lmsql.storage.folders import Folder

ROWS_PER_RANGE = 500_000
# The tables, and the spilled rows while they are written.
_DISK_PER_NGRAM = 60
_ROW = np.dtype([("key", KEY), ("number", NUMBER)])


def build_index(estimates: Estimates, folder: Folder) -> list[DataFile]:
    """The files, in the order that warehouse/README.md gives."""
    model = estimates.model
    estimates.session.store.require_room(
        sum(model.ngrams) * _DISK_PER_NGRAM, f"Indexing {model.name}"
    )
    for seed in itertools.count():
        try:
            return _Builder(estimates, folder, seed).build()
        except _SameKey:
            continue
    raise AssertionError


class _Builder:
    def __init__(self, estimates: Estimates, folder: Folder, seed: int) -> None:
        self._estimates, self._folder, self._seed = estimates, folder, seed
        self._engine, self._model = estimates.session.duckdb, estimates.model
        last = relation("engine/maximum", rows=estimates.vocabulary, column="id")
        self._keys = word_keys(max(self._engine.row(last)["maximum"] + 1, FIRST_WORD), seed)
        self._word_weights = np.full(len(self._keys), estimates.estimator.unseen_weight)
        scratch, orders = estimates.session.store.scratch().path, range(2, self._model.order + 1)
        self._ranges = {
            n: min(self._model.ngrams[n - 1] // ROWS_PER_RANGE + 1, 2**16) for n in orders
        }
        self._shares = {n: _Spill(scratch / f"shares_{n}", self._ranges[n]) for n in orders}
        self._weights = {n: _Spill(scratch / f"weights_{n}", self._ranges[n]) for n in orders}
        self._is_closed = True

    def build(self) -> list[DataFile]:
        estimates, folder = self._estimates, self._folder
        self._engine.each(self._spill, range(estimates.shards), f"Reading {self._model.name}")
        paths = [folder.file("index", 0, ".json"), folder.file("index_1", 0, ".bin")]
        tables = {path: folder.seal(path) for path in map(self._write_order, self._ranges)}
        unigrams = relation(
            "models/index/unigrams", unigrams=estimates.unigrams, ids=len(self._keys)
        )
        words = np.column_stack([self._engine.frame(unigrams).to_numpy(), self._word_weights])
        paths[1].write_bytes(words.astype(NUMBER).tobytes())
        blocks = [*map(checksums_of, tables)]
        head = {"layout": 1, "seed": self._seed, "is_closed": self._is_closed, "blocks": blocks}
        paths[0].write_text(json.dumps(head), encoding="utf-8")
        return [*map(folder.seal, paths), *tables.values()]

    def _spill(self, shard: int) -> None:
        for n in self._ranges:
            stored = self._estimates.order(n, shard).estimates
            frame = self._engine.frame(relation("models/index/ngrams", estimates=stored, n=n))
            *ids, shares, weights = (column.to_numpy() for column in frame)
            *history, word = (self._keys.take(each) for each in ids)
            histories, is_ngram = reduce(extended, history), ~np.isnan(shares)
            self._shares[n].add(extended(histories, word)[is_ngram], shares[is_ngram])
            if n == 2:
                self._word_weights[ids[0]] = weights
                continue
            self._weights[n - 1].add(histories, weights)
            # Counted n-grams come with their shorter forms. An ARPA file may leave those out.
            if not self._estimates.has_counts:
                endings = reduce(extended, [*history[1:], word])[is_ngram]
                self._weights[n - 1].add(endings, np.full(len(endings), np.nan))

    def _write_order(self, n: int) -> Path:
        width, size = slot_width(self._model.ngrams[n - 1]), 0
        path = self._folder.file(f"index_{n}", 0, ".bin")
        ranges = self._engine.in_turn(
            lambda k: self._range(n, k), range(self._ranges[n]), f"Indexing {n}-grams"
        )
        with closing(ranges), path.open("wb") as file:
            for place, (keys, numbers) in enumerate(ranges, 1):
                steps = np.arange(len(keys))
                homes = (keys // np.uint64(width)).view(np.intp) - size
                slots = np.maximum.accumulate((homes - steps).clip(min=0)) + steps
                length = int(slots[-1]) + 1 if len(keys) else 0
                if place == self._ranges[n]:  # A free slot after the last home ends every search.
                    length = max(length, FREE // width + 1 - size) + 1
                cells = np.full((length, 1 + len(numbers)), FREE, KEY)
                for column, each in enumerate([keys, *numbers]):
                    cells[slots, column] = each.view(KEY)
                file.write(cells.reshape(-1).data)
                size += length
        self._shares[n].discard()
        self._weights[n].discard()
        return path

    def _range(self, n: int, number: int) -> tuple[Keys, list[Numbers]]:
        """The keys in a range, in order, with their shares and their weights as histories."""
        keys, shares = self._shares[n].sorted(number)
        if (keys[1:] == keys[:-1]).any() or FREE in keys[-1:]:
            raise _SameKey
        if n == self._model.order:
            return keys, [shares]
        weights = np.full(len(keys), self._estimates.estimator.unseen_weight)
        histories, given = self._weights[n].sorted(number)
        places = np.searchsorted(keys, histories)
        is_listed = np.append(keys, np.uint64(FREE)).take(places) == histories
        if not is_listed.all():
            self._is_closed = False
        has_weight = is_listed & ~np.isnan(given)
        weights[places[has_weight]] = given[has_weight]
        return keys, [shares, weights]


class _SameKey(Exception):
    """Two n-grams have one key: about one build in a million, at ten million tokens."""


class _Spill:
    """Pairs of a key and a number in a scratch file, to be read back by the range of the key."""

    def __init__(self, path: Path, ranges: int) -> None:
        self._path, self._ranges = path, ranges
        self._lock = threading.Lock()
        self._rows = 0
        # For each batch, the row at which each range starts.
        self._starts: list[Ids] = []

    def add(self, keys: Keys, numbers: Numbers) -> None:
        ranges = (
            (keys // np.uint64(FREE // self._ranges)).clip(max=self._ranges - 1).astype(np.uint16)
        )
        order = ranges.argsort(kind="stable")
        rows = np.empty(len(keys), _ROW)
        rows["key"], rows["number"] = keys.take(order), numbers.take(order)
        starts = np.searchsorted(ranges.take(order), np.arange(self._ranges + 1))
        with self._lock, self._path.open("ab") as file:
            file.write(rows.data)
            self._starts.append(starts + self._rows)
            self._rows += len(rows)

    def sorted(self, number: int) -> tuple[Keys, Numbers]:
        runs = [(each[number], each[number + 1]) for each in self._starts]
        rows, filled = np.empty(sum(end - start for start, end in runs), _ROW), 0
        if len(rows):
            with self._path.open("rb", buffering=0) as file:
                for start, end in runs:
                    file.seek(start * _ROW.itemsize)
                    file.readinto(
                        rows[filled : (filled := filled + end - start)].view(np.uint8).data
                    )
        order = np.ascontiguousarray(rows["key"]).argsort()
        return rows["key"][order], rows["number"][order]

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)
