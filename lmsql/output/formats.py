"""The formats of a result, and the file suffixes that name them."""

from enum import StrEnum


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
CHART_SUFFIXES = (".svg", ".png", *PAGE_SUFFIXES)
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
