"""The options of `train`, checked before any work."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from lmsql.core.choices import Smoothing
from lmsql.core.errors import require
from lmsql.core.options import CountOptions, flags_of
from lmsql.core.settings import Punctuation, Reading
from lmsql.core.symbols import LARGEST_ORDER
from lmsql.engine.relations import Source
from lmsql.models.ngram.estimators import ESTIMATORS, Estimator
from lmsql.text.options import LoadOptions

LAMBDA_RANGES = {Smoothing.ADD_LAMBDA: (1e-30, 1e12), Smoothing.INTERPOLATION: (0, 1)}


class TrainOptions(CountOptions, LoadOptions, total=False):
    """The keywords of every command that trains."""


def file_options(options: TrainOptions) -> LoadOptions:
    """All but the counting options. `Loading` refuses any that it does not know."""
    counting = flags_of(CountOptions)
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
        flags = flags_of(CountOptions).items()
        options = cast(CountOptions, {key: given.get(key, flag.default) for key, flag in flags})
        least, size = options["min_word_count"], options["vocabulary_size"]
        require(
            1 <= order <= LARGEST_ORDER, f"--order must be from 1 to {LARGEST_ORDER}, not {order}."
        )
        require(least >= 1, "--min-word-count must be 1 or more.")
        require(size is None or size >= 1, "--vocabulary-size must be 1 or more.")
        require(
            options["vocabulary"] is None or (least == 1 and size is None),
            "--vocabulary fixes the lexicon. Leave out --min-word-count and --vocabulary-size.",
        )
        Reading.of(options["unit"], options["punctuation"])
        return cls(order, options)

    @property
    def reading(self) -> Reading:
        return Reading.of(self.options["unit"], self.options["punctuation"])

    @property
    def open_vocabulary(self) -> bool:
        return not self.options["closed_vocabulary"]

    @property
    def has_boundaries(self) -> bool:
        """Under `break`, a sentence's end stops a history as a mark does, unpredicted."""
        return not (self.options["no_boundaries"] or self.reading.punctuation is Punctuation.BREAK)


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
        for option in self.given():
            takers = [name for name, each in ESTIMATORS.items() if option in each.options]
            require(
                option in self.estimator.options,
                f"{self.smoothing} takes no --{option}. Leave it out, or use --smoothing "
                f"{' or '.join(takers) if len(takers) < 4 else takers[-1]}.",
            )
        require(
            self.dev is not None or "dev" not in self.estimator.options,
            f"{self.smoothing} fits its weights on held-out text. Name some: --dev book:dev.",
        )
        require(None in (self.lambda_, self.weights), "Give --lambda or --weights, not both.")
        if self.lambda_ is not None:
            least, most = LAMBDA_RANGES[self.smoothing]
            require(
                least <= self.lambda_ <= most,
                f"--lambda must be from {least:g} to {most:g} for {self.smoothing}, "
                f"not {self.lambda_:g}.",
            )
        require(
            self.discount is None or 0 < self.discount < 1,
            f"--discount must be above 0 and below 1, not {self.discount}.",
        )
        require(
            self.prune is None or list(self.prune) == sorted(self.prune),
            "--prune must not fall from one order to the next, or an n-gram could outlive its "
            "own shorter forms. Give thresholds such as 0,1,2.",
        )

    @property
    def estimator(self) -> Estimator:
        return ESTIMATORS[self.smoothing]

    def check_order(self, order: int) -> None:
        require(
            self.weights is None or len(self.weights) in (order, order + 1),
            f"--weights needs {order} numbers for order {order}, highest order first, and may "
            "end with one more for the uniform distribution.",
        )
        require(
            len(self.prune or ()) <= order,
            f"--prune has more thresholds than the model has orders. Give at most {order}.",
        )

    def given(self) -> dict[str, object]:
        options = {
            "lambda": self.lambda_,
            "discount": self.discount,
            "weights": self.weights and ",".join(f"{weight:g}" for weight in self.weights),
            "prune": self.prune and ",".join(map(str, self.prune)),
            "dev": self.dev,
        }
        return {option: value for option, value in options.items() if value is not None}


def parse_thresholds(given: str | Sequence[int]) -> tuple[int, ...]:
    spelt = given if isinstance(given, str) else ",".join(map(str, given))
    require(
        re.fullmatch(r"\d{1,18}([, ]+\d{1,18})*", spelt.strip()) is not None,
        f"--prune takes a count for each order, such as 0,0,1, not '{spelt}'.",
    )
    return tuple(map(int, re.findall(r"\d+", spelt)))
