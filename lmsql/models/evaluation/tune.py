"""The candidates that `tune` tries, and its search for the best value of a parameter."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

from lmsql.core.choices import Smoothing, choose
from lmsql.core.errors import option, require
from lmsql.core.notices import counted, notice
from lmsql.core.parameters import DataFrame
from lmsql.engine.session import known_frame
from lmsql.models.evaluation.trials import Scorer, fitted, passes, require_perplexity
from lmsql.models.ngram.counting import Counts
from lmsql.models.ngram.estimators import ESTIMATORS
from lmsql.models.ngram.settings import LAMBDA_RANGES, SmoothingSettings, parse_names

# The search ends when no value can lower the perplexity by more than this share.
_TOLERANCE = 0.004
_MOST_TRIALS = 40
_DIGITS = 3
# How near, on the scale, a best value at the end of the range must be to the one before it.
_NEAR_THE_END = 0.1

Point = tuple[float, float]

_COLUMNS = {
    "n": "bigint",
    "smoothing": "varchar",
    "parameters": "varchar",
    "perplexity_known": "double",
    "chosen": "boolean",
}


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
    if max(gain_before, gain_after) < _TOLERANCE:
        return None
    curvature = (fall + rise) / (before + after)
    to_vertex = (fall / curvature - before) / 2
    reach = math.sqrt(_TOLERANCE / 2 / curvature)
    if abs(to_vertex) > reach / 2:
        return best[0] + to_vertex
    if gain_before > gain_after:
        return best[0] - min(reach, before / 2)
    return best[0] + min(reach, after / 2)


@dataclass(frozen=True)
class GivenValues:
    """The values to try of each parameter. One that has none is searched."""

    lambdas: list[float]
    discounts: list[float]
    weights: tuple[float, ...] | None

    def options(self) -> list[str]:
        given = {"lambda": self.lambdas, "discount": self.discounts, "weights": self.weights}
        return [name for name, values in given.items() if values]


@dataclass(frozen=True)
class Search:
    """A smoother, and the orders to score in one pass. With a `scale`, a parameter is sought."""

    smoother: SmoothingSettings
    orders: list[int]
    scale: Scale | None = None

    def at(self, value: float) -> SmoothingSettings:
        if self.scale is DISCOUNT:
            return replace(self.smoother, discount=value)
        return replace(self.smoother, lambda_=value)


def searches(
    orders: list[int], smoothing: str | Iterable[str] | None, fixed: GivenValues, dev: str
) -> list[Search]:
    require(
        not (fixed.lambdas and fixed.weights),
        f"Give {option('lambda_')} or {option('weights')}, not both.",
    )
    chosen = _defaults(fixed) if smoothing is None else _named(smoothing)
    for given in fixed.options():
        takers = [name for name, each in ESTIMATORS.items() if given in each.options]
        require(
            any(name in takers for name in chosen),
            f"{option(given)} is for {' or '.join(takers)}. Leave it out, or add one to "
            f"{option('smoothing')}.",
        )
    found = []
    for name in chosen:
        for smoother, scale in _smoothers(name, fixed, dev):
            for order in orders:
                smoother.check_order(order)
            groups = [[n] for n in orders] if smoother.weights else passes(name, orders)
            found += [Search(smoother, group, scale) for group in groups]
    return found


def _named(smoothing: str | Iterable[str]) -> list[Smoothing]:
    names = [choose(Smoothing, name) for name in parse_names(smoothing, "smoothing")]
    for name in names:
        require_perplexity(name)
    return names


def _defaults(fixed: GivenValues) -> list[Smoothing]:
    """With a parameter fixed, only the estimators that can take it."""
    names = [
        name
        for name, each in ESTIMATORS.items()
        if each.is_probability and "dev" not in each.options
        if not fixed.options() or set(fixed.options()) & set(each.options)
    ]
    if any(value > LAMBDA_RANGES[Smoothing.INTERPOLATION][1] for value in fixed.lambdas):
        names.remove(Smoothing.INTERPOLATION)
    return names


def _smoothers(
    name: Smoothing, fixed: GivenValues, dev: str
) -> list[tuple[SmoothingSettings, Scale | None]]:
    options = ESTIMATORS[name].options
    if "weights" in options and fixed.weights:
        return [(SmoothingSettings(name, weights=fixed.weights), None)]
    if "lambda" in options and fixed.lambdas:
        return [(SmoothingSettings(name, lambda_=value), None) for value in fixed.lambdas]
    if "lambda" in options:
        return [(SmoothingSettings(name), ADDED if name is Smoothing.ADD_LAMBDA else WEIGHT)]
    if "discount" in options and fixed.discounts:
        return [(SmoothingSettings(name, discount=value), None) for value in fixed.discounts]
    if "discount" in options:
        # The discounts that `train` estimates differ by order, and can beat any single one.
        return [(SmoothingSettings(name), None), (SmoothingSettings(name), DISCOUNT)]
    return [(SmoothingSettings(name, dev=dev if "dev" in options else None), None)]


@dataclass(frozen=True)
class Candidate:
    order: int
    smoother: SmoothingSettings
    perplexity: float

    @property
    def options(self) -> dict[str, object]:
        """Those of `train`, with every digit."""
        weights = self.smoother.weights
        return self.smoother.given() | ({"weights": ",".join(map(str, weights))} if weights else {})

    def rank(self) -> tuple[float, int, int, float]:
        """A tie goes to the smaller model. Rounded, since a sum's order must not break one."""
        smoother = self.smoother
        return (
            round(math.log(self.perplexity), 10),
            self.order,
            list(Smoothing).index(smoother.smoothing),
            smoother.lambda_ or smoother.discount or 0,
        )


def try_search(name: str, counts: Counts, scorer: Scorer, search: Search) -> list[Candidate]:
    def score(smoother: SmoothingSettings, orders: list[int]) -> dict[int, float]:
        return scorer.perplexities(fitted(name, counts, orders[-1], smoother, scorer.text), orders)

    if search.scale is None:
        figures = score(search.smoother, search.orders)
        return [Candidate(n, search.smoother, figures[n]) for n in search.orders]

    tried: dict[int, dict[float, float]] = {n: {} for n in search.orders}

    def perplexity(order: int, value: float) -> float:
        # One pass also scores the lower orders, which saves their own searches some trials.
        orders = [n for n in search.orders if n <= order]
        for n, figure in score(search.at(value), orders).items():
            tried[n][value] = figure
        return tried[order][value]

    for n in reversed(search.orders):
        refine(search.scale, partial(perplexity, n), tried[n])
    return [
        Candidate(n, search.at(value), figure)
        for n, figures in tried.items()
        for value, figure in figures.items()
    ]


def announce_best(name: str, candidates: list[Candidate], top: int) -> None:
    best = candidates[0]
    options = {"order": best.order, "smoothing": best.smoother.smoothing, **best.options}
    notice(
        f"Stored '{name}', the best of {counted(len(candidates), 'candidate')}: "
        f"{' '.join(option(key, value) for key, value in options.items())}. "
        "It was chosen on dev, so report its perplexity on a test part."
    )
    if any(each.smoother.dev for each in candidates):
        notice("jelinek-mercer fits its weights on the dev text too, which flatters its figure.")
    if 0 < top < len(candidates):
        notice(f"Showing the top {top:,}; there are more. {option('top', 0)} shows them all.")


def candidate_table(candidates: list[Candidate]) -> DataFrame:
    rows = [
        [
            each.order,
            each.smoother.smoothing.value,
            " ".join(f"{key}={value}" for key, value in each.options.items()),
            each.perplexity,
            place == 0,
        ]
        for place, each in enumerate(candidates)
    ]
    return known_frame(_COLUMNS, rows)
