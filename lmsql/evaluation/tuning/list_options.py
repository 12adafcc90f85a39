"""Options that take one value or several, as a list or as text."""

import math
import re
from collections.abc import Iterable

from lmsql.core.errors import UsageError, require
from lmsql.core.symbols import LARGEST_ORDER

Orders = int | str | Iterable[int]
Numbers = float | str | Iterable[float]
Names = str | Iterable[str]

MOST_VALUES = 200


def parse_names(given: object, option: str) -> list[str]:
    """Each value once, as text."""
    if isinstance(given, str):
        items = given.replace(",", " ").split()
    else:
        items = list(map(str, given if isinstance(given, Iterable) else [given]))
    require(0 < len(items) <= MOST_VALUES, f"{option} takes from 1 to {MOST_VALUES} values.")
    return list(dict.fromkeys(items))


def parse_orders(given: object, option: str) -> list[int]:
    orders: set[int] = set()
    for item in parse_names(given, option):
        found = re.fullmatch(r"(\d{1,9})(?:(?:-|\.\.)(\d{1,9}))?", item)
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
        require(
            1 <= first <= last <= LARGEST_ORDER,
            f"{option} takes orders from 1 to {LARGEST_ORDER}, as in 3 or 2,4 or 2-5, "
            f"not '{item}'.",
        )
        orders.update(range(first, last + 1))
    return sorted(orders)


def parse_numbers(given: object, option: str) -> list[float]:
    try:
        numbers = {float(item) for item in parse_names(given, option)}
    except ValueError:
        numbers = {math.nan}
    if not all(map(math.isfinite, numbers)):
        raise UsageError(f"{option} takes numbers, as in 0.5 or 0.1,0.5, not '{given}'.")
    return sorted(numbers)
