"""The `lmsql` program: its list of commands, and its exit codes."""

import logging
import os
from collections.abc import Sequence
from functools import partial
from itertools import groupby, pairwise
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from lmsql.cli.messages import Messages, say
from lmsql.commands import COMMANDS, Entry
from lmsql.core.errors import LmsqlError, UsageError
from lmsql.core.limits import MOST_THREADS
from lmsql.core.notices import logger

FAILED, WRONG_USAGE, INTERRUPTED = 1, 2, 130

ENTRIES = [Entry("cli.serve", "serve", "Work in a browser"), *(e for e in COMMANDS if e.job)]
# The first word of commands that have two.
_FAMILIES = {"metrics": "Score predictions: labels, entity spans, numbers or text."}


class _Program(TyperGroup):
    """It imports and makes only the command that is asked for."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        prefix = f"{self.name} " if self.name in _FAMILIES else ""
        self._entries = {
            each.name.removeprefix(prefix).split()[0]: each
            for each in ENTRIES
            if each.name.startswith(prefix)
        }
        self.commands = dict.fromkeys(self._entries, self)  # Typer suggests among these names.

    def get_command(self, ctx: Any, name: str) -> Any:
        if name not in self._entries:
            return None
        if name in _FAMILIES:
            return _Program(name=name, help=_FAMILIES[name], rich_markup_mode=None)
        from lmsql.cli.flags import typer_command

        return typer_command(self._entries[name])

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        _limit_threads(args)
        name, command, rest = super().resolve_command(ctx, args)
        if command:
            _leave_unchecked(command.get_params(ctx))
        return name, command, rest

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _leave_unchecked(self.get_params(ctx))
        return super().parse_args(ctx, args or ([] if ctx.resilient_parsing else ["--help"]))

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        widest = max(map(len, self._entries))
        for job, entries in groupby(self._entries.items(), lambda each: each[1].job):
            with formatter.section("Commands" if self.name in _FAMILIES else job):
                formatter.write_dl(
                    [(name.ljust(widest), _FAMILIES.get(name) or e.summary) for name, e in entries]
                )


def _limit_threads(args: list[str]) -> None:
    """Polars sizes its pool when it is imported, which may be along with the command."""
    for before, word in pairwise(args):
        count = word if before == "--threads" else word.partition("--threads=")[2]
        if count.isdecimal() and 1 <= int(count) <= MOST_THREADS:
            os.environ["POLARS_MAX_THREADS"] = os.environ["RAYON_NUM_THREADS"] = count


def _leave_unchecked(parameters: list[Any]) -> None:
    """`Parameter.parse` checks values. Typer would import pydantic to, a fifth of a short run."""

    def as_typed(parameter: Any, ctx: Any, value: object) -> object:
        return parameter.callback(ctx, parameter, value) if parameter.callback else value

    for each in parameters:
        each.process_value = partial(as_typed, each)


app = typer.Typer(cls=_Program, rich_markup_mode=None, pretty_exceptions_enable=False)


@app.callback(invoke_without_command=True)
def lmsql(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Count, model and compare texts, with every number traceable to its SQL.

    Start with: lmsql compare one.txt another.txt
    """
    if version:
        from importlib import metadata

        typer.echo(f"lmsql {metadata.version('lmsql')}")
        raise typer.Exit


def exit_code(arguments: Sequence[str]) -> int:
    """Run one command line."""
    messages = Messages()
    logger.addHandler(messages)
    logger.setLevel(logging.INFO)
    try:
        return app(arguments, prog_name="lmsql", standalone_mode=False) or 0
    except LmsqlError as error:
        say(f"Error: {error.message}")
        return WRONG_USAGE if isinstance(error, UsageError) else FAILED
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        command = context.command_path if context else "lmsql"
        say(f"Error: {error.format_message()}\nSee `{command} --help`.")
        return WRONG_USAGE
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except MemoryError:
        say("Error: Out of memory. Lower --memory-limit or --threads, or ask for fewer rows.")
        return FAILED
    finally:
        logger.removeHandler(messages)
