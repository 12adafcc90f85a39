"""`copy … to` and `export database` in a user's SQL, under the guard of every other output."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from lmsql.core.outputs import check_inputs, guarding, is_stream, output_draft
from lmsql.engine import user_sql
from lmsql.engine.render import literal
from lmsql.engine.session import Session


@contextmanager
def guarded(
    session: Session, query: str, parameters: user_sql.Parameters, read_before: Iterable[str]
) -> Iterator[str]:
    """The statement to run in place of `query`. One that would replace a file writes a draft."""
    target = user_sql.target(session.duckdb.connection, query, parameters)
    if target is None:
        yield query
        return
    path = Path(target.name).expanduser()
    with guarding():
        session.output(path, "the query", may_be_folder=True)
        read = user_sql.files_named(f"{target.before} null {target.after}", parameters)
        check_inputs(chain(read_before, read))
    if not (target.is_written_now and path.is_file()) or is_stream(path):
        yield query
        return
    with output_draft(path) as draft:
        # DuckDB takes the format and the compression from the name.
        named = draft.with_name(f"copy{''.join(path.suffixes)}")
        yield f"{target.before} {literal(str(named))} {target.after}"
        named.replace(draft)
