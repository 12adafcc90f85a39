"""The options of `train`, `tune` and `curve`, parsed and checked before any work."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import cast

from lmsql.core.choices import Punctuation, Smoothing, TokenSelection
from lmsql.core.errors import UsageError, option, require
from lmsql.core.options import CountOptions, LoadOptions, TrainOptions
from lmsql.core.parameters import keys_of
from lmsql.core.symbols import LARGEST_ORDER
from lmsql.engine.relations import Source
from lmsql.models.ngram.estimators import ESTIMATORS, Estimator

LAMBDA_RANGES = {Smoothing.ADD_LAMBDA: (1e-30, 1e12), Smoothing.INTERPOLATION: (0, 1)}

_MOST_VALUES = 200
Weights = str | Sequence[float]


def file_options(options: TrainOptions) -> LoadOptions:
    """All but the counting options."""
    counting = keys_of(CountOptions)
    return cast(LoadOptions, {key: each for key, each in options.items() if key not in counting})


@dataclass(frozen=True)
class CountSettings:
    """What to count: it is the same for every estimator. `options` has every key."""

    order: int
    options: CountOptions
    # Two options as the text's tokenizer reads them: the words of `vocabulary`, a row each,
    # and `unknown_token`.
    listed: Source | None = None
    unknown_word: str | None = None

    @classmethod
    def of(cls, order: int, given: CountOptions) -> "CountSettings":
        keys = keys_of(CountOptions).items()
        options = cast(CountOptions, {key: given.get(key, each.default) for key, each in keys})
        least, size = options["min_word_count"], options["vocabulary_size"]
        require(
            options["vocabulary"] is None or (least == 1 and size is None),
            f"{option('vocabulary')} fixes the lexicon. Leave out {option('min_word_count')} and "
            f"{option('vocabulary_size')}.",
        )
        TokenSelection.of(options["unit"], options["punctuation"])
        return cls(order, options)

    @property
    def selection(self) -> TokenSelection:
        return TokenSelection.of(self.options["unit"], self.options["punctuation"])

    @property
    def open_vocabulary(self) -> bool:
        return not self.options["closed_vocabulary"]

    @property
    def has_boundaries(self) -> bool:
        """Under `break`, a sentence's end stops a history as a mark does, unpredicted."""
        return not (
            self.options["no_boundaries"] or self.selection.punctuation is Punctuation.BREAK
        )


@dataclass(frozen=True)
class SmoothingSettings:
    """How counts become probabilities."""

    smoothing: Smoothing = Smoothing.MODIFIED_KNESER_NEY
    lambda_: float | None = None
    discount: float | None = None
    # From the highest order down.
    weights: tuple[float, ...] | None = None
    # From the unigrams up. The last serves any further orders.
    prune: tuple[int, ...] | None = None
    # The name of the text to fit weights on.
    dev: str | None = None

    def __post_init__(self) -> None:
        for given in self.given():
            takers = [name for name, each in ESTIMATORS.items() if given in each.options]
            require(
                given in self.estimator.options,
                f"{self.smoothing} takes no {option(given)}. Leave it out, or use "
                f"{option('smoothing')} {' or '.join(takers) if len(takers) < 4 else takers[-1]}.",
            )
        require(
            self.dev is not None or "dev" not in self.estimator.options,
            f"{self.smoothing} fits its weights on held-out text. Name some: "
            f"{option('dev', 'book:dev')}.",
        )
        require(
            None in (self.lambda_, self.weights),
            f"Give {option('lambda_')} or {option('weights')}, not both.",
        )
        if self.lambda_ is not None:
            least, most = LAMBDA_RANGES[self.smoothing]
            require(
                least <= self.lambda_ <= most,
                f"{option('lambda_')} must be from {least:g} to {most:g} for {self.smoothing}, "
                f"not {self.lambda_:g}.",
            )
        require(
            self.discount is None or 0 < self.discount < 1,
            f"{option('discount')} must be above 0 and below 1, not {self.discount}.",
        )
        require(
            self.prune is None or list(self.prune) == sorted(self.prune),
            f"{option('prune')} must not fall from one order to the next, or an n-gram could "
            "outlive its own shorter forms. Give thresholds such as 0,1,2.",
        )

    @property
    def estimator(self) -> Estimator:
        return ESTIMATORS[self.smoothing]

    def check_order(self, order: int) -> None:
        require(
            self.weights is None or len(self.weights) in (order, order + 1),
            f"{option('weights')} needs {order} numbers for order {order}, highest order first, "
            "and may end with one more for the uniform distribution.",
        )
        require(
            len(self.prune or ()) <= order,
            f"{option('prune')} has more thresholds than the model has orders. Give at most "
            f"{order}.",
        )

    def given(self) -> dict[str, object]:
        options = {
            "lambda": self.lambda_,
            "discount": self.discount,
            "weights": self.weights and ",".join(f"{weight:g}" for weight in self.weights),
            "prune": self.prune and ",".join(map(str, self.prune)),
            "dev": self.dev,
        }
        return {name: value for name, value in options.items() if value is not None}


def parse_thresholds(given: str | Sequence[int]) -> tuple[int, ...]:
    typed = given if isinstance(given, str) else ",".join(map(str, given))
    require(
        re.fullmatch(r"\d{1,18}([, ]+\d{1,18})*", typed.strip()) is not None,
        f"{option('prune')} takes a count for each order, such as 0,0,1, not '{typed}'.",
    )
    return tuple(map(int, re.findall(r"\d+", typed)))


def parse_weights(given: Weights) -> tuple[float, ...]:
    """Weights that sum to 1. Thirds may be typed as 0.333333."""
    try:
        weights = [float(each) for each in (given.split(",") if isinstance(given, str) else given)]
    except ValueError:
        raise UsageError(
            f"{option('weights')} takes numbers such as 0.6,0.3,0.1, not '{given}'."
        ) from None
    require(
        all(0 <= each <= 1 for each in weights), f"{option('weights')} must each be from 0 to 1."
    )
    total = math.fsum(weights)
    require(
        abs(total - 1) < 1e-5, f"{option('weights')} must sum to 1, and these sum to {total:g}."
    )
    return tuple(each / total for each in weights)


def parse_names(given: object, name: str) -> list[str]:
    """Each value of the parameter `name` once, as text."""
    if isinstance(given, str):
        items = given.replace(",", " ").split()
    else:
        items = list(map(str, given if isinstance(given, Iterable) else [given]))
    require(
        0 < len(items) <= _MOST_VALUES, f"{option(name)} takes from 1 to {_MOST_VALUES} values."
    )
    return list(dict.fromkeys(items))


def parse_orders(given: object, name: str) -> list[int]:
    orders: set[int] = set()
    for item in parse_names(given, name):
        found = re.fullmatch(r"(\d{1,9})(?:(?:-|\.\.)(\d{1,9}))?", item)
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
        require(
            1 <= first <= last <= LARGEST_ORDER,
            f"{option(name)} takes orders from 1 to {LARGEST_ORDER}, as in 3 or 2,4 or 2-5, "
            f"not '{item}'.",
        )
        orders.update(range(first, last + 1))
    return sorted(orders)


def parse_numbers(given: object, name: str) -> list[float]:
    try:
        numbers = {float(item) for item in parse_names(given, name)}
    except ValueError:
        numbers = {math.nan}
    if not all(map(math.isfinite, numbers)):
        raise UsageError(f"{option(name)} takes numbers, as in 0.5 or 0.1,0.5, not '{given}'.")
    return sorted(numbers)
