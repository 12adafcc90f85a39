"""What `tune` tries, from the values that the user has fixed."""

from dataclasses import dataclass, replace

from lmsql.core.choices import Smoothing
from lmsql.core.errors import option, require
from lmsql.core.settings import choose
from lmsql.evaluation.tuning.list_options import Names, parse_names
from lmsql.evaluation.tuning.parameter_search import ADDED, DISCOUNT, WEIGHT, Scale
from lmsql.evaluation.tuning.trials import passes, require_perplexity
from lmsql.models.ngram.estimators import ESTIMATORS
from lmsql.models.ngram.settings import LAMBDA_RANGES, SmoothingSettings


@dataclass(frozen=True)
class GivenValues:
    """The values to try of each parameter. One that has none is searched."""

    lambdas: list[float]
    discounts: list[float]
    weights: tuple[float, ...] | None

    def options(self) -> list[str]:
        given = {"lambda": self.lambdas, "discount": self.discounts, "weights": self.weights}
        return [option for given, values in given.items() if values]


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
    orders: list[int], smoothing: Names | None, fixed: GivenValues, dev: str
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


def _named(smoothing: Names) -> list[Smoothing]:
    names = [choose(Smoothing, name) for name in parse_names(smoothing, option("smoothing"))]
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
