"""A mixture's weights, fitted by EM to held-out text."""

from lmsql.core.errors import LmsqlError, option
from lmsql.corpus.texts import Text
from lmsql.engine.relations import relation
from lmsql.models.em import converge
from lmsql.models.mixture.model import Mixture

# Similar components trade weight for little gain, so the weights settle late.
TOLERANCE = 1e-9


def fit_weights(mixture: Mixture, dev: Text) -> tuple[list[float], list[float]]:
    """Starting from the mixture's own weights: the fitted ones, and each round's likelihood."""
    session = dev.session
    start = [each.weight for each in mixture.entry.components]
    places = range(1, len(start) + 1)
    blocks = [
        relation("mixing/possible", components=block, places=list(places))
        for block in mixture.components_in(dev)
    ]
    session.explain(relation("mixing/em_round", components=blocks[0], weights=start))
    components = session.engine.gather(blocks, f"Mixing on {dev.label}")

    def step(weights: list[float]) -> tuple[list[float], float]:
        row = session.engine.row(
            relation("mixing/em_round", components=components, weights=weights)
        )
        if row["likelihood"] is None:
            raise LmsqlError(
                f"The models give no probability to anything in '{dev.label}', so it cannot fit "
                f"their weights. Use another {option('dev')} text, or {option('weights')}."
            )
        return [row[f"weight{place}"] for place in places], row["likelihood"]

    return converge(step, start, tolerance=TOLERANCE)
