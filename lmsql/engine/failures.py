"""DuckDB's exceptions, reworded as a cause and a remedy."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from lmsql.core.errors import LmsqlError, invocation, option
from lmsql.storage.folders import CHECK

# One of our own errors, from a function that SQL called.
_OF_A_FUNCTION = re.compile(r"(?s)while executing the UDF: (?:Lmsql|Usage|Damage)Error: (.*)")
# A damaged corpus's view gives its advice as a command line, since any client may read it.
_DROP = re.compile(r"`lmsql drop ([^`]+)`")
_OF_A_FILE = re.compile(r"TProtocolException|Snappy|ZSTD|lmsql-[0-9a-f]{16}[/\\][\w-]+\.parquet")


@contextmanager
def reworded(remedy: str) -> Iterator[None]:
    """`remedy` is for a failure that is neither of memory nor of disk."""
    try:
        yield
    except duckdb.InterruptException:
        raise KeyboardInterrupt from None
    except duckdb.OutOfMemoryException as error:
        raise LmsqlError(
            f"The work does not fit in the memory limit. Raise {option('memory_limit')}, or "
            f"lower {option('threads')}."
        ) from error
    except duckdb.Error as error:
        if ours := _OF_A_FUNCTION.search(str(error)):
            raise LmsqlError(ours[1].partition("\n\nAt:")[0].strip()) from error
        if drop := _DROP.search(cause := _cause(error)):
            raise LmsqlError(cause.replace(drop[0], invocation("drop", drop[1]))) from error
        if re.search("No space left|not enough space on the disk", str(error)):
            remedy = (
                f"Free some disk space, or give {option('warehouse')} a folder on a larger disk."
            )
        elif _OF_A_FILE.search(str(error).partition("\n\nLINE ")[0]):
            remedy = CHECK
        raise LmsqlError(f"{cause}\n{remedy}".strip()) from error
    except RuntimeError as error:
        if isinstance(error.__cause__, KeyboardInterrupt) or "interrupted" in str(error):
            raise KeyboardInterrupt from None
        raise


def from_stream(message: str) -> duckdb.Error:
    """A failure after a query's first rows reaches Polars as text alone."""
    message = message.removeprefix("got external error: ")
    kinds = {"INTERRUPT": duckdb.InterruptException, "Out of Memory": duckdb.OutOfMemoryException}
    kind: type[duckdb.Error] = kinds.get(message.partition(" Error:")[0], duckdb.Error)
    return kind(message)


def _cause(error: duckdb.Error) -> str:
    """The message and its suggestions on one line, without the excerpt of the query."""
    lines = str(error).partition("\n\nLINE ")[0].splitlines()
    return " ".join(line.strip() for line in lines[:3] if line.strip())
