"""Running a user's SQL on the warehouse, and writing its views for other DuckDB clients."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from lmsql.catalog.file import write_catalog
from lmsql.catalog.macros import MACROS
from lmsql.catalog.on_demand import Catalog
from lmsql.catalog.views import views
from lmsql.commands.declaration import command
from lmsql.core.errors import LmsqlError, UsageError, option, require
from lmsql.core.notices import notice, some, warn
from lmsql.core.outputs import guarding
from lmsql.core.parameters import Argument, DataFrame, Keyword, Location, Option
from lmsql.engine.session import Session, known_frame


@command()
def sql(
    session: Session,
    query: Annotated[
        str | None,
        Argument("The SQL. On the command line, - is standard input; with none, a shell opens."),
    ] = None,
    params: Annotated[
        Mapping[str, object] | None, Keyword("A value for each $name in the query.")
    ] = None,
    *,
    file: Annotated[Location | None, Option("Read the query from a file.", "FILE")] = None,
    tables: Annotated[
        Mapping[str, object] | None,
        Keyword("Polars, pandas or Arrow frames by name, which the query reads where they are."),
    ] = None,
) -> DataFrame:
    """Run SQL on the warehouse, or open a shell.

    The views are corpora, models, documents, sentences, parts, tokens, unigrams, bigrams, trigrams,
    probabilities and evaluations. The macros are ngrams(text, n), keywords(a, b),
    matches(text, pattern), overlap(a, b), probabilities(model), predict(model, after),
    score(model, text) and score_text(model, string).

    >>> db.sql("select w1, w2, count from bigrams order by count desc limit 5")
    """
    require(query is None or file is None, f"Give a query or {option('file')}, not both.")
    if query is None:
        if file is None:
            raise UsageError(f"Give a query, or {option('file')}.")
        from lmsql.readers.sources.decoding import read_text

        query = read_text(file)
    session.explain(query)
    catalog = Catalog(session)
    catalog.register({} if tables is None else tables)
    with guarding(*[Path(file).expanduser()] if file else []):
        return catalog.run(query, parameters=params)


@command()
def catalog(
    session: Session,
    file: Annotated[Location, Argument("The .duckdb file to write.")],
    *,
    replace: Annotated[bool, Option("Overwrite a file that is not a catalog.")] = False,
) -> DataFrame:
    """Write the views and macros for other DuckDB clients.

    The file copies no text.

    >>> db.catalog("books.duckdb")
    """
    path = session.output(file, "FILE")
    require(path.suffix.lower() in (".duckdb", ".db"), f"End the name {path.name} in .duckdb.")
    if not session.manifest.entries():
        raise LmsqlError(f"Nothing is stored in {session.store.root}. Start with `lmsql add`.")
    taken = write_catalog(session, path, replace)
    notice("The catalog points at the warehouse's files. Write it again after they change or move.")
    if taken:
        warn(f"Kept your own {some(taken)} in place of lmsql's.")
    rows = [*([name, "view"] for name in views()), *([name, "macro"] for name in MACROS)]
    return known_frame({"name": "varchar", "kind": "varchar"}, rows)
