"""Commands that give SQL the warehouse."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, Typer

from lmsql.cli.shared import Command, Common, connected, forwarded, run
from lmsql.core.errors import require
from lmsql.core.outputs import guarding

app = Typer()


@app.command(cls=Command)
def sql(
    ctx: Context,
    query: Annotated[
        str | None, Argument(metavar="QUERY", help="A query, or - for standard input.")
    ] = None,
    file: Annotated[Path | None, Option(metavar="FILE", help="Read the query from a file.")] = None,
) -> None:
    """Run SQL on the warehouse, or open a shell.

    The views are corpora, models, documents, sentences, parts, tokens, unigrams, bigrams, trigrams,
    probabilities and evaluations. The macros are ngrams(text, n), keywords(a, b),
    matches(text, pattern), overlap(a, b), probabilities(model), predict(model, after),
    score(model, text) and score_text(model, string).

    Example: lmsql sql "select w2, count from bigrams where w1 = 'the' order by count desc limit 5"
    """
    from lmsql.text.sources.decoding import read_text

    require(query is None or file is None, "Give a query or --file, not both.")
    if query is None and file is None and sys.stdin.isatty():
        from lmsql.cli.shell import interact

        common: Common = ctx.obj[Common]
        require(not (common.output or common.show_sql), "--output and --show-sql need a query.")
        interact(connected(ctx), common.format)
        return
    script = read_text(file or "-") if query is None or query == "-" else query
    with guarding(*[file] if file else []):
        run(ctx, lambda db: db.sql(script))


@app.command(cls=Command)
def catalog(
    ctx: Context,
    file: Annotated[Path, Argument(metavar="FILE", help="The .duckdb file to write.")],
    replace: Annotated[
        bool, Option("--replace", help="Overwrite a file that is not a catalog.")
    ] = False,
) -> None:
    """Write the views and macros for other DuckDB clients.

    Example: lmsql catalog books.duckdb
    """
    run(ctx, lambda db: db.catalog(file, **forwarded(ctx)))
