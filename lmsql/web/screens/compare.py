"""Compare: two texts, two choices of documents or the groups of a text, by words and by style."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from lmsql.analysis.comparison.result import Comparison
from lmsql.analysis.sides import MOST_TEXTS
from lmsql.analysis.styles.clusters import FEWEST_ITEMS, item_names
from lmsql.commands.choosing import EVERY
from lmsql.commands.keywords import MOST_GROUPS
from lmsql.core.escaping import one_line
from lmsql.core.notices import counted
from lmsql.output.charts.comparison import section_chart
from lmsql.output.charts.drawing import Chart
from lmsql.web.choosing import BLANK
from lmsql.web.fields import FieldError
from lmsql.web.views import (
    Call,
    Page,
    Panel,
    Row,
    View,
    address,
    by_column,
    call,
    corpus_of,
    exactly,
    fields_of,
)

# A tree of more documents than this has a leaf for each group instead.
MOST_LEAVES = 200
_SCATTER_ROWS = 100
# What the address asks of only one panel, so that the others are not run again.
_OF_ONE_PANEL = {"consensus": "tree", "n": "keywords", "all": "keywords"}


def page(view: View) -> Page:
    corpora = view.names("corpus")
    if not corpora:
        return Page("Compare")
    a = view.text("a") or corpora[0]
    by = view.column("by", a)
    b = None if by else view.text("b")
    columns = {name: view.features(name).columns for name in corpora}
    others = (name for name in corpora if name != corpus_of(a))
    other = a if view.choices() else next(others, f"{a}@speech")
    context: dict[str, object] = {"a": a, "b": b or other, "by": by, "columns": columns}
    context["corpus"] = corpus_of(a)
    if by:
        asked = _Asked.of_groups(view, a, by)
    elif b:
        asked = _Asked.of_pair(view, a, b)
    else:
        return Page("Compare", context=context)
    panels, report = [asked.keywords()], None
    if len(asked.sides) <= MOST_TEXTS:
        panels += [asked.findings(), asked.scatter()]
        report = asked.report()
    panels += filter(None, [asked.tree()])
    context |= {"attributions": asked.attributions(), "most_sides": MOST_TEXTS}
    return Page(asked.subject, panels, context, report)


@dataclass(frozen=True)
class _Side:
    """The address chooses its documents under a `prefix`. A `group` is a column and a label."""

    text: str
    prefix: str = ""
    group: tuple[str, str] | None = None


@dataclass(frozen=True)
class _Asked:
    """`sides` are by their labels in results, and `choosing` gives them to a command."""

    view: View
    texts: tuple[str, ...]
    by: str | None
    sides: dict[str, _Side]
    choosing: dict[str, Any]
    subject: str

    @classmethod
    def of_pair(cls, view: View, a: str, b: str) -> "_Asked":
        both = ((a, ""), (b, "b."))
        where, against = (view.where(text, side) for text, side in both)
        if (a, where) == (b, against):
            raise FieldError(
                "Both sides are the same. Choose another text, other documents for one side, or "
                "the groups of one text.",
                "b",
                "b.where",
            )
        subjects = [view.subject(text, side) for text, side in both]
        names = [_name(view, text, side, is_alone=a == b) for text, side in both]
        names = subjects if names[0] == names[1] else names
        sides = {name: _Side(*side) for name, side in zip(names, both, strict=True)}
        choosing = {"where": where, "against_where": against or (where and EVERY), "names": names}
        subject = f"{a}: " * (a == b and a not in names) + " against ".join(names)
        return cls(view, tuple(dict.fromkeys((a, b))), None, sides, choosing, subject)

    @classmethod
    def of_groups(cls, view: View, text: str, by: str) -> "_Asked":
        labels = [each for each in view.groups(text, by) if each != BLANK]
        if not 2 <= len(labels) <= MOST_GROUPS:
            raise FieldError(
                f"These documents have {counted(len(labels), 'value')} in “{by}”, and a comparison "
                f"takes 2 to {MOST_GROUPS:,} groups. Choose another column, or other documents.",
                "by",
            )
        sides = {each: _Side(text, group=(by, each)) for each in labels}
        subject = view.subject(text).replace(text, f"{text} by {by}", 1)
        return cls(view, (text,), by, sides, {"where": view.where(text)}, subject)

    @property
    def unit(self) -> str | None:
        unit: str | None = self.view.value("keywords.unit")
        return unit

    def keywords(self) -> Panel:
        n, is_all = self.view.value("keywords.n"), bool(self.view.get("all"))
        keywords = self._tested("keywords", n=n, all=is_all, top=8 if self.by else 24)
        first, second, *_ = self.sides

        def links(row: Row) -> dict[str, str | None]:
            one, other = (self.sides[row.get("label", each)] for each in (first, second))
            in_a = self._lines(one, row["word"], row["merged"])
            in_b = self._lines(other, row["word"], row["merged"], others=bool(self.by))
            return {"word": in_a if row["g2"] > 0 else in_b, "count_a": in_a, "count_b": in_b}

        def by_side(table: pl.DataFrame) -> dict[str, pl.DataFrame]:
            return {
                f"Typical of {first}": table.filter(pl.col("g2") > 0),
                f"Typical of {second}": table.filter(pl.col("g2") <= 0).reverse(),
            }

        return self._panel(
            "keywords",
            "Keywords",
            keywords.but(merged=True),
            whole=keywords.but(top=0),
            note="" if self.by else f"Positive figures lean toward {first}.",
            columns=("word", "count_a", "count_b", "log_ratio", "g2", "q_value", "significant"),
            headings={} if self.by else {"count_a": first, "count_b": second},
            defines_columns=True,
            links=links,
            divided=by_column("label") if self.by else by_side,
        )

    def findings(self) -> Panel:
        findings = self._tested("compare", section="findings")
        sql = "-- These are read off a comparison's other tables, whose SQL is in the report."
        return self._panel("findings", "What differs", findings, template="findings", sql=sql)

    def scatter(self) -> Panel:
        def described(comparison: Comparison) -> pl.DataFrame:
            table = comparison["frequencies"]
            rows = table["word", "text", "count"].rows()
            said = [one_line(f"{w} in {text}: {counted(n, 'use')}") for w, text, n in rows]
            return table.with_columns(description=pl.Series(said, dtype=pl.String))

        def chart(comparison: Comparison) -> Chart | None:
            if (table := described(comparison)).is_empty():
                return None
            drawn = Comparison({"frequencies": table}, comparison.texts)
            return section_chart(drawn, "frequencies", narrow=self._is_narrow)

        def lines(row: Row) -> str:
            return self._lines(self.sides[row["text"]], row["word"])

        def marks(comparison: Comparison) -> dict[str, str]:
            used = described(comparison).filter(pl.col("count") > 0)
            return {row["description"]: lines(row) for row in used.to_dicts()}

        return self._panel(
            "scatter",
            "Word frequencies",
            self._tested("compare", section="frequencies"),
            template="chart",
            links=lambda row: dict.fromkeys(("word", "count"), lines(row)),
            divided=lambda table: {
                f"{text}: the commonest of these words": part.top_k(_SCATTER_ROWS, by="count").sort(
                    "count", descending=True
                )
                for text, part in by_column("text")(table).items()
            },
            columns=("word", "count", "per_million"),
            chart=chart,
            marks=marks,
        )

    def tree(self) -> Panel | None:
        """Two whole books make no tree, so they are then set among all that are stored."""
        view, sides, note = self.view, dict(self.sides), ""
        nearest = self._counting("cluster", narrow=self._is_narrow)
        documents = sum(view.size(text.partition("@")[0], "documents") for text in self.texts)
        if self.by:
            documents = sum(view.groups(self.texts[0], self.by).values())
        elif documents < FEWEST_ITEMS and not nearest.options.get("against_where"):
            language, named = view.features(self.texts[0]).language, {*map(corpus_of, self.texts)}
            books = (e for e in view.names("corpus") if view.size(e, "documents") == 1)
            others = [e for e in books if e not in named and view.features(e).language == language]
            sides |= {each: _Side(each) for each in others}
            nearest = replace(nearest, arguments=tuple(sides)).but(names=None)
            documents, note = (
                documents + len(others),
                "With the other whole books of that language.",
            )
        if documents < FEWEST_ITEMS:
            return None
        is_of_groups = self.by and documents > MOST_LEAVES and len(sides) >= FEWEST_ITEMS
        nearest = nearest.but(**{"group_by" if is_of_groups else "label": self.by})

        def reading(row: Row) -> str:
            side = _Side(self.texts[0]) if self.by else sides[row["label"]]
            document = row.get("own_document", row["document"])
            place = {f"in.{self.by}": row["label"]} if is_of_groups else {"document": document}
            return address("read", text=side.text, **{**view.chosen(side.prefix), **place})

        def marks(table: pl.DataFrame) -> dict[str, str]:
            leaves = table if "citation" in table else nearest.run(view.db)
            return dict(zip(item_names(leaves), map(reading, leaves.to_dicts()), strict=True))

        is_consensus = bool(view.get("consensus"))
        caption = "Branches" if is_consensus else "Each one's nearest neighbour"
        return self._panel(
            "tree",
            "Likeness in style",
            nearest.but(section="consensus") if is_consensus else nearest,
            note=note,
            template="chart",
            columns=("support", "size", "ids")
            if is_consensus
            else ("citation", "label", "nearest_citation", "nearest_label", "distance"),
            headings={"citation": "document", "nearest_citation": "nearest", "size": "leaves"},
            links=lambda row: {} if is_consensus else {"citation": reading(row)},
            divided=lambda table: {caption: table.head(MOST_LEAVES)},
            draws_itself=True,
            marks=marks,
        )

    def attributions(self) -> dict[str, str]:
        """For each group that leaves two others to choose between, where Explore does so."""
        view, text = self.view, self.texts[0]

        def asking(group: str) -> str:
            own = {**view.chosen(), f"in.{self.by}": group}
            rest = fields_of([*view.chosen().items(), (f"except.{self.by}", group)])
            own |= {f"b.{name}": value for name, value in rest.items()}
            own |= {"against": text, "label": self.by or ""}
            return address("explore", text=text, ask="labels", run=1, **own)

        groups = view.groups(text, self.by) if self.by else {}
        return {e: asking(e) for e in groups if len(self.sides) - (e != BLANK) >= 2}

    def report(self) -> Call:
        subjects = [
            self.view.subject(text, side)
            for text, side in ((self.texts[0], ""), (self.texts[-1], "b."))[: 1 if self.by else 2]
            if self.view.choices(side)
        ]
        n = self.view.value("keywords.n")
        return self._tested("compare", n=n if n != 1 else None, subjects=subjects)

    @property
    def _is_narrow(self) -> bool:
        """The page's script says so when it asks for a chart."""
        return bool(self.view.get("narrow"))

    def _panel(self, name: str, title: str, asks: Call, **rest: Any) -> Panel:
        unread = {key for key, panel in _OF_ONE_PANEL.items() if panel != name}
        reads = {key: value for key, value in self.view.given.items() if key not in unread}
        return Panel(name, title, asks, subject=self.subject, reads=reads, **rest)

    def _counting(self, command: str, **options: object) -> Call:
        stopwords = self.view.stopwords(self.texts[0]) if self.view.get("stop") else None
        options |= {"unit": self.unit, "stopwords": stopwords}
        return call(command, *self.texts, **self.choosing, **options)

    def _tested(self, command: str, **options: object) -> Call:
        sample_by, *_ = (self.view.column("sample_by", text) for text in self.texts)
        return self._counting(command, group_by=self.by, sample_by=sample_by, **options)

    def _lines(
        self, side: _Side, words: str, merged: Sequence[str] = (), others: bool = False
    ) -> str:
        """A word that is `merged` with its stop was counted in both spellings."""
        spellings = [[e, *{f"{e}."}.intersection(merged)] for e in words.split(" ")]
        if cql := any(each[1:] for each in spellings):
            either = (" | ".join(exactly(e, self.unit) for e in each) for each in spellings)
            words = " ".join(f"({each})" for each in either)
        return self.view.lines(
            side.text, words, self.unit, side=side.prefix, cql=cql, group=side.group, others=others
        )


def _name(view: View, text: str, side: str, *, is_alone: bool) -> str:
    """Short enough for a column's heading. Within one text, its documents say enough."""
    brief = ", ".join(each.brief for each in view.choices(side))
    return (brief if is_alone else f"{text} ({brief})") if brief else text
