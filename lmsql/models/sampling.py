"""Drawing the next word of many sentences at once."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from lmsql.engine.relations import Relation, relation, values
from lmsql.models.histories import usable_history
from lmsql.models.interface import History, LanguageModel, Level

_ATTEMPTS = 200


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
            place = bisect_right(level.reach, stream.random() * totals[depth])
            if place < len(level.words):
                word = level.words[place]
                if word not in barred and not any(_has(each, word) for each in levels[:depth]):
                    return word
                break
    return None


def _has(level: Level, word: int) -> bool:
    place = bisect_left(level.words, word)
    return place < len(level.words) and level.words[place] == word
