"""Templates, and the tables that they show. Every value is escaped."""

from dataclasses import replace
from functools import cache

import jinja2
import polars as pl

from lmsql.core.escaping import one_line, printable
from lmsql.core.notices import counted
from lmsql.output.cells import cells, show_spaces, values
from lmsql.output.citations import shortened
from lmsql.output.tables import Cell, Column, Table, figure, flowing
from lmsql.web.fields import commands_apart, control, declared, help_of, label
from lmsql.web.views import MOST_BYTES, Panel, address, rows_of, search_for

LONGEST_CELL = 500
# The report's rounding suits these. Others, such as a probability, keep the terminal's digits.
_ROUNDED = {
    *("zeros", "mean_bits", "share", "rows", "margin", "support", "log10_probability"),
    *("count", "count_a", "count_b", "history_count", "documents", "sentences", "tokens", "words"),
    *("per_million", "low", "high", "g2", "log_ratio", "log_odds_z", "q_value", "log_dice", "pmi"),
    *("dispersion_a", "dispersion_b", "predictions", "perplexity", "perplexity_known", "ngrams"),
    *("bits", "adjusted", "history_adjusted", "types", "forms", "oov", "cross_entropy", "distance"),
}


def render(template: str, /, **context: object) -> str:
    return _templates().get_template(f"{template}.html").render(context)


def grid(table: pl.DataFrame, panel: Panel | None = None, *, as_is: bool = False) -> Table:
    """Unless it is shown `as_is`, it has plain headings, fewer digits and no empty column."""
    wanted = panel.columns if panel and panel.columns else table.columns
    shown = [table.get_column(name) for name in wanted if name in table.columns]
    shown = [each for each in shown if as_is or each.null_count() < len(each)]
    records = zip(*(values(column.alias("")) for column in table), strict=True)
    links = [
        panel.links(dict(zip(table.columns, e, strict=True))) if panel else {} for e in records
    ]
    columns, bodies = [], []
    for each in shown:
        name, is_number = each.name, each.dtype.is_numeric()
        heading = panel.headings.get(name) if panel else None
        columns.append(Column(name, is_number) if as_is else Column.of(each, heading=heading))
        if panel and name in panel.meanings:
            columns[-1] = replace(columns[-1], meaning=panel.meanings[name])
        if is_number and (name in _ROUNDED or (panel and panel.rounds)) and not as_is:
            texts = [figure(each, value).text for value in each]
        elif each.dtype == pl.Boolean and not as_is:
            texts = [{True: "yes", False: "no", None: ""}[value] for value in each]
        else:
            texts = [_shortened(text) for text in cells(each)]
        bodies.append([Cell(t, link=row.get(name)) for t, row in zip(texts, links, strict=True)])
    return Table(columns, list(zip(*bodies, strict=True)))


def _shortened(text: str) -> str:
    return show_spaces(flowing(text[:LONGEST_CELL])) + "…" * (len(text) > LONGEST_CELL)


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
        "commands_apart": commands_apart,
        "flowing": flowing,
        "one_line": one_line,
        "printable": printable,
        "shortened": shortened,
        "number": "{:,}".format,
    }
    of_fields, of_links = (control, declared, help_of, label), (address, rows_of, search_for)
    for function in (*of_fields, *of_links, counted, grid):
        jinja.globals[function.__name__] = function
    jinja.globals["most_megabytes"] = MOST_BYTES // 10**6
    return jinja
