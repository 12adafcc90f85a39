"""The weights that sampling reads: for each history, its seen words and a factor for the rest."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from functools import cached_property

from lmsql.core.parameters import DataFrame
from lmsql.engine.relations import Source, relation, values
from lmsql.models.interface import History, Level
from lmsql.models.ngram.estimates import Estimates
from lmsql.models.ngram.estimators import Family

# A model up to this size is read in one query, which is quicker than a query for each word.
_READ_WHOLE = 1_500_000


def _level_of(followers: DataFrame, factor: float) -> Level:
    ordered = followers.sort("word")
    return Level(ordered["word"].to_list(), list(itertools.accumulate(ordered["weight"])), factor)


class SqlFollowers:
    def __init__(self, estimates: Estimates, temperature: float) -> None:
        self._estimates = estimates
        self._engine = estimates.session.engine
        self._temperature = temperature
        self._whole = sum(estimates.model.ngrams) <= _READ_WHOLE
        self._is_single_order = estimates.estimator.family is Family.SINGLE_ORDER
        self._lengths_read: set[int] = set()
        self._rows: dict[History, tuple[DataFrame, int] | None] = {}
        self._levels: dict[History, Level] = {}

    @cached_property
    def _unigrams(self) -> Source:
        return self._engine.stage(self._estimates.unigrams)

    def read(self, histories: Iterable[History]) -> None:
        """Fetch what `levels` will need for these histories."""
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
        """From the longest history down to the floor, which lists every outcome."""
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
                is_bare = followers is None
                level = (
                    Level([], [], factor)
                    if is_bare
                    else _level_of(followers.struct.unnest(), factor)
                )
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
