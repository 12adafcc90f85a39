"""A declaration as a Typer command: its arguments, its flags, its help and what Tab completes."""

import ast
import inspect
import re
import textwrap
from contextlib import closing, suppress
from itertools import zip_longest
from typing import Any

import typer
from typer.core import TyperCommand

from lmsql.cli.printing import PRINTING, invoke
from lmsql.commands import Entry
from lmsql.commands.declaration import Declaration
from lmsql.core.errors import LmsqlError, flag
from lmsql.core.parameters import Argument, Keyword, Parameter, Stored, command_line
from lmsql.storage.store import Store
from lmsql.warehouse import CONNECT, connect

_SHARED = CONNECT.parameters | PRINTING
_INDENT = 24


def typer_command(entry: Entry) -> Any:
    declared: Declaration = entry.load()
    own = {
        name: each
        for name, each in declared.parameters.items()
        if not isinstance(each.declared, Keyword)
    }
    parameters = own | _shared_by(declared)

    def run(ctx: typer.Context, **typed: Any) -> None:
        given = {name: each for name, each in typed.items() if each not in (None, False, (), [])}
        for name, each in own.items():
            if each.is_required and name not in given:
                ctx.fail(f"Missing {_usage(each)}.")
        values = {name: _parsed(parameters[name], each) for name, each in given.items()}
        invoke(entry, {name: values.pop(name) for name in own if name in values}, values)

    for_files = declared.file_options
    listed = [inspect.Parameter("ctx", inspect.Parameter.KEYWORD_ONLY, annotation=typer.Context)]
    listed += [_for_typer(each, declared) for each in parameters.values()]
    vars(run)["__signature__"] = inspect.Signature(listed)
    run.__annotations__ = {each.name: each.annotation for each in listed}

    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command(
        entry.name.split()[-1],
        cls=_Command,
        help=_with_flags(declared.description, declared) + f"\n\n\b\nExample: {example(entry)}",
        epilog="It also takes options for reading files: see `lmsql add --help`." * bool(for_files),
    )(run)
    made: Any = typer.main.get_command(app)
    made.unlisted = [*for_files, *(PRINTING if entry.name == "serve" else ())]
    return made


def example(entry: Entry) -> str:
    """The docstring's example, which is Python, as a command line."""
    call = ast.parse(entry.load().example, mode="eval").body
    assert isinstance(call, ast.Call)
    options = {str(each.arg): ast.literal_eval(each.value) for each in call.keywords}
    options["output"] = options.pop("chart", options.get("output"))
    return command_line(entry.name, map(ast.literal_eval, call.args), options)


class _Command(TyperCommand):
    # Left out of the help. Typer's `hidden` would keep Tab from completing them, too.
    unlisted: list[str]

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        """Without Typer's braces around what is required."""
        return [re.sub("[{}]", "", each) for each in super().collect_usage_pieces(ctx)]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for each in (each for each in list[Any](self.params) if each.name not in self.unlisted):
            is_option, is_shared = each.param_type_name == "option", each.name in _SHARED
            title = "Common options" if is_shared else "Options" if is_option else "Arguments"
            name = each.get_help_record(ctx)[0] if is_option else each.metavar
            note = " [required]" * (is_option and each.required)
            sections.setdefault(title, []).append((name, each.help + note))
        for title, rows in sections.items():
            with formatter.section(title):
                for name, text in rows:
                    # Typer would break a line at a hyphen, inside a choice or a flag.
                    lines = textwrap.wrap(text, formatter.width - _INDENT, break_on_hyphens=False)
                    labels = [name, ""] if len(name) + 4 > _INDENT else [name]
                    for label, line in zip_longest(labels, [""] * len(labels[1:]) + lines):
                        formatter.write(f"  {label or '':{_INDENT - 2}}{line}".rstrip() + "\n")


def _shared_by(declared: Declaration) -> dict[str, Parameter]:
    lacks = [] if declared.on_spark else ["engine", "spark_master"]
    lacks += [] if declared.has_textbook else ["textbook"]
    return {name: each for name, each in _SHARED.items() if name not in lacks}


def _for_typer(parameter: Parameter, declared: Declaration) -> inspect.Parameter:
    is_argument, is_switch = isinstance(parameter.declared, Argument), bool in parameter.types
    settings: dict[str, Any] = {
        "help": _with_flags(parameter.help, declared),
        "metavar": _metavar(parameter),
        "show_default": False,
        "autocompletion": lambda ctx, incomplete: _completions(parameter, ctx, incomplete),
    }
    default = ... if parameter.is_required else False if is_switch else None
    return inspect.Parameter(
        parameter.name,
        inspect.Parameter.KEYWORD_ONLY,
        annotation=bool if is_switch else list[str] if _takes_several(parameter) else str,
        default=typer.Argument(default, **settings)
        if is_argument
        else typer.Option(default, flag(parameter.name), **settings),
    )


def _takes_several(parameter: Parameter) -> bool:
    return parameter.is_variadic or parameter.declared.repeats


def _parsed(parameter: Parameter, typed: Any) -> object:
    if _takes_several(parameter):
        return [parameter.parse(each) for each in typed]
    return typed if typed is True else parameter.parse(typed)


def _metavar(parameter: Parameter) -> str:
    if parameter.declared.metavar or isinstance(parameter.declared, Argument):
        return parameter.declared.metavar or parameter.name.upper()
    return "NAME" if str in parameter.types else "N" if int in parameter.types else "X"


def _usage(parameter: Parameter) -> str:
    if isinstance(parameter.declared, Argument):
        return f"argument '{_metavar(parameter)}'"
    return f"option '{flag(parameter.name)}'"


def _with_flags(text: str, declared: Declaration) -> str:
    """Each parameter that the text names in backticks becomes its flag."""
    flags = {name: flag(name) for name in declared.parameters} | {"chart": flag("output")}
    return re.sub(r"`(\w+)`", lambda found: flags.get(found[1], found[0]), text)


def _completions(parameter: Parameter, ctx: typer.Context, incomplete: str) -> list[str]:
    """Its choices, or stored names. With none, a shell offers files."""
    names, stored = [*parameter.declared.choices], parameter.declared.stored
    with (
        suppress(LmsqlError, OSError),
        closing(Store(connect(ctx.params.get("warehouse")).path)) as store,
    ):
        if Stored.MODEL in stored:
            names += [model.name for model in store.manifest.models]
        if Stored.SAVED in stored:
            names += [saved.name for saved in store.manifest.saved]
        if Stored.TEXT in stored:
            # Bash ends a word at a colon, so parts are offered only after one.
            names += [e for e in store.manifest.text_names() if (":" in e) == (":" in incomplete)]
    return names
