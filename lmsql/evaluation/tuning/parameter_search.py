"""Finding the best value of one parameter in few trials, each of which scores a whole text."""

import math
from collections.abc import Callable
from dataclasses import dataclass

# The search ends when no value can lower the perplexity by more than this share.
TOLERANCE = 0.004
_MOST_TRIALS = 40
_DIGITS = 3
# How near, on the scale, a best value at the end of the range must be to the one before it.
_NEAR_THE_END = 0.1

Point = tuple[float, float]


@dataclass(frozen=True)
class Scale:
    """A parameter's range, on which ln perplexity is near a parabola: logits, or else logs."""

    is_share: bool
    least: float
    most: float
    starts: tuple[float, ...]

    def place(self, value: float) -> float:
        return math.log(value / (1 - value) if self.is_share else value)

    def value(self, place: float) -> float:
        """Rounded to be typed, so that the value shown is the very one that was tried."""
        exact = 1 / (1 + math.exp(-place)) if self.is_share else math.exp(place)
        exact = min(max(exact, self.least), self.most)
        room = min(exact, 1 - exact) if self.is_share else exact
        return round(exact, _DIGITS - 1 - math.floor(math.log10(room)))


ADDED = Scale(False, 1e-12, 1e9, (0.0001, 0.001, 0.01))
WEIGHT = Scale(True, 0.0001, 0.9999, (0.3, 0.5, 0.7))
DISCOUNT = Scale(True, 0.0001, 0.9999, (0.7, 0.8, 0.9))


def refine(scale: Scale, perplexity: Callable[[float], float], known: dict[float, float]) -> None:
    """Try values until the best is found. `known` holds those tried, and gains the rest."""
    for value in scale.starts:
        if value not in known:
            known[value] = perplexity(value)
    for _ in range(_MOST_TRIALS):
        place = _next([(scale.place(each), math.log(known[each])) for each in sorted(known)], scale)
        if place is None or (value := scale.value(place)) in known:
            return
        known[value] = perplexity(value)


def _next(points: list[Point], scale: Scale) -> float | None:
    # Rounded, so that the order of a sum's terms does not steer the search.
    points = [(place, round(cost, 10)) for place, cost in points]
    costs = [cost for _, cost in points]
    if min(costs) == max(costs):
        return None
    best = costs.index(min(costs))
    if 0 < best < len(points) - 1:
        return _inside(*points[best - 1 : best + 2])
    (end, _), (inner, _) = points[:2] if best == 0 else points[:-3:-1]
    if end != scale.place(scale.least if best == 0 else scale.most):
        return end + 2 * (end - inner)
    return (end + inner) / 2 if abs(end - inner) > _NEAR_THE_END else None


def _inside(left: Point, best: Point, right: Point) -> float | None:
    before, after = best[0] - left[0], right[0] - best[0]
    fall, rise = (left[1] - best[1]) / before, (right[1] - best[1]) / after
    # A convex curve stays above each chord's extension, which bounds the gain on either side.
    gain_before, gain_after = rise * before, fall * after
    if max(gain_before, gain_after) < TOLERANCE:
        return None
    curvature = (fall + rise) / (before + after)
    to_vertex = (fall / curvature - before) / 2
    reach = math.sqrt(TOLERANCE / 2 / curvature)
    if abs(to_vertex) > reach / 2:
        return best[0] + to_vertex
    if gain_before > gain_after:
        return best[0] - min(reach, before / 2)
    return best[0] + min(reach, after / 2)
