"""Corpus analytics and n-gram language models as SQL. Start with `lmsql.connect(folder)`."""

from typing import TYPE_CHECKING

from lmsql.core import forks  # noqa: F401  (It must see a fork that precedes the first call.)
from lmsql.core.errors import LmsqlError, UsageError

if TYPE_CHECKING:
    from lmsql.warehouse import Warehouse, connect

__all__ = ["LmsqlError", "UsageError", "Warehouse", "connect"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `lmsql --help` does not wait for the library.
    if name in __all__:
        from lmsql import warehouse

        return getattr(warehouse, name)
    raise AttributeError(f"module 'lmsql' has no attribute '{name}'")


def __dir__() -> list[str]:
    """For `help` and Tab, which would miss what is not loaded yet."""
    return __all__
