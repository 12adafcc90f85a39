"""What `filter` adds to a record, and which records it keeps."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from lmsql.core.choices import choose
from lmsql.core.errors import option, require

if TYPE_CHECKING:
    import polars as pl

PERPLEXITY, AGAINST, DIFFERENCE = "perplexity", "against_perplexity", "cross_entropy_difference"
BUCKET = "bucket"


class Bucket(StrEnum):
    HEAD = "head"
    MIDDLE = "middle"
    TAIL = "tail"


def buckets_named(keep: str | Sequence[str] | None) -> tuple[str, ...] | None:
    if keep is None:
        return None
    names = keep.split(",") if isinstance(keep, str) else keep
    return tuple(choose(Bucket, name.strip().lower()).value for name in names)


@dataclass(frozen=True)
class Rules:
    has_rival: bool
    has_buckets: bool
    max_perplexity: float | None
    min_perplexity: float | None
    max_difference: float | None
    keep: tuple[str, ...] | None
    prefix: str
    unchanged: bool

    def __post_init__(self) -> None:
        require(
            self.max_perplexity is None or self.max_perplexity > 0,
            f"{option('max_perplexity')} must be above 0, not {self.max_perplexity}.",
        )
        require(
            self.min_perplexity is None or self.min_perplexity <= (self.max_perplexity or math.inf),
            f"{option('min_perplexity')} must be a number, and no more than "
            f"{option('max_perplexity')}.",
        )
        if self.max_difference is not None:
            require(
                self.has_rival,
                f"{option('max_difference')} compares two models. Add "
                f"{option('against', 'MODEL')}.",
            )
            require(
                not math.isnan(self.max_difference), f"{option('max_difference')} must be a number."
            )

    @property
    def ranked_by(self) -> str:
        return DIFFERENCE if self.has_rival else PERPLEXITY

    @property
    def added(self) -> dict[str, str]:
        """From the name that a record gets to the score's own."""
        scores = [PERPLEXITY, *[AGAINST, DIFFERENCE] * self.has_rival, *[BUCKET] * self.has_buckets]
        return {} if self.unchanged else {self.prefix + name: name for name in scores}

    def passes(self, scores: pl.DataFrame) -> pl.Series:
        """A record with no score passes only where nothing is asked of it."""
        import polars as pl

        passes = pl.repeat(True, scores.height, eager=True)
        for name, most in ((PERPLEXITY, self.max_perplexity), (DIFFERENCE, self.max_difference)):
            if most is not None:
                passes &= scores[name] <= float(most)
        if self.min_perplexity is not None:
            passes &= scores[PERPLEXITY] >= float(self.min_perplexity)
        if self.keep is not None:
            passes &= scores[BUCKET].is_in(self.keep)
        return passes.fill_null(False)
