"""Where a result goes: standard output, or a file whose suffix names the format.

Every command imports this module, so Polars and the writers load only when there is a result.
"""

import sys
from collections.abc import Iterable
from pathlib import Path

from lmsql.core.errors import LmsqlError, UsageError, require, suggest
from lmsql.core.files import replacing
from lmsql.core.frames import Result
from lmsql.core.held_files import require_free
from lmsql.core.options import Location
from lmsql.report.formats import CHART_SUFFIXES, SUFFIXES, BinaryFormat, Format
from lmsql.report.terminal.screen import Screen


def check_destination(format: Format | None, output: Path | None) -> None:
    """Refuse, before the work, a destination that could not take its result."""
    if output is None:
        return
    _file_format(format, output)
    _check_folder(output)


def check_drawing(format: Format | None, output: Path) -> None:
    """The same for a chart or a page, which no format names."""
    _check_agrees(format, None, output)
    _check_folder(output)


def chart_path(chart: Location | None) -> Path | None:
    """The file for a library call's `chart`, refused before the work if it could not take one."""
    if chart is None:
        return None
    path = Path(chart).expanduser()
    require(
        path.suffix.lower() in CHART_SUFFIXES,
        f"A chart's name must end in .svg, .png or .html, unlike '{path.name}'.",
    )
    _check_folder(path)
    return path


def _check_folder(output: Path) -> None:
    try:
        if not output.parent.is_dir():
            raise LmsqlError(
                f"Cannot write {output}: there is no folder {output.parent}. Create it first."
            )
        if output.is_dir():
            raise LmsqlError(f"Cannot write {output}: it is a folder. Name a file.")
        require_free(output)
    except OSError as error:
        raise LmsqlError(f"Cannot write {output}: {error.strerror}. Name another file.") from error


def emit(result: Result, format: Format | None, output: Path | None) -> None:
    """Write the result to the file if there is one, else to standard output."""
    from lmsql.report import writers

    if output is None:
        print_text(writers.as_text(result, Format(format or Format.TABLE), Screen.of(sys.stdout)))
        return
    chosen = _file_format(format, output)
    with replacing(output) as draft, draft.open("wb") as file:
        writers.write(result, chosen, file)


def emit_text(text: str, output: Path | None) -> None:
    if output is None:
        print_text([text])
        return
    # Otherwise --show-sql, added to a command, would write over that command's result.
    require(output.suffix.lower() == ".sql", f"With --show-sql, end {output} in .sql.")
    with replacing(output) as draft:
        draft.write_bytes(text.encode())


def _file_format(format: Format | None, output: Path) -> Format | BinaryFormat:
    suffix = output.suffix.lower()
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
        f"--format {format} contradicts the suffix of {output}. "
        "Leave --format out, or rename the file.",
    )


def print_text(chunks: Iterable[str]) -> None:
    # Bytes bypass the locale's encoding and newline translation. A notebook's stream has none.
    raw = getattr(sys.stdout, "buffer", None)
    try:
        sys.stdout.flush()
        if raw is None:
            sys.stdout.writelines(chunks)
        else:
            raw.writelines(chunk.encode() for chunk in chunks)
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise LmsqlError(
            f"Cannot write to standard output: {error.strerror or error}. "
            "Check that where it leads is writable and has room."
        ) from error
