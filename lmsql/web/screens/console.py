"""SQL: a console that reads the warehouse, with its relations listed."""

import re

from lmsql.catalog.macros import MACROS
from lmsql.catalog.scalars import SCALARS
from lmsql.catalog.views import views
from lmsql.engine.render import literal
from lmsql.web.fields import FieldError
from lmsql.web.views import TOO_MANY, Page, Panel, Row, View, address, call, search_for

MOST_ROWS, LONGEST_QUERY = 500, 50_000
_OF_WORDS = re.compile(r"word|ngram|w\d")


def page(view: View) -> Page:
    corpora = view.names("corpus")
    example = (
        f"select w2, count\nfrom bigrams\nwhere corpus = {literal(next(iter(corpora), ''))} "
        "and w1 = 'the'\norder by count desc\nlimit 10"
    )
    context = {
        "views": views().values(),
        "macros": MACROS.values(),
        "functions": SCALARS,
        "saved": view.db.manifest().saved,
        "example": example,
    }
    if (query := view.get("q")) is None:
        return Page("SQL", context=context)
    if len(query) > LONGEST_QUERY:
        raise FieldError(f"The console takes up to {LONGEST_QUERY:,} characters.", "sql.query")
    query = query.replace("\r\n", "\n")
    named = [name for name in corpora if literal(name) in query] or corpora

    def links(row: Row) -> dict[str, str | None]:
        """Where the row, or else the query, names one corpus."""
        text = row.get("corpus", named[0] if len(named) == 1 else None)
        if text not in corpora:
            return {}
        found: dict[str, str | None] = {
            column: search_for(text, value)
            for column, value in row.items()
            if _OF_WORDS.fullmatch(column) and isinstance(value, str)
        }
        if isinstance(sentence := row.get("sentence"), int) and sentence > 0:
            found["sentence"] = address("read", text=text, at=sentence)
        return found

    result = Panel(
        "result",
        "Result",
        call("sql", query, most_rows=TOO_MANY),
        subject=f"of {query}",
        asks="sql.query",
        keeps=True,
        template="result",
        links=links,
        details=lambda _: {"most": MOST_ROWS},
    )
    return Page("SQL", [result], context)
