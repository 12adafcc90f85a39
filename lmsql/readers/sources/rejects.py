"""Broken records that a load sets aside, in place of stopping at the first."""

from collections.abc import Callable
from typing import Any

from lmsql.core.errors import option
from lmsql.core.notices import warn

BAD_BYTES = f"has bytes that are not of the file's encoding (see {option('encoding')})"
SET_ASIDE = f"`add` sets such records aside if given {option('rejected', 'FILE')}."
FAULTS_NAMED = 10


class Rejects:
    """Each goes to `write` as it came. Without that, as on an executor, they are `held`."""

    def __init__(self, write: Callable[[str], None] | None = None) -> None:
        self._write = write
        self.held: list[tuple[str, str]] = []
        self.count = 0

    def add(self, fault: str, text: str) -> None:
        """`fault` is a sentence without its stop: "Line 7 of a.jsonl is not valid JSON"."""
        self.count += 1
        if self._write is None:
            self.held.append((fault, text))
            return
        self._write(text if text.endswith(("\r", "\n")) else text + "\n")
        if self.count <= FAULTS_NAMED:
            warn(f"{fault}, so it was rejected.")

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process cannot write to the file."""
        return Rejects, ()


def has_surrogates(text: str) -> bool:
    """Whether it has half of a surrogate pair, as a bad byte is decoded."""
    try:
        text.encode()
    except UnicodeError:
        return True
    return False
