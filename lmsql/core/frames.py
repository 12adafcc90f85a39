"""The type of a result, for annotations in modules that must not wait for Polars to import."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    import polars as pl

DataFrame: TypeAlias = "pl.DataFrame"
# One table, or named sections.
Result: TypeAlias = "DataFrame | Mapping[str, DataFrame]"
