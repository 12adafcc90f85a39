"""Questions about what a text holds: its names, topics, dictionary categories and measures."""

from functools import cache
from typing import Any

import polars as pl

from lmsql.analysis.trends.periods import BINS
from lmsql.commands.measure import category_columns
from lmsql.output.charts.trends import MOST_PANELS, Axis, described
from lmsql.output.citations import period_citations
from lmsql.web.studies.study import Study, place_of, reading
from lmsql.web.studies.words import IN_DOCUMENTS
from lmsql.web.views import TOO_MANY, Call, Panel, Row, by_column

PAIRS, TOPICS, DOCUMENTS_A_PAGE = 40, 10, 50
_LONGEST_REPEATED = 1000
# The room that it has beside the list of names.
_NETWORK_SIZE = "660x600px"
_UNLINKED = "A category has no link if its terms are too many, or too loose, for one search."
MEASURES = {
    "words": "Tokens that are not punctuation.",
    "sentences": "How many sentences.",
    "sentence_length": "The mean number of words in a sentence.",
    "word_length": "The mean number of characters in a word.",
    "mattr": "Variety: the mean share of distinct words in every run of 500.",
    "mtld": "Variety: how many words pass, on average, before under 72% of them are distinct.",
    "flesch": "Reading ease, for English. 90 is very easy, and 30 very hard.",
    "speech_share": "The part of the words that are in quotation marks or dialogue.",
    "language": "The likeliest language, if any is likely.",
}
_QUALITY = {
    "repeated_line_share": "Lines that repeat an earlier one.",
    "repeated_paragraph_share": "Paragraphs that repeat an earlier one.",
    "bullet_line_share": "Lines that start with a bullet.",
    "ellipsis_line_share": "Lines that end in an ellipsis.",
    "punctuated_line_share": "Lines that end as a sentence does.",
    "short_line_share": "Lines of under five words.",
    "boilerplate_line_share": "Lines about JavaScript, cookies or policies.",
    "alphabetic_share": "Words that have a letter.",
}


def names(study: Study) -> list[Panel]:
    if "entity" not in study.view.features(study.text).layers:
        return []
    kind = study.view.value("entities.type")
    naming = study.call("entities", type=kind, aliases=study.saved("aliases"))

    def links(row: Row) -> dict[str, str | None]:
        # No pattern finds just the uses that count as a name's, so the counts are no links.
        return {e: study.lines(row, row[e]) for e in ("name", "name_a", "name_b") if e in row}

    listed = study.ranked(
        "list",
        "Names",
        naming,
        note="The types are a tagger's guesses. A count takes in possessives and aliases, "
        "so a search for the name may find fewer.",
        columns=("name", "type", "count", "documents"),
        meanings={"documents": IN_DOCUMENTS},
        links=links,
    )
    if study.group_by:
        return [listed]
    network = study.panel(
        "network",
        "Network",
        naming.but(network=True, top=PAIRS),
        whole=naming.but(network=True, top=TOO_MANY),
        headings={"name_a": "name", "name_b": "with", "count": "paragraphs"},
        meanings={"count": "How many paragraphs have both names."},
        links=links,
        marks=lambda pairs: {e: study.lines({}, e) for e in (*pairs["name_a"], *pairs["name_b"])},
        draws_itself=True,
        size=study.view.on_a_phone(520) or _NETWORK_SIZE,
    )
    return [listed, network]


def finding_topics(study: Study) -> Call:
    options = study.view.options("topics", "count", "passage", "unit", "seed")
    return study.call("topics", **options | {"count": options["count"] or TOPICS})


def topics(study: Study) -> list[Panel]:
    view, finding = study.view, finding_topics(study)
    by = view.column("by", study.text)
    shares = study.panel(
        "list",
        "Topics",
        finding.but(by=by, bin=by and view.value("topics.bin")),
        subject=f"of {study.subject}" + f", by {by}" * bool(by),
        asks="topics.count",
        columns=("topic", "period", "share", "low", "high")
        if by
        else ("topic", "share", "words", "stability"),
        headings={"period": by or ""},
        meanings={
            "topic": "Its number, from the largest. It leads to the topic's best passages.",
            "period": "A value of the column, or the start of a bin.",
            "share": "The part of the text that the topic takes up.",
            "low": "The lower end of a 95% interval on the share, in percent.",
            "words": "The words that weigh most in it.",
            "stability": "The share of those words that come back together in half of the "
            "passages. A topic with little may be chance.",
        },
        links=lambda row: dict.fromkeys(("topic", "words"), f"#topic-{row['topic']}"),
        divided=lambda table: _with_periods_cited(table.with_columns(pl.col("^(low|high)$") * 100)),
        draws_itself=by is not None,
        size=view.on_a_phone(80 + 150 * (view.value("topics.count") or TOPICS)),
    )
    passages = study.panel(
        "passages",
        "Best passages",
        finding.but(section="passages"),
        whole=finding.but(section="passages", top=0),
        template="topics",
        reads={name: value for name, value in view.given.items() if name not in ("by", "bin")},
        links=lambda row: {"citation": reading(study.text, at=row["sentence"])},
        divided=by_column("topic"),
    )
    return [shares, passages]


def dictionary(study: Study) -> list[Panel]:
    view, listed = study.view, study.saved("dictionary")
    assert listed is not None
    unit, by = view.value("trends.unit"), view.trend_by(study.text)
    along = {"by": by or view.get("by"), "bin": by and view.value("trends.bin")}
    counting = study.call("trends", dictionary=listed, unit=unit)
    categories = len(view.db.categories(listed))
    patterns = cache(lambda: view.db.category_patterns(study.text, listed, unit))

    def lines(row: Row, **period: Any) -> str | None:
        pattern = patterns().get(row["term"])
        return pattern and study.lines(row, pattern, unit, cql=True, **period)

    def in_period(row: Row) -> str | None:
        # Each period's link repeats the pattern, and a page may have thousands.
        is_short = len(patterns().get(row["term"], "")) <= _LONGEST_REPEATED
        period = row.get("citation") or row["period"]
        return lines(row, **along, period=period) if is_short and row[_uses(row)] else None

    def marks(table: pl.DataFrame) -> dict[str, str | None]:
        points = described(table, Axis(by) if by else Axis.of(None, BINS))
        return {row["description"]: in_period(row) for row in points.to_dicts()}

    shown: dict[str, Any] = {
        "subject": f"of {listed} in {study.subject}",
        "asks": "dictionary",
        "meanings": {
            "uses": "How many times its terms are used.",
            "count": "Its terms' uses, each times its weight if it has one.",
            "per_million": "That count, for every million words.",
            "period": "A value of the column, the start of a bin, or a twentieth of the text.",
            "documents": IN_DOCUMENTS,
        },
    }
    figures = ("uses", "count", "per_million", "low", "high", "documents")
    totals = study.panel(
        "totals",
        "Categories",
        counting.but(bins=1),
        columns=("term", *figures),
        headings={"term": "category"},
        links=lambda row: dict.fromkeys(("term", _uses(row)), lines(row)),
        details=lambda table: {"remark": _UNLINKED * (len(patterns()) < table.height)},
        **shown,
    )
    trend = study.panel(
        "trend",
        f"Trend by {by}" if by else "Trend",
        counting.but(**along),
        columns=("term", "period", *figures),
        headings={"term": "category", "period": by or "part"},
        links=lambda row: {_uses(row): in_period(row)},
        divided=_with_periods_cited,
        marks=marks,
        draws_itself=categories <= MOST_PANELS,
        size=view.on_a_phone(max(400, 80 + 100 * categories)),
        **shown,
    )
    return [totals, trend]


def _with_periods_cited(table: pl.DataFrame) -> dict[str, pl.DataFrame]:
    return {"": table.with_columns(period="citation") if period_citations(table) else table}


def _uses(row: Row) -> str:
    """The column that counts a category's uses. With weights, `count` is their sum."""
    return "uses" if "uses" in row else "count"


def measuring(study: Study) -> Call:
    return study.call("measure", dictionary=study.saved("dictionary"))


def measures(study: Study) -> list[Panel]:
    view, group_by, listed = study.view, study.group_by, study.saved("dictionary")
    skip, place = view.value("concordance.skip") or 0, place_of("document")
    orders = [sign + name for name in MEASURES for sign in ("", "-")]
    (order,) = view.several("sort", orders, "order")[:1] or [""]
    meanings = {**MEASURES, **(_QUALITY if view.get("quality") else {})}
    for column in category_columns(view.db.categories(listed) if listed else []):
        meanings[column] = f"A category of {listed}: its uses, or their weights, per million words."

    def one_page(table: pl.DataFrame) -> dict[str, pl.DataFrame]:
        if order:
            down = order.startswith("-")
            table = table.sort(order.lstrip("-"), descending=down, nulls_last=True)
        rows = table.slice(skip, DOCUMENTS_A_PAGE)
        return {"": rows if group_by else study.cited(rows, {"document": study.text})}

    def pager(table: pl.DataFrame) -> dict[str, object]:
        shown = table.slice(skip, DOCUMENTS_A_PAGE).height
        return {"pager": (skip, shown, table.height, DOCUMENTS_A_PAGE)}

    return [
        study.panel(
            "list",
            "Measures",
            measuring(study).but(group_by=group_by),
            subject=f"of {study.subject}, for each {group_by or 'document'}",
            columns=(*(("label", "documents") if group_by else (place,)), *meanings),
            headings={place: "document", "label": group_by or ""},
            meanings=meanings,
            links=lambda row: (
                {} if group_by else {place: reading(study.text, document=row["document"])}
            ),
            divided=one_page,
            details=pager,
        )
    ]
