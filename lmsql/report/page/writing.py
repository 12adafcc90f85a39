"""A comparison as one HTML file that needs no network."""

import base64
import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import jinja2
import polars as pl

from lmsql.compare.comparison import Comparison
from lmsql.core.escaping import one_line, printable
from lmsql.core.files import replacing
from lmsql.report.charts.comparison import section_panels
from lmsql.report.charts.drawing import as_svg
from lmsql.report.page.tables import Table, flowing, page_tables

# In the order of the page.
_TITLES = {
    "frequencies": "Word frequencies",
    "keywords": "Keywords",
    "key_phrases": "Key phrases",
    "keyword_positions": "Where the keywords fall",
    "trends": "Chosen words",
    "speech": "Speech",
    "parts_of_speech": "Parts of speech",
    "summary": "Size and diversity",
    "sentence_lengths": "Sentence length",
    "vocabulary_growth": "Vocabulary growth",
    "rank_frequency": "Rank and frequency",
    "next_words": "Next words",
    "next_word_accuracy": "Next-word accuracy",
    "cross_perplexity": "Cross-perplexity",
    "perplexity_gap": "The words behind the gap",
    "distances": "Distances",
    "typical_sentences": "Most and least typical sentences",
}
# Sections whose chart says as much as their long table, which starts folded.
_FOLDED = {
    "frequencies",
    "keyword_positions",
    "trends",
    "parts_of_speech",
    "sentence_lengths",
    "vocabulary_growth",
    "rank_frequency",
    "next_words",
    "perplexity_gap",
}
# Uses and SQL grow with the square of the number of texts. The more texts, the less of each.
_MOST_USES = 3_000
_MOST_SQL = 120_000
# The folders of a quoted path to a Parquet file, which would name the author's home.
_FOLDERS = re.compile(r"'(?:/|\\\\|[A-Za-z]:[/\\])(?:[^']|'')*[/\\](?=[^'/\\]*\.parquet')")


@dataclass(frozen=True)
class _Section:
    """`phone_chart` replaces `charts` on a narrow screen."""

    name: str
    title: str
    charts: list[str]
    phone_chart: str
    tables: list[Table]
    folded: bool
    skipped: str
    method: str
    sql: str


def write_page(comparison: Comparison, path: Path) -> None:
    page = _page(comparison)
    with replacing(path) as draft:
        draft.write_bytes(page.encode())


def _page(comparison: Comparison) -> str:
    style, script = _asset("page.css"), _asset("page.js")
    uses = _uses(comparison)
    findings = list(comparison["findings"]["finding"]) if "findings" in comparison else []
    jinja = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    jinja.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return jinja.from_string(_asset("page.html")).render(
        texts=[one_line(text) for text in comparison.texts],
        findings=[one_line(finding) for finding in findings],
        sections=[_section(comparison, name, uses) for name in _TITLES if name in comparison],
        uses=list(uses.items()),
        style=style,
        script=script,
        style_hash=_hash(style),
        script_hash=_hash(script),
    )


def _section(comparison: Comparison, name: str, keywords: Collection[str]) -> _Section:
    table, title = comparison[name], _TITLES[name]
    if name == "next_words":
        title += f" after “{one_line(comparison.after)}”"
    # A single distance has nothing to be drawn against.
    drawn = [] if name == "distances" and table.height == 1 else section_panels(comparison, name)
    charts = [as_svg(panel) for panel in drawn]
    phone_chart = ""
    if name == "frequencies" and len(charts) == 1:
        phone_chart = as_svg(section_panels(comparison, name, narrow=True)[0])
    return _Section(
        name=name,
        title=title,
        charts=charts,
        phone_chart=phone_chart,
        tables=page_tables(table, keywords),
        folded=bool(charts) and (name in _FOLDED or len(comparison.texts) > 3),
        skipped=printable(comparison.skipped.get(name, "")),
        method=printable(comparison.methods.get(name, "")),
        sql=_shareable(comparison.sql.get(name, ""), name, _MOST_SQL // len(comparison.texts)),
    )


def _shareable(sql: str, name: str, most: int) -> str:
    sql = printable(_FOLDERS.sub("'…/", sql))
    if len(sql) <= most:
        return sql
    start = sql[:most].rpartition("\n")[0]
    return f"{start}\n\n-- Cut short. `lmsql compare --section {name} --show-sql` prints it all."


def _uses(comparison: Comparison) -> dict[str, list[tuple[int, str, str, str, str]]]:
    """For each keyword: the place of the text, where in it, and the words around the match."""
    table = comparison.get("keyword_contexts")
    if table is None or table.is_empty():
        return {}
    most = max(_MOST_USES // table.n_unique(["text", "word"]), 1)
    table = table.with_columns(several=pl.col("document").n_unique().over("text") > 1)
    uses: dict[str, list[tuple[int, str, str, str, str]]] = {}
    for row in table.filter(pl.int_range(pl.len()).over("text", "word") < most).to_dicts():
        where = [f"document {row['document']}"] if row["several"] else []
        where += [f"{part} {row[part]}" for part in ("chapter", "sentence") if row[part]]
        before, match, after = (flowing(row[part] or "") for part in ("before", "match", "after"))
        use = (
            comparison.texts.index(row["text"]),
            one_line(", ".join(where)),
            before,
            match,
            after,
        )
        uses.setdefault(one_line(row["word"]), []).append(use)
    return uses


def _asset(name: str) -> str:
    return (files("lmsql.report.page") / "assets" / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    """The Content-Security-Policy lets only these exact bytes run."""
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
