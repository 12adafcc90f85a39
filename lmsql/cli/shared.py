"""What every command shares: where the warehouse is, the limits, and how a result is printed."""

import os
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass, fields, make_dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, TypeVar

import typer
from typer import Option
from typer.core import TyperCommand

from lmsql.core.choices import EngineName
from lmsql.core.errors import require
from lmsql.core.frames import Result
from lmsql.core.options import Flag, flags_of
from lmsql.core.outputs import check_inputs
from lmsql.report.charts import drawing
from lmsql.report.charts.drawing import Chart
from lmsql.report.formats import CHART_SUFFIXES, SUFFIXES, Format
from lmsql.report.output import check_destination, check_drawing, emit, emit_text, print_text
from lmsql.report.terminal.screen import Screen
from lmsql.text.options import LoadOptions

if TYPE_CHECKING:
    from lmsql.library.warehouse import Warehouse

Outcome = TypeVar("Outcome", bound=Result)


@dataclass(frozen=True)
class Common:
    warehouse: Annotated[
        Path | None,
        Option(metavar="DIR", help="The warehouse. [default: $LMSQL_WAREHOUSE, else ./warehouse]"),
    ] = None
    format: Annotated[
        Format | None, Option(case_sensitive=False, help="How to print the result.")
    ] = None
    output: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write the result to a file, in the format of its suffix."),
    ] = None
    show_sql: Annotated[
        bool, Option("--show-sql", help="Print the SQL in place of the result.")
    ] = False
    memory_limit: Annotated[
        str | None,
        Option(
            metavar="SIZE", help="Spill to disk past this. [default: $LMSQL_MEMORY_LIMIT, else 2GB]"
        ),
    ] = None
    threads: Annotated[int | None, Option(help="How many cores to use. [default: all]")] = None

    @property
    def prints_a_table(self) -> bool:
        return self.format in (None, Format.TABLE) and not (self.output or self.show_sql)

    @property
    def suffix(self) -> str:
        return self.output.suffix.lower() if self.output else ""


def option_group(group: type, *only: str) -> type[Any]:
    """A dataclass with an option for each flag of one of the library's groups, or for some."""

    def option(name: str, flag: Flag) -> tuple[str, Any, object]:
        declared = Option(
            f"--{name.replace('_', '-')}",
            metavar=flag.metavar,
            help=flag.help,
            parser=str if flag.is_open else None,
        )
        kind = flag.kind | None if flag.default is None else flag.kind
        return name, Annotated[kind, declared], flag.default

    flags = flags_of(group)
    return make_dataclass(group.__name__, [option(name, flags[name]) for name in only or flags])


@dataclass(frozen=True)
class EngineOptions:
    engine: Annotated[
        EngineName | None, Option(case_sensitive=False, help="What runs the SQL. [default: duckdb]")
    ] = None
    spark_master: Annotated[
        str | None,
        Option(metavar="URL", help="Such as spark://host:7077. [default: as Spark is configured]"),
    ] = None


@dataclass(frozen=True)
class ShortForm:
    textbook: Annotated[
        bool, Option("--textbook", help="With --show-sql: a short query, in words.")
    ] = False


class Command(TyperCommand):
    """A command that takes, after its own options, those of each dataclass in `groups`."""

    groups: ClassVar[tuple[Any, ...]] = (Common,)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for group in self.groups:
            self.params += _options_of(group)

    def invoke(self, ctx: Any) -> Any:
        ctx.obj = {
            group: group(**{each.name: ctx.params.pop(each.name) for each in fields(group)})
            for group in self.groups
        }
        common: Common = ctx.obj[Common]
        if common.output is None or common.output == Path("-"):
            return super().invoke(ctx)
        ctx.obj[Common] = replace(common, output=(output := common.output.expanduser()))
        with connected(ctx)._writing_to(output):
            # A file is checked when it is opened, too, but that may be after long work.
            given = (v if isinstance(v, list | tuple) else [v] for v in ctx.params.values())
            check_inputs(x for values in given for x in values)
            return super().invoke(ctx)


class TextCommand(Command):
    """A command that can read files."""

    groups = (option_group(LoadOptions), Common)


def on_either_engine(command: type[Command]) -> type[Command]:
    """The same kind of command, with --engine and --spark-master."""
    return type(command.__name__, (command,), {"groups": (*command.groups, EngineOptions)})


def with_textbook(command: type[Command]) -> type[Command]:
    """The same kind of command, with --textbook."""
    return type(command.__name__, (command,), {"groups": (*command.groups, ShortForm)})


@cache
def _options_of(group: type[Any]) -> list[Any]:
    holder = typer.Typer(add_completion=False)
    holder.command()(group)
    return typer.main.get_command(holder).params


def forwarded(ctx: typer.Context) -> dict[str, Any]:
    """The command's options as keywords for its library method, which names them alike.

    Left out are its arguments, and the groups that go to `connect` or say how to print.
    """
    names = {each.name for each in ctx.command.params if each.param_type_name == "option"}
    keywords = {name: value for name, value in ctx.params.items() if name in names}
    for group, options in ctx.obj.items():
        if group not in (Common, EngineOptions, ShortForm):
            keywords |= asdict(options)
    return keywords


def is_for_reading(ctx: typer.Context) -> bool:
    """Whether the result goes to a person, and not to a program."""
    common: Common = ctx.obj[Common]
    chosen = SUFFIXES.get(common.suffix) if common.output else common.format
    return chosen in (None, Format.TABLE, Format.MARKDOWN)


def table_screen(ctx: typer.Context) -> Screen | None:
    """The terminal, if the result goes there as a table."""
    common: Common = ctx.obj[Common]
    return Screen.of(sys.stdout) if common.prints_a_table else None


def connected(ctx: typer.Context) -> "Warehouse":
    from lmsql.library.warehouse import connect

    common: Common = ctx.obj[Common]
    engine = asdict(ctx.obj.get(EngineOptions, EngineOptions()))
    db = connect(
        common.warehouse, memory_limit=common.memory_limit, threads=common.threads, **engine
    )
    if common.threads:
        # Polars sizes its pool once, when it is imported.
        os.environ["POLARS_MAX_THREADS"] = os.environ["RAYON_NUM_THREADS"] = str(common.threads)
    return db


def run(
    ctx: typer.Context,
    command: Callable[["Warehouse"], Outcome],
    *,
    chart: Callable[[Outcome], Chart] | None = None,
    footer: Callable[[Outcome], str] | None = None,
) -> Outcome | None:
    """Call the library, and print and return its result; or print its SQL.

    A command with a `chart` also takes --output FILE.svg, .png or .html. Its `footer` follows a
    plain table on standard output.
    """
    common: Common = ctx.obj[Common]
    db = connected(ctx)
    textbook = ctx.obj.get(ShortForm, ShortForm()).textbook
    require(common.show_sql or not textbook, "--textbook is a form of the SQL. Add --show-sql.")
    if common.show_sql:
        emit_text(db.show_sql(command, textbook=textbook) + "\n", common.output)
        return None
    if chart and common.output and common.suffix in CHART_SUFFIXES:
        check_drawing(common.format, common.output)
        drawing.write_chart(chart(result := command(db)), common.output)
    else:
        check_destination(common.format, common.output)
        emit(result := command(db), common.format, common.output)
        if footer and common.prints_a_table:
            print_text([footer(result)])
    return result


def run_or_draw(
    ctx: typer.Context,
    command: Callable[["Warehouse", Path | None], Outcome],
    footer: Callable[[Outcome], str] | None = None,
) -> None:
    """As `run`, for a command that takes the file of its chart and draws that itself."""
    common: Common = ctx.obj[Common]
    if common.output and common.suffix in CHART_SUFFIXES and not common.show_sql:
        check_drawing(common.format, common.output)
        command(connected(ctx), common.output)
    else:
        run(ctx, lambda db: command(db, None), footer=footer)
