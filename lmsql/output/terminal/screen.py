"""What a terminal can show."""

import os
import shutil
from dataclasses import dataclass
from typing import TextIO


@dataclass(frozen=True)
class Screen:
    """The terminal that a table must fit. A pipe or a file has none."""

    width: int
    styled: bool = False

    @classmethod
    def of(cls, stream: TextIO) -> "Screen | None":
        if not stream.isatty():
            return None
        plain = bool(os.environ.get("NO_COLOR")) or os.environ.get("TERM") == "dumb"
        return cls(shutil.get_terminal_size().columns, styled=not plain)

    def bold(self, text: str) -> str:
        return f"\x1b[1m{text}\x1b[0m" if self.styled else text

    def dim(self, text: str) -> str:
        return f"\x1b[2m{text}\x1b[0m" if self.styled else text
