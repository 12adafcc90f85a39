"""Probabilities from an index. It joins the orders as sql/models/scoring/step.sql does.

A text is a stream of ids. <EOS> closes a sentence and is the next one's <BOS>, and BREAK stands
where nothing is predicted and no history passes. The stream's first id is only a history.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lmsql.core.symbols import BOS, EOS, FIRST_WORD, UNK
from lmsql.models.histories import usable_history
from lmsql.models.index.hash_table import (
    FREE,
    MULTIPLIER,
    NUMBER,
    HashTable,
    Ids,
    Numbers,
    extended,
    mapped_table,
    word_keys,
)
from lmsql.models.interface import Word
from lmsql.models.ngram.estimators import Family, estimator_of
from lmsql.storage.entries import INDEX, TOKENIZER, DataFile, Model
from lmsql.storage.folders import fault_in, read_stored, verified
from lmsql.storage.mapped import MappedFile, damaged_index

# Index -1 selects the padding row that follows the vocabulary.
BREAK = -1
# Ids that are looked up together: few enough to stay in the processor's cache.
BLOCK = 32_768
Orders = NDArray[np.int8]


class Lookup(ABC):
    """Its answers never change, so threads can share one."""

    @abstractmethod
    def files(self) -> list[MappedFile]:
        """`few` needs these verified beforehand. The other methods verify what they read."""

    @abstractmethod
    def block(self, stream: Ids) -> tuple[Numbers, Orders]:
        """Each id's probability, and the highest order that has seen its n-gram."""

    @abstractmethod
    def few(self, stream: Sequence[int]) -> list[float]:
        """The probabilities of `block`, less the first. For a sentence, NumPy's calls cost more."""

    @abstractmethod
    def after(self, read: Sequence[Word]) -> Numbers:
        """The probability of every id, after ids in reading order."""

    def stream(self, stream: Ids, order: int) -> tuple[Numbers, Orders]:
        """As `block`, for any length. Each block starts with the history of its first id."""
        probabilities, matched = np.empty(len(stream)), np.empty(len(stream), np.int8)
        for start in range(0, len(stream), BLOCK):
            lead, end = min(start, order), start + BLOCK
            found = self.block(stream[start - lead : end])
            probabilities[start:end], matched[start:end] = (each[lead:] for each in found)
        return probabilities, matched


@dataclass(frozen=True)
class Seen:
    """One order after one history: the words that it has seen, their shares, and its weight."""

    words: Ids
    shares: Numbers
    weight: float


class NgramLookup(Lookup):
    def __init__(self, root: Path, owner: str, model: Model) -> None:
        head_file, word_file, *table_files = model.tables[INDEX]
        for file in (head_file, word_file):
            if fault_in(root, file):
                raise damaged_index(owner, root / file.path)
        head, estimator = json.loads((root / head_file.path).read_bytes()), estimator_of(model)
        self._model, self._unseen_weight = model, estimator.unseen_weight
        self.is_single_order = estimator.is_single_order
        # What a seen n-gram takes of the order below.
        self._carried = float(estimator.family is not Family.BACKING_OFF)
        # If every n-gram's shorter forms are listed, a search can stop at the first that is not.
        self._has_shorter_forms = head["is_closed"]
        self._stops_early = self._has_shorter_forms and not self.is_single_order
        words = np.fromfile(root / word_file.path, NUMBER).reshape(-1, 4)
        self.floor, self.unigrams, matched, self._weights = np.pad(words, ((0, 1), (0, 0))).T.copy()
        self._matched = matched.astype(np.int8)
        self._keys = word_keys(len(self.floor), head["seed"])
        blocks = head.get("blocks", [None] * len(table_files))
        mapped = [
            mapped_table(root, owner, *each) for each in zip(table_files, blocks, strict=True)
        ]
        self._tables = [
            HashTable(file, model.ngrams[n - 1], 3 if n < model.order else 2)
            for n, file in enumerate(mapped, 2)
        ]
        # Python reads one item of a memoryview several times as fast as one of an array.
        self._word_views = self._keys.data, self.unigrams.data, self._weights.data
        self._table_views = [
            (each.keys.data, each.numbers.data, each.width, each.cells) for each in self._tables
        ]

    def files(self) -> list[MappedFile]:
        return [table.file for table in self._tables]

    def block(self, stream: Ids) -> tuple[Numbers, Orders]:
        probabilities, matched = self.unigrams.take(stream), self._matched.take(stream)
        lower = self.floor.take(stream) if self.is_single_order else probabilities
        word_keys_ = self._keys.take(stream)
        # Whether an n-gram that ends here is a history for what follows.
        goes_on = stream > EOS
        goes_on[-1] = False
        # The places that have a history of the present length, and its key and weight.
        places = np.flatnonzero(stream[:-1] != BREAK)
        last = stream.take(places)
        last[last == EOS] = BOS
        places, histories, weights = places + 1, self._keys.take(last), self._weights.take(last)
        for n, table in enumerate(self._tables, 2):
            keys = extended(histories, word_keys_.take(places))
            found, shares, own_weights = table.find(keys)
            seen, handed = places.take(found), weights * lower.take(places)
            probabilities[places] = handed
            probabilities[seen] = shares + self._carried * handed.take(found)
            matched[seen] = n
            if n == self._model.order:
                break
            if self._stops_early:
                places, keys, weights = seen, keys.take(found), own_weights
            else:
                weights = np.full(len(places), self._unseen_weight)
                weights[found] = own_weights
            kept = np.flatnonzero(goes_on.take(places))
            places, histories, weights = places.take(kept) + 1, keys.take(kept), weights.take(kept)
        return probabilities, matched

    def few(self, stream: Sequence[int]) -> list[float]:
        if not self._stops_early:
            return list(self.block(np.array(stream))[0][1:].tolist())
        (word_keys_, unigrams, word_weights), tables = self._word_views, self._table_views
        carried, probabilities = self._carried, []
        # The histories that the model has seen, shortest first: a key and a weight.
        histories: list[tuple[int, float]] = []
        for word in stream:
            word_key, probability, is_seen = word_keys_[word], unigrams[word], True
            longer = [(word_key, word_weights[word])]
            for (history, weight), (keys, numbers, width, cells) in zip(histories, tables):  # noqa: B905
                probability *= weight
                if is_seen:
                    key = (history * MULTIPLIER + word_key) & FREE
                    cell = key // width * cells
                    while (met := keys[cell]) < key:
                        cell += cells
                    if is_seen := met == key:
                        probability = numbers[cell + 1] + carried * probability
                        longer.append((key, numbers[cell + cells - 1]))
            probabilities.append(probability)
            if word > EOS:
                histories = longer
            else:
                histories = [] if word == BREAK else [(word_keys_[BOS], word_weights[BOS])]
        return probabilities[1:]

    def after(self, read: Sequence[Word]) -> Numbers:
        probabilities: Numbers = self.unigrams
        for level in self.levels(usable_history(read, self._model)):
            probabilities = self.joined(level, probabilities)
        return probabilities[:-1]

    def joined(self, level: Seen, lower: Numbers) -> Numbers:
        """Every id's probability at a level, from that at the level below."""
        handed = level.weight * (self.floor if self.is_single_order else lower)
        handed[level.words] = level.shares + self._carried * handed[level.words]
        return handed

    def levels(self, history: Sequence[int]) -> Iterator[Seen]:
        """One for each ending of a history, shortest first. `history` has its nearest id first."""
        words = np.arange(EOS, len(self._keys) - 1)
        for length, table in enumerate(self._tables[: len(history)], 1):
            key = 0
            for word in reversed(history[:length]):
                key = (key * MULTIPLIER + int(self._keys[word])) & FREE
            weight = self._weights[history[0]]
            if length > 1:
                *_, own = self._tables[length - 2].find(np.array([key], np.uint64))
                weight = own[0] if len(own) else self._unseen_weight
            found, shares, _ = table.find(extended(key, self._keys.take(words)))
            yield Seen(words.take(found), shares, float(weight))
            if self._has_shorter_forms:
                words = words.take(found)


@dataclass(frozen=True)
class _Member:
    """A model in a mixture. `own_ids` has its id for each of the mixture's, and then BREAK."""

    lookup: Lookup
    weight: float
    own_ids: Ids
    # How many of the mixture's outcomes share its p(<UNK>).
    sharers: int

    def part(self, probabilities: Numbers, own: Ids) -> Numbers:
        return self.weight * np.where(own == UNK, probabilities / self.sharers, probabilities)


@dataclass(frozen=True)
class _MixedLookup(Lookup):
    members: Sequence[_Member]

    def files(self) -> list[MappedFile]:
        return [file for member in self.members for file in member.lookup.files()]

    def block(self, stream: Ids) -> tuple[Numbers, Orders]:
        total, matched = np.zeros(len(stream)), np.zeros(len(stream), np.int8)
        for member in self.members:
            own = member.own_ids.take(stream)
            probabilities, orders = member.lookup.block(own)
            total += member.part(probabilities, own)
            np.maximum(matched, orders, out=matched)
        return total, matched

    def few(self, stream: Sequence[int]) -> list[float]:
        total = np.zeros(len(stream) - 1)
        for member in self.members:
            own = member.own_ids.take(stream)
            total += member.part(np.array(member.lookup.few(own.tolist())), own[1:])
        return list(total.tolist())

    def after(self, read: Sequence[Word]) -> Numbers:
        total = np.zeros(len(self.members[0].own_ids) - 1)
        for member in self.members:
            own = member.own_ids[:-1]
            theirs = member.lookup.after(
                [each if each is None else int(own[each]) for each in read]
            )
            total += member.part(theirs.take(own), own)
        return total


def open_lookup(root: Path, owner: str, model: Model) -> Lookup:
    """A mixture's index is those of its models. Damage is reported under the name `owner`."""
    if not model.components:
        return NgramLookup(root, owner, model)
    words = read_vocabulary(root, owner, model)[FIRST_WORD:]

    def own_ids(member: Model) -> Ids:
        ids = ids_among(read_vocabulary(root, owner, member), words)
        return np.concatenate([range(FIRST_WORD), ids, [BREAK]])

    return _MixedLookup(
        [
            _Member(
                open_lookup(root, owner, each.model),
                each.weight,
                own_ids(each.model),
                model.sharers(each.model),
            )
            for each in model.components
            if each.model
        ]
    )


def files_read(model: Model) -> Iterator[DataFile]:
    """All that `open_lookup`, `read_vocabulary` and the tokenizer need."""
    yield from model.tables["vocabulary"]
    yield from model.tables.get(INDEX, [])
    yield from model.tables.get(TOKENIZER, [])
    for each in model.components:
        yield from files_read(each.model) if each.model else ()


def read_vocabulary(root: Path, owner: str, model: Model) -> pl.Series:
    """Each word or symbol, at the place of its id. A symbol that the model lacks is null."""
    rows = pl.concat(
        read_stored(verified(root, owner, file)) for file in model.tables["vocabulary"]
    )
    size = max(int(rows["id"].sort()[-1]) + 1, FIRST_WORD)
    return pl.repeat(None, size, dtype=pl.String, eager=True).scatter(rows["id"], rows["word"])


def ids_among(known: pl.Series, words: pl.Series) -> Ids:
    """The id of each word, given `read_vocabulary`. Text that looks like a symbol is a word."""
    lexicon = known.to_frame("word").with_row_index("id")[FIRST_WORD:]
    if len(words) * 10 < len(known):  # Far quicker than a join to the whole vocabulary.
        lexicon = lexicon.filter(pl.col("word").is_in(words.cast(pl.String).implode()))
    found = words.to_frame("word").join(lexicon, on="word", how="left", maintain_order="left")
    return found["id"].fill_null(UNK).to_numpy().astype(np.intp)
