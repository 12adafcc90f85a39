"""Fitting Jelinek-Mercer's weights on held-out text, by EM."""

from dataclasses import replace

from lmsql.core.errors import LmsqlError, option
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation
from lmsql.models.em import converge
from lmsql.models.ngram.estimates import Estimates
from lmsql.models.ngram.model import NgramModel
from lmsql.models.scoring_checks import scorable
from lmsql.storage.entries import Model

# For each order, a weight for each bucket of history counts.
Lambdas = list[list[float]]
START = 0.5


def fit_lambdas(model: Model, dev: Text) -> tuple[Lambdas, list[float]]:
    """The weights, and the mean log likelihood at each step."""
    held_out = _frequencies(model, scorable(NgramModel(dev.session, model), dev))

    def step(lambdas: Lambdas) -> tuple[Lambdas, float]:
        rows = dev.session.engine.rows(
            relation("smoothing/fitting/jelinek_mercer_step", held_out=held_out, lambdas=lambdas)
        )
        if not rows:
            raise LmsqlError(
                f"'{dev.label}' has no word that the model knows. Use another {option('dev')}."
            )
        fitted: Lambdas = [[] for _ in lambdas]
        for row in sorted(rows, key=lambda row: row["bucket"]):
            weights = fitted[row["n"] - 1]
            weights += [START] * (row["bucket"] - len(weights)) + [row["weight"]]
        return fitted, rows[0]["log_likelihood"]

    start: Lambdas = [[] for _ in range(model.order)]
    return converge(step, start)


def _frequencies(model: Model, dev: Text) -> Source:
    estimates = Estimates(dev.session, replace(model, parameters=[{"lambdas": []}] * model.order))

    def of_shard(predictions: Source, shard: int | None, unigrams: Source) -> Relation:
        steps = estimates.steps(predictions, estimates.orders(shard, predictions), unigrams)
        return relation("smoothing/fitting/held_out_frequencies", steps=steps, order=model.order)

    return estimates.by_shard(dev, of_shard)
