"""The `tune` command."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Unpack

from lmsql.core.choices import Smoothing
from lmsql.core.errors import LmsqlError
from lmsql.core.frames import DataFrame
from lmsql.core.notices import counted, notice, without_repeats
from lmsql.core.weights import Weights, parse_weights
from lmsql.corpus.load.opening import Input, label_of
from lmsql.engine.session import Session, check_top, known_frame
from lmsql.evaluation.tuning.candidates import GivenValues, Search, searches
from lmsql.evaluation.tuning.list_options import Names, Numbers, Orders, parse_numbers, parse_orders
from lmsql.evaluation.tuning.parameter_search import refine
from lmsql.evaluation.tuning.trials import Scorer, check_held_out, fitted, train_and_dev
from lmsql.models.ngram.counting import Counts, count
from lmsql.models.ngram.fitting import announce_fallbacks
from lmsql.models.ngram.settings import CountSettings, SmoothingSettings, TrainOptions, file_options
from lmsql.models.ngram.train import with_lexicon
from lmsql.storage.entries import Model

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


@without_repeats()
def tune(
    session: Session,
    model: str,
    text: Input,
    *,
    dev: Input,
    order: Orders | None = None,
    smoothing: Names | None = None,
    lambda_: Numbers | None = None,
    discount: Numbers | None = None,
    weights: Weights | None = None,
    top: int = 0,
    replace: bool = False,
    **options: Unpack[TrainOptions],
) -> DataFrame:
    """Store the model that best predicts the known words of `dev`. Returns every candidate.

    `order` (2 to 5 by default), `smoothing`, `lambda_` and `discount` each pin the search to one
    value or several. `options` are those of `train`.
    """
    fixed = GivenValues(
        [] if lambda_ is None else parse_numbers(lambda_, "--lambda"),
        [] if discount is None else parse_numbers(discount, "--discount"),
        None if weights is None else parse_weights(weights),
    )
    usual = len(fixed.weights) if fixed.weights else ORDERS
    orders = parse_orders(usual if order is None else order, "--order")
    planned = searches(orders, smoothing, fixed, label_of(dev))
    loading = file_options(options)
    counting = CountSettings.of(orders[-1], options)
    check_top(top)
    session.claim(model, Model, replace)
    source, held_out = train_and_dev(session, text, dev, loading)
    counting = with_lexicon(counting, source)

    folder = session.new_folder()
    counts = count(source, counting, folder)
    check_held_out(model, counts, held_out)
    scorer = Scorer.of(counts, held_out)
    found = session.duckdb.each(partial(_try, model, counts, scorer), planned, "Tuning")
    candidates = sorted((each for some in found for each in some), key=Candidate.rank)
    best = candidates[0]
    if math.isinf(best.perplexity):
        raise LmsqlError(
            f"Every candidate gives probability 0 to a known word of {held_out.label}, so none is "
            "best. Add a smoothed one, such as --smoothing modified-kneser-ney."
        )

    chosen = fitted(model, counts, best.order, best.smoother, held_out)
    for n in range(best.order + 1, counting.order + 1):
        session.store.discard(folder.path.glob(f"counts_{n}-*"))
    is_stored = session.commit(lambda manifest: manifest.holding(chosen, replace=replace))
    announce_fallbacks(chosen)
    if is_stored:
        _announce(model, candidates, top)
    return _table(candidates[: top or None])


def _try(name: str, counts: Counts, scorer: Scorer, search: Search) -> list[Candidate]:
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


def _announce(name: str, candidates: list[Candidate], top: int) -> None:
    best = candidates[0]
    options = {"order": best.order, "smoothing": best.smoother.smoothing, **best.options}
    notice(
        f"Stored '{name}', the best of {counted(len(candidates), 'candidate')}: "
        f"{' '.join(f'--{option} {value}' for option, value in options.items())}. "
        "It was chosen on dev, so report its perplexity on a test part."
    )
    if any(each.smoother.dev for each in candidates):
        notice("jelinek-mercer fits its weights on the dev text too, which flatters its figure.")
    if 0 < top < len(candidates):
        notice(f"Showing the top {top:,}; there are more. --top 0 shows them all.")


def _table(candidates: list[Candidate]) -> DataFrame:
    rows = [
        [
            each.order,
            each.smoother.smoothing.value,
            " ".join(f"{option}={value}" for option, value in each.options.items()),
            each.perplexity,
            place == 0,
        ]
        for place, each in enumerate(candidates)
    ]
    return known_frame(_COLUMNS, rows)
