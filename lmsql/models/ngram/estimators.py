"""The estimators. Each is a file of sql/models/smoothing, and this lists what else differs."""

from dataclasses import dataclass
from enum import StrEnum

from lmsql.core.choices import Smoothing
from lmsql.storage.entries import Model


class Family(StrEnum):
    """How an n-gram's share and its history's weight join the order below."""

    INTERPOLATING = "interpolating"  # share + weight × lower
    BACKING_OFF = "backing-off"  # the share if the n-gram was seen, else weight × lower
    SINGLE_ORDER = "single-order"  # share + weight / V, whatever the lower orders say


@dataclass(frozen=True)
class Estimator:
    family: Family
    # The options of `train` that it takes.
    options: tuple[str, ...] = ()
    # The file of sql/models/smoothing/fitting that estimates its parameters from the rarest counts.
    fitting: str | None = None
    # Whether it reads Kneser-Ney's continuation counts below the top order.
    adjusted: bool = False
    # Whether its file gives only the count that an n-gram keeps, for backing_off.sql to share out.
    keeps_counts: bool = False
    # The weight that an unseen history gives the order below.
    unseen_weight: float = 1.0
    default_lambda: float | None = None
    is_probability: bool = True

    @property
    def is_single_order(self) -> bool:
        return self.family is Family.SINGLE_ORDER

    @property
    def counts(self) -> str:
        """The file of sql/ that gives the counts that it reads."""
        return (
            "models/smoothing/continuation_counts"
            if self.adjusted
            else "corpus/counts/order_counts"
        )


_SINGLE, _MIXING, _BACKING = Family.SINGLE_ORDER, Family.INTERPOLATING, Family.BACKING_OFF
_DISCOUNT = ("discount", "prune")

ESTIMATORS = {
    Smoothing.MLE: Estimator(_SINGLE, unseen_weight=0.0),
    Smoothing.ADD_LAMBDA: Estimator(_SINGLE, ("lambda",), default_lambda=1.0),
    Smoothing.INTERPOLATION: Estimator(_MIXING, ("lambda", "weights", "prune"), default_lambda=0.5),
    Smoothing.JELINEK_MERCER: Estimator(_MIXING, ("dev", "prune")),
    Smoothing.BACKOFF: Estimator(_BACKING, ("prune",)),
    Smoothing.STUPID_BACKOFF: Estimator(_BACKING, ("prune",), is_probability=False),
    Smoothing.DISCOUNTED_BACKOFF: Estimator(_BACKING, _DISCOUNT, "one_discount", keeps_counts=True),
    Smoothing.KATZ: Estimator(_BACKING, ("prune",), "katz_fractions", keeps_counts=True),
    Smoothing.GOOD_TURING: Estimator(_BACKING, ("prune",), keeps_counts=True),
    Smoothing.WITTEN_BELL: Estimator(_MIXING, ("prune",)),
    Smoothing.ABSOLUTE: Estimator(_MIXING, _DISCOUNT, "one_discount"),
    Smoothing.KNESER_NEY: Estimator(_MIXING, _DISCOUNT, "one_discount", adjusted=True),
    Smoothing.MODIFIED_KNESER_NEY: Estimator(_MIXING, ("prune",), "three_discounts", adjusted=True),
}

# An ARPA file gives whole probabilities, and weights for what it does not list.
IMPORTED = Estimator(_BACKING)


def estimator_of(model: Model) -> Estimator:
    return ESTIMATORS[Smoothing(model.smoothing)] if model.smoothing else IMPORTED
