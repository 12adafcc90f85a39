"""A table as a file that a spreadsheet opens."""

from io import BytesIO

import polars as pl

from lmsql.core.errors import option, require
from lmsql.output import writers
from lmsql.output.formats import SUFFIXES

MOST_ROWS, MOST_BYTES = 100_000, 200_000_000
# One more than a download holds, which shows that there are too many.
TOO_MANY = MOST_ROWS + 1
MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "svg": "image/svg+xml",
    "html": "text/html",
    "sql": "text/plain",
}


def check_size(rows: int, size: float = 0) -> None:
    require(
        rows <= MOST_ROWS and size <= MOST_BYTES,
        f"A download holds up to {MOST_ROWS:,} rows and {MOST_BYTES // 10**6} MB, and this has "
        f"more. Narrow it, or run its command with {option('output', 'FILE.csv')} and any "
        f"{option('top')} set to 0.",
    )


def as_file(table: pl.DataFrame, suffix: str) -> bytes:
    check_size(table.height, table.estimated_size())
    file = BytesIO()
    writers.write(table, SUFFIXES[f".{suffix}"], file)
    return file.getvalue()
