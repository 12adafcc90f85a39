"""A section's table as the HTML report shows it: rounded, and short enough to load fast."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import polars as pl

from lmsql.analysis.comparison.word_sections import BLOCKS
from lmsql.analysis.trends.periods import BINS
from lmsql.core.escaping import one_line
from lmsql.output.cells import show_spaces
from lmsql.output.page.glossary import heading_of, meaning_of
from lmsql.output.plain_values import to_text

MOST_ROWS = 600
# Sections whose rows grow with the number of texts, and mean little in part.
_MOST_ROWS_OF = {"keyword_positions": 3_000, "perplexity_gap": 3_000}
_DECIMALS = {"jensen_shannon": 3, "bits_per_token": 4}
_ORDINALS = {"sentence", "block"}


@dataclass(frozen=True)
class Cell:
    """`order` is the unrounded number that the cell sorts by."""

    text: str
    order: float | None = None
    is_keyword: bool = False


@dataclass(frozen=True)
class Column:
    heading: str
    kind: str
    meaning: str = ""


@dataclass(frozen=True)
class Table:
    caption: str
    columns: list[Column]
    rows: list[tuple[Cell, ...]]
    left_out: int


def page_tables(table: pl.DataFrame, keywords: Collection[str], section: str = "") -> list[Table]:
    """A table for each text, where a text has several rows. `keywords` become buttons."""
    if table.is_empty():
        return []
    if section == "keyword_positions":
        table = _a_row_per_word(table)
    most = _MOST_ROWS_OF.get(section, MOST_ROWS)
    # Standard errors serve the findings, and would push the summary past the margin.
    table = table.drop(name for name in table.columns if name.endswith("_error"))
    if "quote" in table.columns:
        table = table.select("text", "kind", "quote", "citation", "sentence", "score")
    if "text" not in table.columns or (table["text"].is_unique().all() and "word" not in table):
        return [_table("", table, keywords, most, section)]
    parts = table.partition_by("text", maintain_order=True)
    most = max(most // len(parts), 1)
    return [_table(part["text"][0], part.drop("text"), keywords, most, section) for part in parts]


def _a_row_per_word(positions: pl.DataFrame) -> pl.DataFrame:
    rows = []
    for own in positions.partition_by("text", "word", maintain_order=True):
        counts = dict(own["block", "count"].rows())
        blocks = " ".join(str(counts.get(block, 0)) for block in range(1, BLOCKS + 1))
        rows.append((own["text"][0], own["word"][0], own["count"].sum(), blocks))
    return pl.DataFrame(rows, schema=["text", "word", "count", "blocks"], orient="row")


def _table(
    caption: str, table: pl.DataFrame, keywords: Collection[str], most: int, section: str
) -> Table:
    shown = [column for column in table.head(most) if column.null_count() < len(column)]
    columns = [
        Column(heading_of(each.name), _kind(each), meaning_of(each.name, section)) for each in shown
    ]
    rows = list(zip(*(_cells(column, keywords, section) for column in shown), strict=True))
    return Table(one_line(caption), columns, rows, table.height - len(rows))


def _kind(column: pl.Series) -> str:
    return "number" if column.dtype.is_numeric() else "quote" if column.name == "quote" else "name"


def _cells(column: pl.Series, keywords: Collection[str], section: str) -> list[Cell]:
    if (section, column.name) == ("sentence_lengths", "words"):
        return [Cell(f"{max(edge, 1)}–{edge + 4}", edge) for edge in column]
    if (section, column.name) == ("trends", "period"):
        return [Cell(f"{100 * (k - 1) // BINS}–{100 * k // BINS}%", k) for k in column]
    if column.dtype.is_numeric():
        return [figure(column, each) for each in column]
    texts = [to_text(each) for each in column]
    if column.name in ("quote", "blocks"):
        return [Cell(flowing(text)) for text in texts]
    words = [one_line(text) for text in texts]
    return [
        Cell(show_spaces(word), is_keyword=column.name == "word" and word in keywords)
        for word in words
    ]


def flowing(text: str) -> str:
    """A quotation without the line breaks of its file."""
    return one_line(text.replace("\r", "").replace("\n", " ").replace("\t", " "))


def figure(column: pl.Series, value: float | None) -> Cell:
    name = column.name
    if value is None or math.isnan(value):
        return Cell("")
    if math.isinf(value):
        return Cell("∞" if value > 0 else "-∞", math.copysign(1e308, value))
    if column.dtype.is_integer():
        return Cell(str(value) if name in _ORDINALS else f"{value:,}", value)
    if name in ("share", "diversity") or "accuracy" in name:
        return Cell(f"{value:.1%}", value)
    if name == "q_value":
        return Cell("< 0.001" if value < 0.001 else f"{value:.3f}", value)
    if name in ("g2", "bits", "per_million", "low", "high") or name.startswith(
        ("perplexity", "mean", "median")
    ):
        return Cell(f"{value:z,.1f}", value)
    return Cell(f"{value:z,.{_DECIMALS.get(name, 2)}f}", value)
