"""Search: a concordance, and beside it the counts, the trend, the collocates and the sketch.

Each count leads to this page again, with the lines narrowed to those that it counts.
"""

import re
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from lmsql.analysis.trends.periods import BINS
from lmsql.core.choices import Unit
from lmsql.corpus.derived.windows import USUAL_WINDOW
from lmsql.output.charts.drawing import Chart
from lmsql.output.charts.trends import Axis, described, lines_with_bands
from lmsql.output.citations import period_citations
from lmsql.web.fields import declared
from lmsql.web.seeking import Sought, sought
from lmsql.web.views import TOO_MANY, Call, Page, Panel, Row, View, address, call, corpus_of

LINES_A_PAGE = 30
# The names in an address that say which count's lines these are. `unfilled` is the empty `value`.
NARROWING = ("only", "value", "unfilled", "near", "relation", "period")
# No other panel reads these, and a count's link leaves them behind.
_OF_THE_LINES = (*NARROWING, "sample", "seed", "skip")


def page(view: View) -> Page:
    text = view.text() or next(iter(view.texts), None)
    if text is None:
        return Page("Search")
    context = {"text": text, "features": view.features(text), "narrowing": NARROWING}
    if (typed := view.get("q")) is None:
        return Page("Search", context=context)
    search = _Search(view, text, sought(view, text), view.value("concordance.unit"))
    beside = [search.counts(), search.trend(), search.collocates()]
    is_a_word = not view.get("cql") and re.fullmatch(r"\s*\w+\s*", typed)
    if "dep" in view.features(text).layers and is_a_word and not Unit(search.unit or "word").is_tag:
        beside.append(search.sketch())
    if view.get("across"):  # Only a concordance can look over a sentence's end.
        beside = []
    reads = {name: value for name, value in view.given.items() if name not in _OF_THE_LINES}
    beside = [replace(panel, reads=panel.reads or reads) for panel in beside]
    others = (name for name in view.names("corpus") if name != corpus_of(text))
    if is_a_word:
        alike = {"ask": "similar", "word": typed.strip(), "run": 1, **view.chosen()}
        context["alike"] = address("explore", text=text, **alike)
    context |= {"narrowed": search.narrowed(), "other": view.text("against") or next(others, text)}
    context["has_wide_trend"] = search.has_wide_trend
    return Page(f"{typed} in {text}", [search.lines(), *beside], context)


@dataclass(frozen=True)
class _Search:
    view: View
    text: str
    sought: Sought
    unit: str | None

    def lines(self) -> Panel:
        view = self.view
        skip, sample = view.value("concordance.skip") or 0, view.value("concordance.sample")
        sort = view.get("sort")
        is_by_column = sort and sort not in [*declared("concordance.sort").declared.choices]
        column = view.column("sort", self.text) if is_by_column else None
        column = None if column in ("document", "chapter", "heading") else column
        lines = self._call("concordance", sort=sort, columns=column, sample=sample)
        lines = lines.but(**view.options("concordance", "seed", "across"), **self._narrowing())
        marking = {name: view.get(name) for name in ("unit", "punctuation", "across")}
        marking |= {"q": self.sought.pattern, "cql": "1" if self.sought.cql else None}

        def place(sentence: int) -> str:
            return address("read", text=self.text, at=sentence, **marking, **view.chosen())

        def details(table: pl.DataFrame) -> dict[str, Any]:
            total = table["matches"][0] if table.height else 0
            return {
                "place": place,
                "sought": self.sought,
                "other_reading": self._but(reading="phrase" if self.sought.is_any else "any"),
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
            subject=f"“{view.get('q')}” in {view.subject(self.text)}",
            asks="concordance.phrase",
            template="lines",
            details=details,
        )

    def _narrowing(self) -> dict[str, object]:
        """A count's lines are found with the options that it was counted with."""
        view = self.view
        options: dict[str, object] = {
            name: view.get(name) for name in NARROWING if name != "unfilled"
        }
        if view.get("unfilled"):
            options["value"] = ""
        if view.get("period"):
            options |= self._periods
        if view.get("relation"):
            options |= {"unit": self.unit or "lemma", "punctuation": None}
        elif view.get("near"):
            options["punctuation"] = view.get("punctuation") or "drop"
        return options

    def narrowed(self) -> str:
        """What narrows the lines, in words that follow "Only"."""
        get, said = self.view.get, []
        if get("relation"):
            forms = ", in any of their forms" * (not self.unit)
            said.append(f"where the relation {get('relation')} ties it to “{get('near')}”{forms}")
        elif get("near"):
            said.append(f"where “{get('near')}” is within {USUAL_WINDOW} words")
        if get("value"):
            said.append(f"the matches counted as “{get('value')}”")
        if get("unfilled"):
            said.append("the matches in which no word fills the label")
        if period := get("period"):
            said.append(_period_in_words(period, self._periods["by"], get("bin")))
        if only := get("only"):
            said.append(f"where {only.replace('=', ' is ', 1)}")
        return ", and ".join(said)

    def counts(self) -> Panel:
        counts = self._call("count", top=8)

        def links(row: Row) -> dict[str, str | None]:
            own = self._but(value=row["value"]) if row["value"] else self._but(unfilled=1)
            return {"value": own, "count": own}

        return Panel("counts", "Counts", counts, counts.but(top=TOO_MANY), links=links)

    @property
    def has_wide_trend(self) -> bool:
        return bool(self.view.get("group_by") or (self.view.get("by") and self._periods["by"]))

    def trend(self) -> Panel:
        by, groups = self._periods["by"], self.view.column("group_by", self.text)
        # A chart of a column names its own axis, and its points need only their periods.
        axis = Axis(by) if by else Axis.of(None, BINS)

        def named(table: pl.DataFrame) -> pl.DataFrame:
            return table.with_columns(period="citation") if period_citations(table) else table

        def own_lines(row: Row) -> str | None:
            only = groups and f"{groups}={row['label']}"
            period = row.get("citation") or row["period"]
            return self._but(period=period, only=only) if row["count"] else None

        def small_chart(table: pl.DataFrame) -> Chart:
            return lines_with_bands(described(table, axis), axis, 290, 110)

        return Panel(
            "trend",
            f"Trend by {by}" if by else "Trend",
            self._call("trends", **self._periods, group_by=groups),
            note="The band is a 95% interval. " * (not self.has_wide_trend)
            + "A dot opens its lines.",
            asks="trends.group_by" if groups else "trends.by" * bool(by),
            template="chart",
            columns=("label", "period", "count", "per_million", "low", "high"),
            headings={"period": by or f"part of {BINS}", "label": groups or ""},
            links=lambda row: {"count": own_lines(row)},
            divided=lambda table: {"": named(table)},
            chart=small_chart,
            draws_itself=self.has_wide_trend,
            size=self.view.on_a_phone(),
            marks=lambda table: {
                row["description"]: own_lines(row) for row in described(table, axis).to_dicts()
            },
        )

    def collocates(self) -> Panel:
        view, stopwords = self.view, self.view.stopwords(self.text)
        against = view.text("against")
        near = self._call("collocates", top=20 if against else 10, stopwords=stopwords)
        note = f"Within {USUAL_WINDOW} words{', without stop words' * bool(stopwords)}."
        subject = ""
        if against:
            # Where the word is rare in one text, all that is near it once would come first.
            near = near.but(against=against, against_where=view.where(against, "b."), min_count=2)
            note += " Those seen only once are left out."
            subject = f"in {view.subject(self.text)}, against {view.subject(against, 'b.')}"

        def links(row: Row) -> dict[str, str | None]:
            own = {
                "word": view.lines(self.text, row["word"], self.unit) if row["count"] else None,
                "count": self._but(near=row["word"]),
            }
            if against and row["count_against"]:
                how = {"cql": self.sought.cql or None, "punctuation": view.get("punctuation")}
                how |= {"q": self.sought.pattern, "unit": self.unit, **view.chosen("b.")}
                own["count_against"] = address("search", text=against, near=row["word"], **how)
                own["word"] = own["word"] or view.lines(against, row["word"], self.unit, side="b.")
            return own

        return Panel(
            "collocates",
            "Collocates",
            near,
            whole=near.but(top=TOO_MANY),
            note=note,
            subject=subject,
            asks="collocates.against" if against else "",
            columns=("word", "count", "log_dice", "count_against", "log_dice_against"),
            headings={"count_against": "count there", "log_dice_against": "log dice there"},
            meanings={
                "count_against": "The count in the other text.",
                "log_dice_against": "Log dice in the other text. Blank if it is never near there.",
            },
            defines_columns=True,
            rounds=True,
            links=links,
        )

    def sketch(self) -> Panel:
        sketch = self._call("sketch", top=3).but(punctuation=None)

        def links(row: Row) -> dict[str, str | None]:
            return {
                "word": self.view.lines(self.text, row["word"], self.unit or "lemma"),
                "count": self._but(near=row["word"], relation=row["relation"]),
            }

        return Panel(
            "sketch",
            "Sketch",
            sketch,
            whole=sketch.but(top=0),
            note=f"By grammatical relation{', for all its forms' * (not self.unit)}.",
            columns=("relation", "word", "count", "log_dice"),
            links=links,
        )

    @property
    def _periods(self) -> dict[str, str | None]:
        by = self.view.trend_by(self.text)
        return {"by": by, "bin": by and self.view.get("bin")}

    def _but(self, **changes: object) -> str:
        """All the lines of this search, in the same order, but for the changes."""
        return self.view.but(**dict.fromkeys((*_OF_THE_LINES, "narrow")) | changes)

    def _call(self, command: str, **options: object) -> Call:
        view = self.view
        options |= {"cql": self.sought.cql, "unit": self.unit, "where": view.where(self.text)}
        options["punctuation"] = view.get("punctuation")
        return call(command, self.text, self.sought.pattern, **options)


def _period_in_words(period: str, by: str | None, size: str | None) -> str:
    if not by:
        return f"part {period} of {BINS}, by position"
    if by in ("chapter", "document", "heading") and not (size or period.isdecimal()):
        return f"in {period}"
    size = size and size.strip().lower()
    if size in (None, "month", "year"):
        return f"where {by} is {'in ' * bool(size)}{period}"
    span = size if size in ("decade", "century") else f"bin of {size}"
    return f"where {by} is in the {span} from {period}"
