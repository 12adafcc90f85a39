"""The formats of a result, the file suffixes that name them, and what a terminal can show."""

import os
import shutil
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TextIO


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    TSV = "tsv"
    JSON = "json"
    JSONL = "jsonl"
    MARKDOWN = "markdown"


class BinaryFormat(StrEnum):
    """Formats that only a file can take."""

    PARQUET = "parquet"
    XLSX = "xlsx"


PAGE_SUFFIXES = (".html", ".htm")
CHART_SUFFIXES = (".svg", ".png", ".pdf", ".vl.json", *PAGE_SUFFIXES)
NEWICK_SUFFIXES = (".nwk", ".newick")
SUFFIXES: dict[str, Format | BinaryFormat] = {
    ".csv": Format.CSV,
    ".tsv": Format.TSV,
    ".json": Format.JSON,
    ".jsonl": Format.JSONL,
    ".md": Format.MARKDOWN,
    ".txt": Format.TABLE,
    ".parquet": BinaryFormat.PARQUET,
    ".xlsx": BinaryFormat.XLSX,
}


def suffix_of(path: Path) -> str:
    return ".vl.json" if path.name.lower().endswith(".vl.json") else path.suffix.lower()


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
