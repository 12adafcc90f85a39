"""From counts to a model: estimating each order's parameters, by EM where they need dev text."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from lmsql.core.choices import Smoothing
from lmsql.core.errors import LmsqlError, option
from lmsql.core.notices import notice
from lmsql.core.parameters import DataFrame
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, stacked
from lmsql.engine.session import Session, known_frame
from lmsql.models.ngram.counting import Counts, label_of_all
from lmsql.models.ngram.estimates import Estimates
from lmsql.models.ngram.model import NgramModel
from lmsql.models.ngram.settings import SmoothingSettings
from lmsql.models.ngram.training_texts import TrainingText, recorded
from lmsql.models.scoring import scorable
from lmsql.storage.entries import Json, Model, Origin
from lmsql.storage.sources import paths_among

P = TypeVar("P")

MOST_ROUNDS = 500

# For each order, a weight for each bucket of history counts.
_Lambdas = list[list[float]]
_START = 0.5

_FALLBACKS = {
    Smoothing.KATZ: "left some counts undiscounted",
    Smoothing.MODIFIED_KNESER_NEY: "fell back to the fixed discounts 0.5, 1 and 1.5",
}


def fit(name: str, counts: Counts, smoother: SmoothingSettings, dev: Text | None = None) -> Model:
    """The model before any pruning."""
    session = counts.text.session
    model = _unfitted(name, counts, smoother)
    counts_of_counts, ngrams = _summary(counts, Estimates(session, model))
    if dev is not None:
        parameters: list[Json] = [{"lambdas": each} for each in fit_lambdas(model, dev)[0]]
    else:
        parameters = _parameters(session, smoother, model.order, counts_of_counts)
    return replace(model, ngrams=ngrams, parameters=parameters)


def announce_fallbacks(model: Model) -> None:
    orders = [
        str(n + 1)
        for n in range(model.order)
        if model.parameters[n].get("fallback") and model.ngrams[n]
    ]
    if orders:
        fallback = _FALLBACKS.get(Smoothing(model.smoothing or ""))
        notice(
            f"{'Order' if len(orders) == 1 else 'Orders'} {', '.join(orders)} "
            f"{fallback or 'fell back to the fixed discount 0.5'}: "
            "the numbers of rare n-grams give no usable estimate."
        )


def order_table(model: Model) -> DataFrame:
    """One row per order: its number of n-grams, and its parameters."""
    kinds = {bool: "boolean", int: "bigint", list: "double[]"}
    shown = {key: kinds.get(type(value), "double") for key, value in model.parameters[0].items()}
    orders = enumerate(model.parameters, 1)
    rows = [[n, model.ngrams[n - 1], *(own[key] for key in shown)] for n, own in orders]
    return known_frame({"n": "bigint", "ngrams": "bigint", **shown}, rows)


def converge(
    step: Callable[[P], tuple[P, float]], start: P, *, tolerance: float = 1e-7
) -> tuple[P, list[float]]:
    """Expectation-maximisation: the parameters, and the mean log likelihood before each round.

    `step` returns the next parameters, and the mean log likelihood of those that it was given.
    The last round is the first to gain less than `tolerance`, in nats a prediction.
    """
    parameters = start
    trace: list[float] = []
    while len(trace) < MOST_ROUNDS:
        parameters, likelihood = step(parameters)
        trace.append(likelihood)
        if len(trace) > 1 and likelihood - trace[-2] < tolerance:
            break
    return parameters, trace


def fit_lambdas(model: Model, dev: Text) -> tuple[_Lambdas, list[float]]:
    """Jelinek-Mercer's weights, and the mean log likelihood at each step."""
    held_out = _frequencies(model, scorable(NgramModel(dev.session, model), dev))

    def step(lambdas: _Lambdas) -> tuple[_Lambdas, float]:
        rows = dev.session.engine.rows(
            relation(
                "models/smoothing/fitting/jelinek_mercer_step", held_out=held_out, lambdas=lambdas
            )
        )
        if not rows:
            raise LmsqlError(
                f"'{dev.label}' has no word that the model knows. Use another {option('dev')}."
            )
        fitted: _Lambdas = [[] for _ in lambdas]
        for row in sorted(rows, key=lambda row: row["bucket"]):
            weights = fitted[row["n"] - 1]
            weights += [_START] * (row["bucket"] - len(weights)) + [row["weight"]]
        return fitted, rows[0]["log_likelihood"]

    start: _Lambdas = [[] for _ in range(model.order)]
    return converge(step, start)


def _frequencies(model: Model, dev: Text) -> Source:
    estimates = Estimates(dev.session, replace(model, parameters=[{"lambdas": []}] * model.order))

    def of_shard(predictions: Source, shard: int | None, unigrams: Source) -> Relation:
        steps = estimates.steps(predictions, estimates.orders(shard, predictions), unigrams)
        return relation(
            "models/smoothing/fitting/held_out_frequencies", steps=steps, order=model.order
        )

    return estimates.by_shard(dev, of_shard)


def _summary(counts: Counts, estimates: Estimates) -> tuple[Source, list[int]]:
    """The counts of counts and each order's size, worked out once for all who read those counts."""
    model, engine = estimates.model, estimates.session.engine
    key = (model.order, estimates.estimator.adjusted)
    if key not in counts.summaries:
        orders = range(1, model.order + 1)
        per_order = [
            relation("corpus/counts/counts_of_counts", counts=estimates.counts(n), n=n)
            for n in orders
        ]
        staged = engine.stage(stacked("counts_of_counts", per_order))
        sizes = engine.rows(relation("corpus/counts/order_sizes", counts_of_counts=staged))
        # As in an ARPA file, every word and symbol is a unigram, seen or not.
        ngrams = {row["n"]: row["ngrams"] for row in sizes} | {1: model.outcomes + model.boundaries}
        counts.summaries[key] = staged, [ngrams.get(n, 0) for n in orders]
    return counts.summaries[key]


def _parameters(
    session: Session, smoother: SmoothingSettings, order: int, counts_of_counts: Source
) -> list[Json]:
    estimator = smoother.estimator
    rare = relation(
        "models/smoothing/fitting/rare_counts", counts_of_counts=counts_of_counts, order=order
    )
    if smoother.weights is not None:
        return [{"lambda": each} for each in _nested_weights(smoother.weights, order)]
    if estimator.default_lambda is not None:
        chosen = estimator.default_lambda if smoother.lambda_ is None else smoother.lambda_
        return [{"lambda": float(chosen)}] * order
    if smoother.discount is not None:
        return [{"discount": smoother.discount}] * order
    if smoother.smoothing is Smoothing.GOOD_TURING:
        return _good_turing(session, rare, counts_of_counts)
    if estimator.fitting is not None:
        fitted = relation(f"models/smoothing/fitting/{estimator.fitting}", rare_counts=rare)
        return _by_order(session, fitted)
    return [{}] * order


def _by_order(session: Session, fitted: Relation) -> list[Json]:
    rows = {row.pop("n"): row for row in session.engine.rows(fitted)}
    return [rows[n] for n in sorted(rows)]


def _nested_weights(flat: tuple[float, ...], order: int) -> list[float]:
    """Each order's weight as a share of its own and those below it, from the unigrams up."""
    remaining = [math.fsum(flat[place:]) for place in range(order)]
    return [flat[place] / rest if rest else 1.0 for place, rest in enumerate(remaining)][::-1]


def _good_turing(session: Session, rare: Relation, counts_of_counts: Source) -> list[Json]:
    counts = relation(
        "models/smoothing/fitting/good_turing_counts", counts_of_counts=counts_of_counts
    )
    scales = relation(
        "models/smoothing/fitting/good_turing_scale", good_turing_counts=counts, rare_counts=rare
    )
    rows = sorted(session.engine.rows(counts), key=lambda row: row["r"])
    return [
        {"turing": [row["r_star"] for row in rows if row["n"] == n and row["uses_turing"]], **scale}
        for n, scale in enumerate(_by_order(session, scales), 1)
    ]


def _unfitted(name: str, counts: Counts, smoother: SmoothingSettings) -> Model:
    text, counting = counts.text, counts.counting
    least = counting.options["min_word_count"]
    lexicon = {
        "min_word_count": least if least > 1 else None,
        "vocabulary_size": counting.options["vocabulary_size"],
        "unknown_token": counting.unknown_word,
    }
    source, sentences = recorded(label_of_all(counts.texts), [*map(TrainingText.of, counts.texts)])
    of_files = (x for each in counts.texts if not each.is_stored for x in each.corpus.option_files)
    return Model(
        name=name,
        origin=Origin.TRAINED,
        tokenizer=text.tokenizer,
        selection=text.tokenizer.selection(counting.selection),
        order=counting.order,
        smoothing=smoother.smoothing,
        boundaries=counting.has_boundaries,
        open_vocabulary=counting.open_vocabulary,
        outcomes=counts.outcomes,
        source=source,
        options=smoother.given() | {key: each for key, each in lexicon.items() if each is not None},
        ngrams=[],
        parameters=[],
        tables={**counts.tables, **sentences},
        option_files=paths_among(counting.options["vocabulary"], *of_files),
    )
