"""How large a figure is to be printed."""

import re
from dataclasses import dataclass

from lmsql.core.errors import UsageError, option, require

_PIXELS = {"px": 1, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "pt": 96 / 72}
_LENGTH = rf"(\d*[.,]?\d+)\s*({'|'.join(_PIXELS)})?"
_LONGEST_SIDE = 5000


@dataclass(frozen=True)
class Size:
    """Of a whole figure, in pixels of 1/96 inch. `unit` is the one that it was given in."""

    width: float
    height: float
    unit: str

    @classmethod
    def of(cls, typed: str) -> "Size":
        found = re.fullmatch(rf"{_LENGTH}\s*[x×]\s*{_LENGTH}", typed.strip().lower())
        if not found or not found[4]:
            raise UsageError(
                f"{option('size')} takes a width, a height and cm, mm, in, pt or px, such as "
                f"12x8cm, not '{typed}'."
            )
        width, own_unit, height, unit = (each.replace(",", ".") for each in found.groups(found[4]))
        size = cls(float(width) * _PIXELS[own_unit], float(height) * _PIXELS[unit], unit)
        require(
            1 <= size.width <= _LONGEST_SIDE and 1 <= size.height <= _LONGEST_SIDE,
            f"Each side of {option('size')} must be above 0 and at most "
            f"{_LONGEST_SIDE // _PIXELS[unit]:,.0f}{unit}, unlike '{typed}'.",
        )
        return size

    def __str__(self) -> str:
        sides = (round(side / _PIXELS[self.unit], 1) for side in (self.width, self.height))
        return "x".join(f"{side:g}" for side in sides) + self.unit
