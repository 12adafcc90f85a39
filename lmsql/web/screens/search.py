"""Search: a concordance, and beside it the counts, the trend, the collocates and the sketch."""

import re
from dataclasses import dataclass
from typing import Any

import polars as pl

from lmsql.analysis.trends.periods import BINS
from lmsql.output.charts.drawing import Chart
from lmsql.output.charts.trends import Axis, lines_with_bands
from lmsql.output.citations import period_citations
from lmsql.web.fields import declared
from lmsql.web.views import (
    TOO_MANY,
    Call,
    Page,
    Panel,
    Row,
    View,
    address,
    call,
    exactly,
    search_for,
)

LINES_A_PAGE = 30
WINDOW = 5


def page(view: View) -> Page:
    text = view.text() or next(iter(view.texts), None)
    if text is None:
        return Page("Search")
    context = {"text": text, "features": view.features(text)}
    if (typed := view.get("q")) is None:
        return Page("Search", context=context)
    search = _Search(view, text, typed, bool(view.get("cql")), view.value("concordance.unit"))
    panels = [search.lines(), search.counts(), search.trend(), search.collocates()]
    if "dep" in view.features(text).layers and len(search.words) == 1:
        panels.append(search.sketch())
    return Page(f"{typed} in {text}", panels, context)


@dataclass(frozen=True)
class _Search:
    view: View
    text: str
    typed: str
    cql: bool
    unit: str | None

    @property
    def words(self) -> list[str]:
        """Those of a plain phrase, and else none."""
        is_plain = not self.cql and re.fullmatch(r"[\w\s]+", self.typed)
        return self.typed.split() if is_plain else []

    def lines(self) -> Panel:
        view = self.view
        skip, sample = view.value("concordance.skip") or 0, view.value("concordance.sample")
        sort = view.get("sort")
        is_by_column = sort and sort not in [*declared("concordance.sort").declared.choices]
        column = view.column("sort", self.text) if is_by_column else None
        column = None if column in ("document", "chapter", "heading") else column
        options = {"sort": sort, "columns": column, "only": view.get("only"), "sample": sample}
        lines = self._call("concordance", **options, seed=view.value("concordance.seed"))
        lines = lines.but(punctuation=view.get("punctuation"))

        def details(table: pl.DataFrame) -> dict[str, Any]:
            total = table["matches"][0] if table.height else 0
            return {
                "text": self.text,
                "total": total,
                "sample": sample and min(sample, total),
                "column": column if column in table.columns else None,
                "pager": (skip, table.height, min(sample or total, total), LINES_A_PAGE),
            }

        return Panel(
            "lines",
            "Concordance",
            lines.but(top=LINES_A_PAGE, skip=skip or None, numbered=True),
            whole=lines.but(top=TOO_MANY),
            rows_in_all=lambda table: details(table)["pager"][2],
            subject=f"“{self.typed}” in {view.subject(self.text)}",
            asks="concordance.phrase",
            template="lines",
            details=details,
        )

    def counts(self) -> Panel:
        counts = self._call("count", top=8, punctuation=self.view.get("punctuation"))
        # A label's values are only part of each match, so their counts are of these lines.
        is_labelled = self.cql and re.search(r"\w\s*:\s*[\[\"'(]", self.typed)

        def links(row: Row) -> dict[str, str | None]:
            own = row["value"] and search_for(
                self.text, row["value"], self.unit, **self.view.chosen()
            )
            return {"value": own, "count": None if is_labelled else own}

        return Panel("counts", "Counts", counts, counts.but(top=TOO_MANY), self._scope, links=links)

    def trend(self) -> Panel:
        by = self.view.column("by", self.text)
        size = by and self.view.get("bin")
        trend = self._call("trends", by=by, bin=size, punctuation=self.view.get("punctuation"))

        def links(row: Row) -> dict[str, str | None]:
            """A category has lines of its own. A period's come after those of the earlier ones."""
            if row["is_category"]:
                lines = self.view.but(sample=None, only=f"{by}={row['period']}", skip=None)
            else:
                lines = self.view.but(sample=None, only=None, sort=by, skip=row["earlier"])
            return {"count": lines if row["count"] else None}

        def small_chart(table: pl.DataFrame) -> Chart:
            return lines_with_bands(table, Axis.of(None, BINS), 290, 110)

        def placed(table: pl.DataFrame) -> dict[str, pl.DataFrame]:
            count, is_category = pl.col("count"), table["period"].dtype == pl.String and not size
            if period_citations(table):
                table = table.with_columns(period="citation")
            return {
                "": table.with_columns(earlier=count.cum_sum() - count, is_category=is_category)
            }

        return Panel(
            "trend",
            f"Trend by {by}" if by else "Trend",
            trend,
            note=f"{'' if by else 'The band is a 95% interval.'} {self._scope}",
            template="chart",
            columns=("period", "count", "per_million", "low", "high"),
            headings={"period": by or f"part of {BINS}"},
            links=links,
            divided=placed,
            chart=small_chart,
            draws_itself=by is not None,
        )

    def collocates(self) -> Panel:
        near = self._call("collocates", top=10, stopwords=self.view.stopwords(self.text))
        note = f"Within {WINDOW} words" + ", without stop words" * bool(
            near.options.get("stopwords")
        )

        def links(row: Row) -> dict[str, str | None]:
            word = search_for(self.text, row["word"], self.unit)
            return {"word": word, "count": self._together(row["word"], WINDOW - 1)}

        return Panel(
            "collocates",
            "Collocates",
            near.but(window=WINDOW),
            whole=near.but(window=WINDOW, top=TOO_MANY),
            note=f"{note}. {self._scope}",
            columns=("word", "count", "log_dice"),
            defines_columns=True,
            links=links,
        )

    def sketch(self) -> Panel:
        sketch = call("sketch", self.text, self.typed, top=3, where=self.view.where(self.text))

        def links(row: Row) -> dict[str, str | None]:
            word = search_for(self.text, row["word"], "lemma")
            one, other = exactly(self.typed, "lemma"), exactly(row["word"], "lemma")
            return {"word": word, "count": self._either_order(one, other, "[]*")}

        return Panel(
            "sketch",
            "Sketch",
            sketch,
            whole=sketch.but(top=0),
            note=f"Its companions by grammatical relation. {self._scope}",
            columns=("relation", "word", "count", "log_dice"),
            links=links,
        )

    @property
    def _scope(self) -> str:
        return f"In all of {self.text}." if self.view.get("only") else ""

    def _call(self, command: str, **options: object) -> Call:
        options |= {"cql": self.cql, "unit": self.unit, "where": self.view.where(self.text)}
        return call(command, self.text, self.typed, **options)

    def _together(self, word: str, gap: int) -> str | None:
        if self.cql:
            node = f"({self.typed})"
        elif self.words and self.unit in (None, "word", "form"):
            node = exactly(" ".join(self.words), self.unit)
        else:
            return None
        return self._either_order(node, exactly(word, self.unit), f"[]{{0,{gap}}}")

    def _either_order(self, one: str, other: str, gap: str) -> str:
        both = f"{one} {gap} {other} | {other} {gap} {one}"
        return address("search", text=self.text, q=both, cql=1, punctuation="drop")
