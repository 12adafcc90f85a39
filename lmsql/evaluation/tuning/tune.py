"""The `tune` command."""

import math
from dataclasses import dataclass
from functools import partial

from lmsql.core.choices import Smoothing
from lmsql.core.errors import option
from lmsql.core.notices import counted, notice
from lmsql.core.parameters import DataFrame
from lmsql.engine.session import known_frame
from lmsql.evaluation.tuning.candidates import Search
from lmsql.evaluation.tuning.parameter_search import refine
from lmsql.evaluation.tuning.trials import Scorer, fitted
from lmsql.models.ngram.counting import Counts
from lmsql.models.ngram.settings import SmoothingSettings

ORDERS = "2-5"
_COLUMNS = {
    "n": "bigint",
    "smoothing": "varchar",
    "parameters": "varchar",
    "perplexity_known": "double",
    "chosen": "boolean",
}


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
