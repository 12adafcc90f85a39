"""Compare: two texts, or the groups of one, by keywords, word frequencies and style."""

from dataclasses import dataclass

import polars as pl

from lmsql.analysis.comparison.result import Comparison
from lmsql.analysis.styles.clusters import FEWEST_ITEMS
from lmsql.core.errors import require
from lmsql.output.charts.comparison import section_chart
from lmsql.output.charts.drawing import Chart
from lmsql.web.views import Page, Panel, Row, View, address, by_column, call, corpus_of, search_for

# A tree of more documents than this has a leaf for each group instead.
MOST_LEAVES = 200
_SCATTER_ROWS = 100


def page(view: View) -> Page:
    corpora = view.names("corpus")
    if not corpora:
        return Page("Compare")
    a = view.text("a") or corpora[0]
    by = view.column("by", a)
    b = None if by else view.text("b")
    columns = {name: view.features(name).columns for name in corpora}
    other = next((name for name in corpora if name != corpus_of(a)), f"{a}@speech")
    context = {"a": a, "b": b or other, "by": by, "columns": columns, "corpus": corpus_of(a)}
    if not (b or by):
        return Page("Compare", context=context)
    require(a != b, "Choose two different texts, or the groups of one.")
    unit = view.value("keywords.unit")
    stopwords = view.stopwords(a) if view.get("stop") else None
    sides = _Sides(view, (a, b) if b else (a,), by, unit, stopwords)
    panels = [sides.keywords(), sides.scatter(), *filter(None, [sides.tree()])]
    report = call("compare", *sides.texts, group_by=by, unit=unit, stopwords=stopwords)
    return Page(f"{a} against {b}" if b else f"{a} by {by}", panels, context, report)


@dataclass(frozen=True)
class _Sides:
    view: View
    texts: tuple[str, ...]
    by: str | None
    unit: str | None
    stopwords: str | None

    def keywords(self) -> Panel:
        keywords = call(
            "keywords",
            *self.texts,
            group_by=self.by,
            n=self.view.value("keywords.n"),
            all=bool(self.view.get("all")),
            top=8 if self.by else 24,
            unit=self.unit,
            stopwords=self.stopwords,
        )

        def links(row: Row) -> dict[str, str | None]:
            if self.by:
                own = self._search(row["label"], row["word"])
                everywhere = search_for(self.texts[0], row["word"], self.unit, sort=self.by)
                return {"word": own, "count_a": own, "count_b": everywhere}
            in_a, in_b = (self._search(text, row["word"]) for text in self.texts)
            return {"word": in_a if row["g2"] > 0 else in_b, "count_a": in_a, "count_b": in_b}

        def by_side(table: pl.DataFrame) -> dict[str, pl.DataFrame]:
            a, b = self.texts
            return {
                f"Typical of {a}": table.filter(pl.col("g2") > 0),
                f"Typical of {b}": table.filter(pl.col("g2") <= 0).reverse(),
            }

        counts = ("count_a", "count_b")
        return Panel(
            "keywords",
            "Keywords",
            keywords,
            whole=keywords.but(top=0),
            note="" if self.by else f"Positive figures lean toward {self.texts[0]}.",
            columns=("word", *counts, "log_ratio", "g2", "q_value", "significant"),
            headings={} if self.by else dict(zip(counts, self.texts, strict=True)),
            defines_columns=True,
            links=links,
            divided=by_column("label") if self.by else by_side,
        )

    def scatter(self) -> Panel:
        def chart(comparison: Comparison) -> Chart | None:
            has_words = comparison["frequencies"].height
            return section_chart(comparison, "frequencies") if has_words else None

        def details(comparison: Comparison) -> dict[str, object]:
            """A word's label leads to the text in which it is commonest."""
            rates = comparison["frequencies"].sort("per_million", maintain_order=True)
            return {
                "word_links": {w: self._search(text, w) for text, w in rates["text", "word"].rows()}
            }

        options = {"group_by": self.by, "unit": self.unit, "stopwords": self.stopwords}
        return Panel(
            "scatter",
            "Word frequencies",
            call("compare", *self.texts, section="frequencies", **options),
            template="chart",
            links=lambda row: dict.fromkeys(
                ("word", "count"), self._search(row["text"], row["word"])
            ),
            divided=lambda table: {
                f"{text}: the commonest of these words": part.top_k(_SCATTER_ROWS, by="count").sort(
                    "count", descending=True
                )
                for text, part in by_column("text")(table).items()
            },
            columns=("word", "count", "per_million"),
            chart=chart,
            details=details,
        )

    def tree(self) -> Panel | None:
        """Two whole books make no tree, so they are then set among all that are stored."""
        view, texts, note = self.view, self.texts, ""

        def documents(names: tuple[str, ...]) -> int:
            return sum(view.size(name.partition("@")[0], "documents") for name in names)

        if documents(texts) < FEWEST_ITEMS and not self.by:
            language = view.features(texts[0]).language
            books = (e for e in view.names("corpus") if view.size(e, "documents") == 1)
            others = (e for e in books if view.features(e).language == language)
            named = set(map(corpus_of, texts))
            texts = (*texts, *(each for each in others if each not in named))
            note = "With the other whole books of that language."
        if documents(texts) < FEWEST_ITEMS:
            return None
        is_large = documents(texts) > MOST_LEAVES
        naming = {"group_by" if is_large else "label": self.by}

        def links(row: Row) -> dict[str, str | None]:
            text = texts[0] if len(texts) == 1 else row["label"]
            if text not in texts or (is_large and self.by):
                return {}
            return {"citation": address("read", text=text, document=row["document"])}

        return Panel(
            "tree",
            "Likeness in style",
            call("cluster", *texts, **naming, unit=self.unit, stopwords=self.stopwords),
            note=note,
            template="chart",
            columns=("citation", "label", "nearest_citation", "nearest_label", "distance"),
            headings={"citation": "document", "nearest_citation": "nearest"},
            links=links,
            divided=lambda table: {"Each one's nearest neighbour": table.head(MOST_LEAVES)},
            draws_itself=True,
        )

    def _search(self, side: str, word: str) -> str:
        if self.by:
            return search_for(self.texts[0], word, self.unit, only=f"{self.by}={side}")
        return search_for(side if side in self.texts else self.texts[0], word, self.unit)
