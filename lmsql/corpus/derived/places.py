"""Where each token stands, and which token stands at each place, as mapped arrays.

A place counts from 0 through the corpus's tokens and the ends of its sentences. These arrays only
choose the stretches of text that a query reads. The query's own SQL then tests and counts.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lmsql.corpus.derived.segments import within
from lmsql.corpus.texts import Tokens
from lmsql.engine.relations import relation
from lmsql.storage.entries import DataFile, Segment, Span
from lmsql.storage.folders import Folder
from lmsql.storage.mapped import Ints, mapped_arrays, write_arrays

Flags = NDArray[np.bool_]

# warehouse/README.md says what each holds.
_ARRAYS = dict.fromkeys(["stream", "starts", "documents", "tokens", "ends", "places"], "<u4")
# Past either, a scan is about as quick, and takes less memory.
MOST_SHARE, MOST_GATHERED = 0.25, 15_000_000
# Any corpus may have so many gathered.
_FEW = 100_000
# Neighbours are looked at up to this far away. A longer reach takes in the whole sentence.
_FARTHEST = 12
_WHOLE = 1 << 40


class Runs(NamedTuple):
    """Stretches of tokens, each in one sentence. Their positions may lie beyond its ends."""

    sentence: Ints
    opens: Ints
    closes: Ints

    @classmethod
    def of(cls, rows: pl.DataFrame) -> Runs:
        return cls(*(rows[name].cast(pl.Int64).to_numpy() for name in cls._fields))

    @classmethod
    def joined(cls, each: Sequence[Runs]) -> Runs:
        return cls(*map(np.concatenate, zip(*each, strict=True)))

    def widened(self, back: float, ahead: float) -> Runs:
        back, ahead = int(min(back, _WHOLE)), int(min(ahead, _WHOLE))
        return Runs(self.sentence, self.opens - back, self.closes + ahead)


@dataclass(frozen=True)
class Beside:
    """One of some tokens must stand from `least` to `most` steps away: ahead if `way` is 1."""

    tokens: Ints
    way: int
    least: int
    most: float


def write_segment(tokens: Tokens, span: Span, folder: Folder) -> list[DataFile]:
    text, first = tokens.text, span[0]
    sentences = relation("corpus/derived/lengths", sentences=within(text.table("sentences"), span))
    lengths = text.session.duckdb.frame(sentences)
    starts = np.append(0, np.cumsum(lengths["tokens"].to_numpy() + 1)).astype(np.uint32)
    stream = np.zeros(starts[-1], np.uint32)
    rows = relation("corpus/text_tokens", tokens=within(tokens.stream, span), subset=None)
    for each in text.session.duckdb.frame(rows).iter_slices(1 << 18):
        opening = starts.take(each["sentence"].to_numpy() - first)
        stream[opening + each["position"].to_numpy() - 1] = each["token"].to_numpy()
    # To sort each token and its place as one number is several times as fast as `argsort`.
    pairs = np.empty((len(stream), 2), "<u4")
    pairs[:, 0], pairs[:, 1] = np.arange(len(stream), dtype=np.uint32), stream
    pairs.view("<u8").ravel().sort()
    places, ordered = pairs[len(stream) - np.count_nonzero(stream) :].T
    ends = np.flatnonzero(np.append(ordered[1:] != ordered[:-1], True)[: len(ordered)]) + 1
    return write_arrays(
        folder,
        tokens.name("places"),
        first,
        _ARRAYS,
        stream=stream,
        starts=starts,
        documents=lengths["document"].to_numpy(),
        tokens=np.append(0, ordered[ends - 1]),
        ends=np.append(0, ends),
        places=places,
    )


class Places:
    """All the segments, read as one."""

    def __init__(self, tokens: Tokens, segments: Sequence[Segment]) -> None:
        store, owner = tokens.text.session.store, tokens.text.corpus.name
        self._segments = [mapped_arrays(store, owner, each.files, _ARRAYS) for each in segments]
        self._first_places = np.cumsum([0, *(len(each["stream"]) for each in self._segments)])
        self._first_sentences = np.array([1, *(each.last + 1 for each in segments)])
        self._size = int(self._first_places[-1])
        self.most = min(max(self._size * MOST_SHARE, _FEW), MOST_GATHERED)

    def uses(self, tokens: Ints) -> Ints:
        """How many places each token has."""
        return sum(
            (end - start for start, end in self._listed(tokens)), np.zeros(len(tokens), np.int64)
        )

    def around(
        self,
        anchors: Ints,
        beside: Sequence[Beside],
        reach: tuple[float, float],
        marks: Ints | None,
        across: bool,
    ) -> Runs:
        """The text within reach of each use of the anchors that has what must stand beside it.

        Steps pass over any `marks`, and with `across` over the ends of sentences.
        """
        places = self._places_of(anchors)
        passed = None if marks is None else _flags(marks)
        if across:
            passed = _flags(np.append(np.zeros(0, np.int64) if marks is None else marks, 0))
        for each in (each for each in beside if each.most <= _FARTHEST):
            wanted, at, is_met = _flags(each.tokens), places, np.zeros(len(places), bool)
            for steps in range(1, int(each.most) + 1):
                at = at + each.way if passed is None else self._step(at, each.way, passed)
                if steps >= each.least:
                    is_met |= wanted.take(self._tokens_at(at), mode="clip")
            places = places[is_met]
        if passed is None:
            return self._runs(places).widened(*reach)
        if not across:
            return self._runs(places).widened(_WHOLE, _WHOLE)
        ends = []
        for way, distance in zip((-1, 1), reach, strict=True):
            at = places
            for _ in range(int(distance)):
                at = self._step(at, way, passed)
            ends.append(self._runs(at.clip(0, self._size - 1)).sentence)
        sentences = _ranges(ends[0], ends[1] - ends[0] + 1)
        return Runs(sentences, *np.ones((2, len(sentences)), np.int64)).widened(0, _WHOLE)

    def of_phrases(
        self, phrases: Sequence[Sequence[int]], tokens: Ints, words: Ints, marks: Ints | None
    ) -> Runs | None:
        """The uses of phrases, or None if they may be too many. Each is found by its rarest word.

        Words are numbered from 1, and `words` has that of each of the `tokens`.
        """
        sought = np.array([word for phrase in phrases for word in phrase])
        lengths = np.array([len(phrase) for phrase in phrases])
        firsts = np.cumsum(lengths) - lengths
        uses = np.bincount(words, self.uses(tokens), sought.max() + 1).astype(np.int64)
        # An index into `sought`, for each phrase.
        rarest = np.lexsort((uses[sought], np.repeat(firsts, lengths)))[firsts]
        if uses[sought[rarest]].sum() > self.most:
            return None
        anchors = pl.DataFrame({"word": sought[rarest]}).with_row_index("phrase")
        anchors = anchors.join(pl.DataFrame({"token": tokens, "word": words}), "word").sort("token")
        places, owners = self._owned_places(anchors["token"].to_numpy())
        phrase = anchors["phrase"].to_numpy().take(owners)
        word_of = np.zeros(tokens.max(initial=0) + 2, np.int64)
        word_of[tokens] = words
        passed = None if marks is None else _flags(marks)
        ends = {-1: places, 1: places}
        room = {-1: rarest - firsts, 1: firsts + lengths - 1 - rarest}
        for steps in range(1, lengths.max()):
            for way in (1, -1):
                going = np.flatnonzero((room[way] >= steps).take(phrase))
                at = ends[way].take(going)
                at = at + way if passed is None else self._step(at, way, passed)
                met = word_of.take(self._tokens_at(at), mode="clip")
                is_kept = np.ones(len(phrase), bool)
                is_kept[going] = met == sought.take(rarest.take(phrase.take(going)) + way * steps)
                ends[way] = ends[way].copy()
                ends[way][going] = at
                phrase, ends = phrase[is_kept], {k: each[is_kept] for k, each in ends.items()}
        order = np.argsort(ends[-1])
        sentence, opens, _ = self._runs(ends[-1][order])
        return Runs(sentence, opens, opens + (ends[1] - ends[-1])[order])

    def gathered(
        self, runs: Runs, whole_over: int | None = None
    ) -> tuple[pl.DataFrame, pl.DataFrame] | None:
        """The runs' rows of `tokens`, a 0 closing each, and their sentences; None if too many.

        A sentence of more than `whole_over` tokens is taken whole.
        """
        order = np.argsort(runs.sentence << 32 | runs.opens.clip(0), kind="stable")
        sentence, opens, closes = (each.take(order) for each in runs)
        start, length, document = self._sentences(sentence)
        if whole_over is not None:
            is_long = length > whole_over
            opens, closes = np.where(is_long, 1, opens), np.where(is_long, length, closes)
        first = start + opens.clip(1) - 1
        last = np.maximum.accumulate(start + np.minimum(closes, length) - 1)
        # Runs that overlap or touch become one.
        is_new = first > np.append(-2, last[:-1])[: len(first)] + 1
        sizes = last[np.roll(is_new, -1)] - first[is_new] + 2
        if sizes.sum() > self.most:
            return None
        places = _ranges(first[is_new], sizes)
        tokens = self._tokens_at(places)
        tokens[np.cumsum(sizes) - 1] = 0
        columns = {
            "sentence": np.repeat(sentence[is_new], sizes),
            "position": (places - np.repeat(start[is_new] - 1, sizes)).astype(np.int32),
            "token": tokens,
        }
        sentences = pl.DataFrame({"document": document, "sentence": sentence, "tokens": length})
        is_first = np.diff(sentence, prepend=0) > 0
        return pl.DataFrame(columns), sentences.filter(is_first).cast({"tokens": pl.Int32})

    def _listed(self, tokens: Ints) -> Iterator[tuple[Ints, Ints]]:
        """For each segment, where each token's places start and end in its list of them."""
        for arrays in self._segments:
            rows = arrays["tokens"].rank(tokens) - 1
            end = arrays["ends"].take(rows).astype(np.int64)
            is_listed = arrays["tokens"].take(rows) == tokens
            yield np.where(is_listed, arrays["ends"].take((rows - 1).clip(0)), end), end

    def _places_of(self, tokens: Ints) -> Ints:
        """All their places, in reading order."""
        found = []
        for k, (start, end) in enumerate(self._listed(tokens)):
            own = self._segments[k]["places"].runs(start, end)
            found.append(np.sort(own) + self._first_places[k])
        return np.concatenate(found)

    def _owned_places(self, tokens: Ints) -> tuple[Ints, Ints]:
        """The same, with the index of each one's token, which may be listed twice."""
        places, owners = [], []
        for k, (start, end) in enumerate(self._listed(tokens)):
            own = self._segments[k]["places"].runs(start, end).astype(np.int64)
            keys = np.sort(own << 32 | np.repeat(np.arange(len(tokens)), end - start))
            places.append((keys >> 32) + self._first_places[k])
            owners.append(keys & 0xFFFFFFFF)
        return np.concatenate(places), np.concatenate(owners)

    def _tokens_at(self, places: Ints) -> NDArray[np.int32]:
        """0 outside the corpus."""
        tokens = np.zeros(len(places), np.int32)
        for k, own in _divided(places, self._first_places):
            tokens[own] = self._segments[k]["stream"].take(places[own] - self._first_places[k])
        return tokens

    def _step(self, places: Ints, way: int, passed: Flags) -> Ints:
        moved, going = places.copy(), np.arange(len(places))
        while len(going):
            at = moved[going] = moved.take(going) + way
            is_passed = passed.take(self._tokens_at(at), mode="clip")
            going = going[is_passed & (at >= 0) & (at < self._size)]
        return moved

    def _runs(self, places: Ints) -> Runs:
        sentence, position = np.empty((2, len(places)), np.int64)
        for k, own in _divided(places, self._first_places):
            starts, within_segment = (
                self._segments[k]["starts"],
                places[own] - self._first_places[k],
            )
            rows = starts.rank(within_segment) - 1
            sentence[own] = rows + self._first_sentences[k]
            position[own] = within_segment - starts.take(rows) + 1
        return Runs(sentence, position, position)

    def _sentences(self, sentences: Ints) -> Ints:
        """Three rows: each one's first place, its number of tokens, and its document."""
        found = np.empty((3, len(sentences)), np.int64)
        for k, own in _divided(sentences, self._first_sentences):
            arrays, rows = self._segments[k], sentences[own] - self._first_sentences[k]
            start = arrays["starts"].take(rows).astype(np.int64)
            found[0, own] = start + self._first_places[k]
            found[1, own] = arrays["starts"].take(rows + 1) - start - 1
            found[2, own] = arrays["documents"].take(rows)
        return found


def _divided(numbers: Ints, firsts: Ints) -> Iterator[tuple[int, slice | Ints]]:
    """Each segment that has some of the numbers, and which."""
    is_sorted = bool((numbers[1:] >= numbers[:-1]).all())
    order = None if is_sorted else np.argsort(numbers, kind="stable")
    cuts = np.searchsorted(numbers, firsts, sorter=order)
    for k in np.flatnonzero(np.diff(cuts)).tolist():
        own = slice(cuts[k], cuts[k + 1])
        yield k, own if order is None else order[own]


def _ranges(starts: Ints, sizes: Ints) -> Ints:
    """So many numbers from each start, one run after another."""
    numbers: Ints = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    return numbers + np.arange(len(numbers))


def _flags(tokens: Ints) -> Flags:
    """True at each token's number. The last is false, and stands for every higher number."""
    flags = np.zeros(tokens.max(initial=0) + 2, bool)
    flags[tokens] = True
    return flags
