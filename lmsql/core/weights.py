"""Weights that a user gives, as a list or as text."""

import math
from collections.abc import Sequence

from lmsql.core.errors import UsageError, option, require

Weights = str | Sequence[float]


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
