"""Running a command line, and putting its result where it is wanted.

A result is a table, in the format that was asked for. The commands in `_PRINTERS` have more to say
on a terminal, or write to standard output themselves.
"""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, TypedDict

from lmsql.commands import Entry
from lmsql.core.errors import LmsqlError, require
from lmsql.core.escaping import one_line
from lmsql.core.notices import notice
from lmsql.core.outputs import check_inputs, output_file
from lmsql.core.parameters import DataFrame, Option, flattened, keys_of
from lmsql.output.citations import as_cited, period_citations
from lmsql.output.destination import check_destination, check_drawing, emit, emit_text, print_text
from lmsql.output.formats import (
    CHART_SUFFIXES,
    NEWICK_SUFFIXES,
    SUFFIXES,
    Format,
    Screen,
    suffix_of,
)
from lmsql.warehouse import CONNECT, Warehouse, connect

# More would push the table, or its first row, far off the screen.
_ROWS_ON_A_SCREEN = 20


class _Printing(TypedDict):
    format: Annotated[str | None, Option("How to print the result.", choices=Format)]
    output: Annotated[
        str | None, Option("Write the result to a file, in the format of its suffix.", "FILE")
    ]
    show_sql: Annotated[bool, Option("Print the SQL in place of the result.")]
    textbook: Annotated[bool, Option("With --show-sql: a short query, in words.")]


PRINTING = keys_of(_Printing)


@dataclass(frozen=True)
class Invocation:
    entry: Entry
    db: Warehouse
    # The command's own parameters, as far as they were typed.
    given: dict[str, Any]
    format: Format | None
    output: Path | None

    def value(self, name: str) -> Any:
        return self.given.get(name, self.entry.load().parameters[name].default)

    def result(self, **keywords: object) -> Any:
        rest: dict[str, Any] = self.given | keywords
        arguments = []
        for name, each in self.entry.load().parameters.items():
            if each.is_variadic:
                arguments += rest.pop(name, [])
            elif each.is_required and each.kind is not each.kind.KEYWORD_ONLY:
                arguments.append(rest.pop(name))
        method = getattr(type(self.db), self.entry.method, None) or self.entry.load().function
        return method(self.db, *arguments, **rest)

    def print(self, shaped: Callable[[Any], Any] | None = None) -> Any:
        """Print the result, perhaps `shaped`, or write it to the output."""
        check_destination(self.format, self.output)
        result = self.result()
        emit(shaped(result) if shaped else result, self.format, self.output)
        return result

    @property
    def is_for_reading(self) -> bool:
        chosen = SUFFIXES.get(self.output.suffix.lower()) if self.output else self.format
        return chosen in (None, Format.TABLE, Format.MARKDOWN)

    @property
    def prints_table(self) -> bool:
        """To a terminal or through a pipe."""
        return self.format in (None, Format.TABLE) and not self.output

    @property
    def screen(self) -> Screen | None:
        """The terminal, if the result goes there as a table."""
        return Screen.of(sys.stdout) if self.prints_table else None


def invoke(entry: Entry, given: dict[str, Any], shared: dict[str, Any]) -> None:
    db = connect(**{name: shared[name] for name in CONNECT.parameters if name in shared})
    output = Path(shared["output"]).expanduser() if "output" in shared else None
    format = Format(shared["format"]) if "format" in shared else None
    call = Invocation(entry, db, given, format, output)
    show_sql, textbook = shared.get("show_sql", False), shared.get("textbook", False)
    require(show_sql or not textbook, "--textbook is a form of the SQL. Add --show-sql.")
    require(
        entry.name != "serve" or not (format or output or show_sql),
        "serve prints only its address. Each table in the workbench has its downloads and its SQL.",
    )
    if entry.name == "sql" and "file" not in given and given.get("query", "-") == "-":
        if "query" in given or not sys.stdin.isatty():
            call = replace(call, given={**given, "query": None, "file": "-"})
        else:
            require(not (given or output or show_sql), "These options need a query.")
    draws = "chart" in entry.load().parameters
    with db._writing_to(output) if output and output != Path("-") else nullcontext():
        # A file is checked when it is opened, too, but that may be after long work.
        check_inputs(flattened(given.values()))
        if show_sql:
            sql = db.show_sql(lambda db: _to_show(replace(call, db=db)), textbook=textbook)
            emit_text(sql + "\n", output)
        elif output and suffix_of(output) in CHART_SUFFIXES + NEWICK_SUFFIXES and draws:
            check_drawing(format, output)
            call.result(chart=output)
        else:
            _PRINTERS.get(entry.name, Invocation.print)(call)


def _to_show(call: Invocation) -> object:
    """`export` to standard output takes its format from the command line's."""
    is_piped = call.entry.name == "export" and call.given["file"] == "-"
    return call.result(format=call.format) if is_piped else call.result()


def _check(call: Invocation) -> None:
    from lmsql.commands.stored import damage_in

    if damage := damage_in(call.print()):
        raise LmsqlError(damage)


def _cited(call: Invocation) -> None:
    # The columns of `cluster`'s matrix are words, which may have a citation's name.
    call.print(as_cited if call.screen and call.given.get("section") != "matrix" else None)


def _classification(call: Invocation) -> None:
    from lmsql.output.cells import confusion_grid

    call.print(confusion_grid if call.value("confusion") and call.is_for_reading else None)


def _compare(call: Invocation) -> None:
    from lmsql.output.digest import digest

    check_destination(call.format, call.output)
    comparison, section = call.result(), call.value("section")
    tables = digest(comparison) if call.is_for_reading else comparison
    if section and call.screen:
        tables = {section: as_cited(tables[section])}
    emit(tables[section] if section else tables, call.format, call.output)
    if call.is_for_reading and not (section or call.output):
        notice("--output report.html writes the whole report, and --section NAME one full table.")


def _concordance(call: Invocation) -> None:
    # Whole sentences need a table's wrapping.
    if call.value("width") and (screen := call.screen):
        from lmsql.output.terminal.concordance import aligned_lines

        print_text(aligned_lines(call.result(), screen))
    else:
        call.print((lambda lines: as_cited(lines, "document", "chapter")) if call.screen else None)


def _curve(call: Invocation) -> None:
    from lmsql.output.charts.curve import Curve
    from lmsql.output.terminal.plots import curve_plot

    table = call.print()
    if call.prints_table:
        print_text([curve_plot(Curve.of(table, call.value("by")), call.screen)])


def _export(call: Invocation) -> None:
    if call.value("file") == "-":
        require(not call.output, "The export goes to standard output. Leave --output out.")
        call.result(format=call.format)
    else:
        call.print()


def _history(call: Invocation) -> None:
    if call.format or (call.output and call.output.suffix.lower() in SUFFIXES):
        call.print()
    elif call.output:
        with output_file(call.output) as file:
            file.write(call.db.history_script().encode())
    else:
        print_text([call.db.history_script()])


def _overlap(call: Invocation) -> None:
    from lmsql.output.terminal.echoes import side_by_side

    call.print(side_by_side if call.screen and call.value("by") == "passage" else None)


def _score(call: Invocation) -> None:
    if (screen := call.screen) and screen.styled and call.value("by") == "sentence":
        from lmsql.output.surprise import shaded

        sentences = call.result(factors=_ROWS_ON_A_SCREEN)
        emit(sentences.drop("factors"), None, None)
        print_text([shaded(sentences, screen)])
    else:
        call.print()


def _sql(call: Invocation) -> None:
    if call.given and call.output:
        check_destination(call.format, call.output)
        call.result(output=call.output)
    elif call.given:
        call.print()
    else:
        from lmsql.cli.shell import interact

        interact(call.db, call.format)


def _trends(call: Invocation) -> None:
    from lmsql.output.terminal.plots import small_plot

    def cited(table: DataFrame) -> DataFrame:
        """Our number for a chapter goes last."""
        if not period_citations(table):
            return table
        return table[[*as_cited(table, "period").columns, "period"]]

    table = call.print(cited if call.screen else None)
    if call.prints_table:
        print_text([small_plot(table, call.screen)])


def _tune(call: Invocation) -> None:
    """Repeat the winner's row, where it has scrolled out of sight."""
    candidates = call.print()
    if call.screen and candidates.height > _ROWS_ON_A_SCREEN and sys.stdout.isatty():
        n, smoothing, parameters, figure, _ = candidates.row(0)
        settings = ", ".join(filter(None, [f"order {n}", smoothing, one_line(parameters)]))
        print_text([f"\nChosen: {settings}; perplexity_known {figure:,.2f}.\n"])


_PRINTERS: dict[str, Callable[[Invocation], object]] = {
    "check": _check,
    "cluster": _cited,
    "compare": _compare,
    "concordance": _concordance,
    "curve": _curve,
    "export": _export,
    "filter": lambda call: call.result(output=call.output, format=call.format),
    "history": _history,
    "metrics classification": _classification,
    "overlap": _overlap,
    "read": _cited,
    "score": _score,
    "serve": Invocation.result,
    "sql": _sql,
    "topics": _cited,
    "trends": _trends,
    "tune": _tune,
}
