"""A user's condition on a text's documents or sentences, which may have subqueries on any view."""

import re

from lmsql.catalog.name_filters import NameFilters
from lmsql.catalog.on_demand import Catalog
from lmsql.catalog.views import views
from lmsql.core.choices import SubsetUnit
from lmsql.core.errors import option, require
from lmsql.corpus.document_columns import columns_of, may_read_text
from lmsql.corpus.texts import Text
from lmsql.engine import user_sql
from lmsql.engine.relations import Relation, Source, Sql, relation
from lmsql.engine.render import literal, statement
from lmsql.engine.session import Session

_STRING_OR_SKIPPED = re.compile(r"""--[^\n]*|/\*.*?\*/|"[^"]*"|'((?:[^']|'')*)'""", re.DOTALL)


def meeting(text: Text, where: str, unit: SubsetUnit, parameter: str = "where") -> Relation:
    """One row per document or sentence that meets the condition, with its number."""
    require(
        user_sql.is_expression(where),
        f"{option(parameter)} takes one SQL condition, such as \"author = 'madison'\", with its "
        "brackets and quotes closed.",
    )
    by_sentence = unit is SubsetUnit.SENTENCE
    return relation(
        "corpus/subset",
        documents=text.documents(with_text=not by_sentence and may_read_text(where)),
        sentences=text.sentences if by_sentence else None,
        by=unit,
        condition=Sql(prepared(text.session, where, text.corpus.name)),
    )


def prepared(session: Session, expression: str, corpus: str) -> str:
    """The expression as it is to run, now that the views and functions that it names exist."""
    # Documents and sentences of other corpora have the same numbers, so subqueries see only this.
    by_corpus = [name for name, view in views().items() if "corpus" in view.columns]
    query = f"select ({expression}\n)"
    narrowed = NameFilters(session.duckdb.connection, query, None).narrowed(by_corpus, corpus)
    Catalog(session).prepare(narrowed, as_written=query)
    return _STRING_OR_SKIPPED.sub(_on_one_line, narrowed.removeprefix("select "))


def worked_out(text: Text, picked: Relation, parameter: str = "where") -> Source:
    """The rows of `meeting` as a table. A mistake in the condition is reported as the user's."""
    engine = text.session.duckdb
    remedy = (
        f"Check {option(parameter)}, with text in single quotes. A document's columns are "
        f"{', '.join(columns_of(text))}."
    )
    table = engine.new_table(picked)
    with user_sql.keeping_row_order(engine.connection):
        user_sql.execute(engine.connection, f"create table {table} as {statement(picked)}", remedy)
    return table


def _on_one_line(found: re.Match[str]) -> str:
    """A statement indents its steps, which must not reach inside a string."""
    return literal(found[1].replace("''", "'")) if "\n" in (found[1] or "") else found[0]
