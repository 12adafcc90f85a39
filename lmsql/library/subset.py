"""The `subset` command."""

from lmsql.core.choices import SubsetUnit
from lmsql.core.errors import LmsqlError, require
from lmsql.core.frames import DataFrame
from lmsql.core.settings import choose
from lmsql.corpus.parts import check_parts_free, commit_parts, write_part
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Sql, relation
from lmsql.engine.session import Session


def subset(
    session: Session,
    corpus: str,
    part: str,
    *,
    where: str,
    by: str = "document",
    replace: bool = False,
) -> DataFrame:
    """Make a part of the documents, or sentences, for which an SQL condition holds."""
    from lmsql.catalog.name_filters import NameFilters
    from lmsql.catalog.on_demand import Catalog
    from lmsql.catalog.views import views
    from lmsql.engine import user_sql
    from lmsql.engine.render import statement

    unit = choose(SubsetUnit, by)
    source = Text.of(session, *session.manifest.text(corpus))
    check_parts_free(source.corpus, [part], session.may_replace(replace))
    require(
        user_sql.is_expression(where),
        "--where takes one SQL condition, such as \"author = 'madison'\", with its brackets and "
        "quotes closed.",
    )
    documents = source.documents()
    # The condition joins the query last, so that no indentation reaches inside its strings.
    slot = Sql("lmsql_condition_goes_here")
    picked = relation(
        "corpus/subset", documents=documents, sentences=source.sentences, by=unit, condition=slot
    )
    connection = session.duckdb.connection
    # Documents and sentences of other corpora have the same numbers, so subqueries see only this.
    by_corpus = [name for name, view in views().items() if "corpus" in view.columns]
    filters = NameFilters(connection, f"select ({where}\n)", None)
    narrowed = filters.narrowed(by_corpus, source.corpus.name)
    query = statement(picked).replace(slot, narrowed.removeprefix("select "))
    session.explain(query)
    Catalog(session).prepare(narrowed)
    columns = session.engine.frame(relation("common/no_rows", rows=documents)).columns
    remedy = (
        f"Check --where, with text in single quotes. A document's columns are {', '.join(columns)}."
    )
    with user_sql.keeping_row_order(connection):
        user_sql.execute(connection, f"create table lmsql_subset as {query}", remedy)

    options = {"source": source.label, "subset_by": unit, "condition": where}
    # A subset keeps its part's role, so that a subset of a test part is still refused to train.
    role = source.part.role if source.part else None
    sentences = relation("common/stored", files=Sql("lmsql_subset"))
    chosen = write_part(source, session.new_folder(), part, role, sentences, options)
    if not chosen.sizes.sentences:
        raise LmsqlError(
            f"No {unit} of '{source.label}' meets the condition, so no part was made. "
            f'Look at the values with: lmsql sql "select * exclude (text) from {unit}s"'
        )
    return commit_parts(source, [chosen], [part], replace)
