"""Where a result goes: standard output, or a file whose suffix names the format.

Every command imports this module, so Polars and the writers load only when there is a result.
"""

import sys
from collections.abc import Iterable
from pathlib import Path

from lmsql.core.errors import UsageError, option, require, suggest
from lmsql.core.files import STANDARD_OUTPUT, write_errors
from lmsql.core.outputs import output_file
from lmsql.core.parameters import Result
from lmsql.output.formats import CHART_SUFFIXES, SUFFIXES, BinaryFormat, Format, Screen, suffix_of


def check_destination(format: Format | None, output: Path | None) -> None:
    """Refuse, before the work, a name that asks for no format or for another."""
    if output is not None:
        file_format(format, output)


def check_drawing(format: Format | None, output: Path) -> None:
    """The same for a chart or a page, which no format names."""
    _check_agrees(format, None, output)


def emit(result: Result, format: Format | None, output: Path | None) -> None:
    """Write the result to the file if there is one, else to standard output."""
    from lmsql.output import writers

    if output is None:
        print_text(writers.as_text(result, Format(format or Format.TABLE), Screen.of(sys.stdout)))
        return
    chosen = file_format(format, output)
    with output_file(output) as file:
        writers.write(result, chosen, file)


def emit_text(text: str, output: Path | None) -> None:
    if output is None:
        print_text([text])
        return
    # Otherwise --show-sql, added to a command, would write over that command's result.
    require(output.suffix.lower() == ".sql", f"With {option('show_sql')}, end {output} in .sql.")
    with output_file(output) as file:
        file.write(text.encode())


def file_format(format: Format | None, output: Path) -> Format | BinaryFormat:
    suffix = suffix_of(output)
    require(
        suffix not in CHART_SUFFIXES,
        f"This result has no chart to write to {output}. End it in one of {', '.join(SUFFIXES)}.",
    )
    if suffix not in SUFFIXES:
        raise UsageError(
            f"Cannot tell a format from the name {output}. "
            f"End it in one of {', '.join(SUFFIXES)}."
            f"{suggest(suffix, SUFFIXES)}"
        )
    _check_agrees(format, SUFFIXES[suffix], output)
    return SUFFIXES[suffix]


def _check_agrees(format: Format | None, named: Format | BinaryFormat | None, output: Path) -> None:
    require(
        format in (None, named),
        f"{option('format', format)} contradicts the suffix of {output}. Leave "
        f"{option('format')} out, or rename the file.",
    )


def print_text(chunks: Iterable[str]) -> None:
    # Bytes bypass the locale's encoding and newline translation. A notebook's stream has none.
    raw = getattr(sys.stdout, "buffer", None)
    with write_errors(STANDARD_OUTPUT):
        sys.stdout.flush()
        if raw is None:
            sys.stdout.writelines(chunks)
        else:
            raw.writelines(chunk.encode() for chunk in chunks)
        sys.stdout.flush()
