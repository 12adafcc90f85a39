"""The `add` command."""

from __future__ import annotations

from dataclasses import fields
from typing import TYPE_CHECKING

from lmsql.storage.entries import Sizes

if TYPE_CHECKING:
    pass

SIZE_COLUMNS = {size.name: "bigint" for size in fields(Sizes)}
