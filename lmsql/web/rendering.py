"""Templates, and the cells and messages that they show. Every value is escaped."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import jinja2
import polars as pl

from lmsql.core.errors import as_flag, spell
from lmsql.core.escaping import one_line, printable
from lmsql.core.notices import counted
from lmsql.output.cells import cells, show_spaces
from lmsql.output.citations import shortened
from lmsql.output.page.glossary import heading_of, meaning_of
from lmsql.output.page.tables import figure, flowing
from lmsql.output.plain_values import values
from lmsql.web.views import Links, Panel, address, search_for

LONGEST_CELL = 500
# The report's rounding suits these. Others, such as a probability, keep the terminal's digits.
_ROUNDED = {
    *("count", "count_a", "count_b", "history_count", "documents", "sentences", "tokens", "words"),
    *("per_million", "low", "high", "g2", "log_ratio", "log_odds_z", "q_value", "log_dice", "pmi"),
    *("dispersion_a", "dispersion_b", "predictions", "perplexity", "perplexity_known", "ngrams"),
    *("bits", "adjusted", "history_adjusted", "types", "forms", "oov", "cross_entropy", "distance"),
}
# The label of each parameter's field.
_LABELS = {
    "all": "Bursts too",
    "bin": "In bins of",
    "cql": "Pattern",
    "dev": "Fit its parameters on",
    "encoding": "Encoding",
    "language": "Language",
    "order": "Order",
    "sample": "Sample",
    "segment": "A sentence is",
    "smoothing": "Smoothing",
    "text_column": "A table's column of text",
    "unit": "Count as one",
    "where": "Filter",
}
_MEANINGS = {
    "bits": "The surprise of all its uses together.",
    "count_a": "Uses in this text or group.",
    "count_b": "Uses in the other.",
    "log_ratio": "How much commoner it is in the first, in doublings: 1 is twice, 3 eight times.",
    "log_dice": "How much of the two words' uses they share, up to 14. One less is half as much.",
    "history_count": "How many times the words before it occur in training.",
    "oov": "Tokens that the model never saw in training.",
    "zeros": "Predictions that got no probability at all.",
    "cross_entropy": "Bits per prediction: the perplexity's logarithm.",
    "documents": "How many documents.",
    "distance": "Cosine Delta on the commonest words. Lower is closer.",
}


@dataclass(frozen=True)
class Message:
    text: str
    is_warning: bool = False

    @property
    def is_about_length(self) -> bool:
        return self.text.startswith("Showing ")

    @property
    def for_a_page(self) -> str:
        """Without the advice to raise `top`, since a download has every row."""
        return re.sub(r" \S+top \d+ shows [^.]*\.", "", with_labels(self.text))


def with_labels(message: str) -> str:
    """A parameter that has no field keeps its flag, as in the command line under each panel."""

    def as_label(name: str, value: str) -> str:
        if name not in _LABELS:
            return as_flag(name, value)
        return f"“{_LABELS[name]}”" + ("" if value in ("", "True") else f" set to {value}")

    return spell(message, as_label)


@dataclass(frozen=True)
class Cell:
    text: str
    is_number: bool
    link: str | None = None
    meaning: str = ""


@dataclass(frozen=True)
class Grid:
    headings: list[Cell]
    rows: list[list[Cell]]


def grid(table: pl.DataFrame, panel: Panel | None = None, *, as_is: bool = False) -> Grid:
    """Unless it is shown `as_is`, it has plain headings, fewer digits and no empty column."""
    wanted = panel.columns if panel and panel.columns else table.columns
    shown = [table.get_column(name) for name in wanted if name in table.columns]
    shown = [each for each in shown if as_is or each.null_count() < len(each)]
    headings, columns = [], []
    for column in shown:
        name, is_number = column.name, column.dtype.is_numeric()
        heading = (panel and panel.headings.get(name)) or heading_of(name)
        meaning = _MEANINGS.get(name) or meaning_of(name, "")
        headings.append(Cell(name, is_number) if as_is else Cell(heading, is_number, None, meaning))
        if is_number and name in _ROUNDED and not as_is:
            columns.append([figure(column, each).text for each in column])
        else:
            columns.append([_shortened(each) for each in cells(column)])
    links: Links = panel.links if panel else lambda _: {}
    rows = []
    records = zip(*(values(column.alias("")) for column in table), strict=True)
    for record, texts in zip(records, zip(*columns, strict=True), strict=False):
        leads_to = links(dict(zip(table.columns, record, strict=True)))
        rows.append(
            [
                Cell(text, heading.is_number, leads_to.get(column.name))
                for text, heading, column in zip(texts, headings, shown, strict=True)
            ]
        )
    return Grid(headings, rows)


def _shortened(text: str) -> str:
    return show_spaces(flowing(text[:LONGEST_CELL])) + "…" * (len(text) > LONGEST_CELL)


def marked(text: str, marks: Sequence[Sequence[int]]) -> Iterator[tuple[str, bool]]:
    """The text in pieces, each with whether it is marked. Marks may overlap."""
    done = 0
    for start, end in marks:
        if end > done:
            yield from ((text[done:start], False), (text[max(start, done) : end], True))
            done = end
    yield text[done:], False


def render(template: str, /, **context: object) -> str:
    return _templates().get_template(f"{template}.html").render(context)


@cache
def _templates() -> jinja2.Environment:
    jinja = jinja2.Environment(
        loader=jinja2.PackageLoader("lmsql.web"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
    )
    jinja.filters |= {
        "flowing": flowing,
        "with_labels": with_labels,
        "one_line": one_line,
        "printable": printable,
        "shortened": shortened,
        "number": "{:,}".format,
    }
    for function in (address, counted, grid, marked, search_for):
        jinja.globals[function.__name__] = function
    return jinja
