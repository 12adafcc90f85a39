"""A comparison as people read it, where programs get one long table per section."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest

import polars as pl

from lmsql.analysis.comparison.result import Comparison

# Rows of a list, unless --top asks for more than its default.
_ROWS, _USUAL_TOP = 5, 10
_MEASURES = {
    "documents": ("documents", "{:,}"),
    "sentences": ("sentences", "{:,}"),
    "words": ("words", "{:,}"),
    "types": ("distinct words", "{:,}"),
    "mean_sentence_words": ("words a sentence", "{:.1f}"),
    "diversity": ("distinct in {:,} words", "{:.1%}"),
}
_COUNTED = pl.format("{} ({})", "word", "count")


def digest(comparison: Comparison) -> dict[str, pl.DataFrame]:
    """The findings, then the main sections with a column per text. Empty ones are left out."""
    texts = comparison.texts
    if len(comparison) == 1:
        return {
            name: _side_by_side(table, texts, _COUNTED) if name == "next_words" else table
            for name, table in comparison.items()
        }
    doubt = pl.when("significant").then(pl.lit("")).otherwise(pl.lit(", not significant"))
    against = pl.format("{} ({} : {}{})", "word", "count_a", "count_b", doubt)
    tables = {
        "findings": comparison["findings"].with_row_index("#", 1),
        "summary": _summary(comparison["summary"]),
        "keywords (uses here : elsewhere)": _list(comparison["keywords"], texts, against),
        "key_phrases": _list(comparison["key_phrases"], texts, against),
        "phrases": _list(comparison.get("phrases", comparison["key_phrases"][:0]), texts, against),
        "themes (share here, and elsewhere)": comparison["themes"].select(
            "text", "theme", pl.col("share", "share_elsewhere").round(2)
        ),
        f"next_words after “{comparison.after}”": _list(comparison["next_words"], texts, _COUNTED),
        "cross_perplexity (and next words guessed) of each column's text": _models(comparison),
        "perplexity_gap": _gaps(comparison["perplexity_gap"]),
        "distances (the closest pairs)" if len(texts) > 2 else "distances": _distances(
            comparison["distances"]
        ),
        "typical_sentences": comparison["typical_sentences"]
        .filter(kind="most", rank=1)
        .select("text", "quote"),
    }
    if "parts_of_speech" in comparison:
        share = pl.format("{} ({}%)", "pos", (100 * pl.col("share")).round(1))
        tables["parts_of_speech"] = _side_by_side(comparison["parts_of_speech"], texts, share).head(
            _ROWS
        )
    if "trends" in comparison:
        tables["trends (uses in each part, from the start)"] = (
            comparison["trends"]
            .group_by("term", "text", maintain_order=True)
            .agg(uses=pl.col("count").cast(pl.String).str.join(" "))
        )
    return {title: table for title, table in tables.items() if table.height}


def _table(
    corner: str, labels: Sequence[str], columns: Mapping[str, Sequence[str]]
) -> pl.DataFrame:
    # A text may have any label, even the corner's.
    while corner in columns:
        corner += "_"
    cells = {corner: labels, **columns}
    return pl.DataFrame(cells, schema=dict.fromkeys(cells, pl.String))


def _side_by_side(table: pl.DataFrame, texts: Sequence[str], cell: pl.Expr) -> pl.DataFrame:
    """A row per rank, and a column per text."""
    lists = [table.filter(pl.col("text") == text).select(cell).to_series() for text in texts]
    filled = [each.to_list() or ["(none)"] for each in lists] if table.height else []
    rows = list(zip_longest(*filled, fillvalue=""))
    columns = {text: [row[place] for row in rows] for place, text in enumerate(texts)}
    return _table("#", [str(rank + 1) for rank in range(len(rows))], columns)


def _list(table: pl.DataFrame, texts: Sequence[str], cell: pl.Expr) -> pl.DataFrame:
    rows = _side_by_side(table, texts, cell)
    return rows.head(_ROWS) if rows.height <= _USUAL_TOP else rows


def _summary(summary: pl.DataFrame) -> pl.DataFrame:
    shown = {name: each for name, each in _MEASURES.items() if summary[name].count()}
    labels = [label.format(summary["diversity_window"][0]) for label, _ in shown.values()]
    columns = {
        row["text"]: [
            "" if row[name] is None else form.format(row[name]) for name, (_, form) in shown.items()
        ]
        for row in summary.to_dicts()
    }
    return _table("measure", labels, columns)


def _models(comparison: Comparison) -> pl.DataFrame:
    pairs = comparison["cross_perplexity"].join(
        comparison["next_word_accuracy"], on=["trained_on", "tested_on"], maintain_order="left"
    )
    columns: dict[str, list[str]] = {}
    for row in pairs.to_dicts():
        cell = f"{row['perplexity']:,.1f} ({row['top_1_accuracy']:.1%})"
        columns.setdefault(row["tested_on"], []).append(cell)
    return _table("trained_on", list(columns), columns)


def _gaps(gaps: pl.DataFrame) -> pl.DataFrame:
    """Only for two texts: more make too many pairs."""
    words = pl.col("word").head(8).str.join("  ").alias("costliest words and marks")
    pairs = gaps.group_by("trained_on", "tested_on", maintain_order=True).agg(words)
    return pairs if pairs.height <= 2 else pairs.clear()


def _distances(distances: pl.DataFrame) -> pl.DataFrame:
    closest_first = distances.sort("burrows_delta", "jensen_shannon", maintain_order=True)
    return closest_first.head(_ROWS).with_columns(pl.col(pl.Float64).round(3))
