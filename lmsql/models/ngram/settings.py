"""The options of `train`, checked before any work."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any, cast

from lmsql.core.choices import Smoothing
from lmsql.core.errors import require
from lmsql.core.settings import Punctuation, Reading
from lmsql.core.symbols import LARGEST_ORDER
from lmsql.corpus.load.opening import Location
from lmsql.engine.relations import Source
from lmsql.models.ngram.estimators import ESTIMATORS, Estimator
from lmsql.text.options import LoadOptions

LAMBDA_RANGES = {Smoothing.ADD_LAMBDA: (1e-30, 1e12), Smoothing.INTERPOLATION: (0, 1)}


@dataclass(frozen=True)
class CountSettings:
    """What to count: it is the same for every estimator."""

    order: int = 3
    reading: Reading = field(default_factory=Reading)
    boundaries: bool = True
    open_vocabulary: bool = True
    min_word_count: int = 1
    vocabulary_size: int | None = None
    # One row per word of a given lexicon.
    listed: Source | None = None
    unknown_token: str | None = None

    def __post_init__(self) -> None:
        require(
            1 <= self.order <= LARGEST_ORDER,
            f"--order must be from 1 to {LARGEST_ORDER}, not {self.order}.",
        )
        require(self.min_word_count >= 1, "--min-word-count must be 1 or more.")
        require(
            self.vocabulary_size is None or self.vocabulary_size >= 1,
            "--vocabulary-size must be 1 or more.",
        )
        require(
            self.listed is None or (self.min_word_count == 1 and self.vocabulary_size is None),
            "--vocabulary fixes the lexicon. Leave out --min-word-count and --vocabulary-size.",
        )

    @property
    def has_boundaries(self) -> bool:
        """Under `break`, a sentence's end stops a history as a mark does, unpredicted."""
        return self.boundaries and self.reading.punctuation is not Punctuation.BREAK


class TrainOptions(LoadOptions, total=False):
    """The keywords of every command that trains: `CountOptions`'s, and those that read a file."""

    min_word_count: int
    vocabulary_size: int | None
    vocabulary: Location | None
    closed_vocabulary: bool
    no_boundaries: bool
    unknown_token: str | None
    unit: str
    punctuation: str


@dataclass(frozen=True)
class CountOptions:
    """Count settings as the user asks for it."""

    min_word_count: int = 1
    vocabulary_size: int | None = None
    vocabulary: Location | None = None
    closed_vocabulary: bool = False
    no_boundaries: bool = False
    unknown_token: str | None = None
    unit: str = "word"
    punctuation: str = "keep"

    @classmethod
    def among(cls, options: TrainOptions) -> tuple["CountOptions", LoadOptions]:
        """These options, and the rest."""
        rest: dict[str, Any] = dict(options)
        own = {each.name: rest.pop(each.name) for each in fields(cls) if each.name in rest}
        return cls(**own), cast(LoadOptions, rest)

    def settings(self, order: int) -> CountSettings:
        """Without `vocabulary` and `unknown_token`, which need a text's tokenizer."""
        return CountSettings(
            order,
            Reading.of(self.unit, self.punctuation),
            boundaries=not self.no_boundaries,
            open_vocabulary=not self.closed_vocabulary,
            min_word_count=self.min_word_count,
            vocabulary_size=self.vocabulary_size,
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
