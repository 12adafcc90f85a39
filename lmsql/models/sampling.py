"""Drawing the next word of many sentences at once."""

import itertools
import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from lmsql.core.parameters import DataFrame
from lmsql.engine.relations import Relation, Source, relation, values
from lmsql.models.histories import usable_history
from lmsql.models.interface import History, LanguageModel, Level
from lmsql.models.ngram.estimates import Estimates

_ATTEMPTS = 200

# A model up to this size is read in one query, which is quicker than a query for each word.
_READ_WHOLE = 1_500_000


@dataclass(frozen=True)
class Draw:
    """The ids of a sentence so far, and its own random generator."""

    context: tuple[int, ...]
    stream: Random


class Sampler:
    """Draws from the model's followers if it has them, else from whole distributions, which is
    slower. Both are exact.
    """

    def __init__(self, model: LanguageModel, temperature: float) -> None:
        self._model = model
        self._temperature = temperature
        self._followers = model.followers(temperature)

    def next_words(self, draws: Mapping[int, Draw], barred: Sequence[int]) -> dict[int, int]:
        """A word for each draw, unless no word can follow. The contexts are equally long."""
        drawn = {}
        if self._followers:
            histories = {number: self._history(draw) for number, draw in draws.items()}
            self._followers.read(histories.values())
            for number, history in histories.items():
                word = _walk(self._followers.levels(history), barred, draws[number].stream)
                if word is not None:
                    drawn[number] = word
        if rest := {number: draw for number, draw in draws.items() if number not in drawn}:
            rows = self._model.session.engine.rows(self._from_all_outcomes(rest, barred))
            drawn |= {row["draw"]: row["word"] for row in rows}
        return drawn

    def _history(self, draw: Draw) -> History:
        return tuple(usable_history(draw.context, self._model.entry))

    def _from_all_outcomes(self, draws: Mapping[int, Draw], barred: Sequence[int]) -> Relation:
        distinct = list(dict.fromkeys(draw.context for draw in draws.values()))
        numbers = {context: number for number, context in enumerate(distinct)}
        rows = [[at, numbers[draw.context], draw.stream.random()] for at, draw in draws.items()]
        return relation(
            "models/generating/draw",
            draws=values(
                "draws", {"draw": "bigint", "context": "bigint", "uniform": "double"}, rows
            ),
            distributions=self._model.after(self._model.contexts(distinct)),
            temperature=self._temperature,
            barred=barred,
        )


def _walk(levels: Sequence[Level], barred: Sequence[int], stream: Random) -> int | None:
    """Pick a word at the longest history, or else pass down, as the model itself does.

    A word that a longer history has seen is already weighed there, so reaching it lower down
    means starting again. None means that this way gives no answer.
    """
    totals = [0.0]
    for level in reversed(levels):
        totals.insert(0, level.weight + level.factor * totals[0])
    if not 1e-300 < totals[0] < math.inf:
        return None
    for _ in range(_ATTEMPTS):
        for depth, level in enumerate(levels):
            place = bisect_right(level.cumulative, stream.random() * totals[depth])
            if place < len(level.words):
                word = level.words[place]
                if word not in barred and not any(_has(each, word) for each in levels[:depth]):
                    return word
                break
    return None


def _has(level: Level, word: int) -> bool:
    place = bisect_left(level.words, word)
    return place < len(level.words) and level.words[place] == word


class SqlFollowers:
    """An n-gram model's words after each history, fetched by SQL as they are needed."""

    def __init__(self, estimates: Estimates, temperature: float) -> None:
        self._estimates = estimates
        self._engine = estimates.session.engine
        self._temperature = temperature
        self._whole = sum(estimates.model.ngrams) <= _READ_WHOLE
        self._is_single_order = estimates.estimator.is_single_order
        self._lengths_read: set[int] = set()
        self._rows: dict[History, tuple[DataFrame, int] | None] = {}
        self._levels: dict[History, Level] = {}

    @cached_property
    def _unigrams(self) -> Source:
        return self._engine.stage(self._estimates.unigrams)

    def read(self, histories: Iterable[History]) -> None:
        missing: dict[tuple[int, int], list[History]] = {}
        for ending in {ending for history in histories for ending in self._endings(history)}:
            if ending not in self._rows and len(ending) not in self._lengths_read:
                shard = ending[0] % self._estimates.shards
                missing.setdefault((len(ending), 0 if self._whole else shard), []).append(ending)
        for (length, shard), endings in missing.items():
            if self._whole:
                self._lengths_read.add(length)
                self._fetch(length + 1, None, None)
            else:
                self._rows.update(dict.fromkeys(endings))
                columns = {f"h{k + 1}": "integer" for k in range(length)}
                self._fetch(length + 1, shard, values("histories_asked", columns, endings))

    def levels(self, history: History) -> list[Level]:
        floor = self._uniform if history and self._is_single_order else self._unigram_level
        return [*map(self._level, self._endings(history)), floor]

    def _endings(self, history: History) -> list[History]:
        endings = [history[:length] for length in range(len(history), 0, -1)]
        return endings[:1] if self._is_single_order else endings

    def _fetch(self, n: int, shard: int | None, wanted: Source | None) -> None:
        orders = [self._estimates.order(k, shard, wanted) for k in range(2, n + 1)]
        seen = relation("models/generating/seen", estimates=orders[-1].estimates, n=n)
        frame = self._engine.frame(
            relation(
                "models/generating/followers",
                steps=self._estimates.steps(seen, orders, self._unigrams),
                weights=orders[-1].weights,
                temperature=self._temperature,
                n=n,
            )
        )
        histories = frame.drop("followers", "factor").rows()
        self._rows.update(
            zip(histories, zip(itertools.repeat(frame), range(frame.height)), strict=True)
        )

    def _level(self, history: History) -> Level:
        if history not in self._levels:
            level = Level([], [], self._estimates.estimator.unseen_weight)
            if found := self._rows.get(history):
                frame, row = found
                followers, factor = frame.item(row, "followers"), frame.item(row, "factor")
                level = Level([], [], factor)
                if followers is not None:
                    level = _level_of(followers.struct.unnest(), factor)
            self._levels[history] = level
        return self._levels[history]

    @cached_property
    def _unigram_level(self) -> Level:
        return self._floor("probability_1")

    @cached_property
    def _uniform(self) -> Level:
        return self._floor("probability_0")

    def _floor(self, column: str) -> Level:
        floor = relation(
            "models/generating/floor",
            unigrams=self._unigrams,
            column=column,
            temperature=self._temperature,
        )
        return _level_of(self._engine.frame(floor), 0.0)


def _level_of(followers: DataFrame, factor: float) -> Level:
    ordered = followers.sort("word")
    return Level(ordered["word"].to_list(), list(itertools.accumulate(ordered["weight"])), factor)
