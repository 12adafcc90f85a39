"""The `lmsql` program: its commands, its messages and its exit codes."""

import copy
import logging
from collections.abc import Sequence
from inspect import getdoc
from typing import Annotated

import typer
from typer.models import CommandInfo

from lmsql.cli.commands import (
    change,
    comparing,
    corpora,
    evaluating,
    exchanging,
    exploring,
    filtering,
    grammar,
    metrics,
    models,
    querying,
    serving,
    training,
    tuning,
)
from lmsql.cli.messages import Messages, say
from lmsql.cli.overview import Program
from lmsql.core.errors import LmsqlError, UsageError
from lmsql.core.notices import logger

FAILED, WRONG_USAGE, INTERRUPTED = 1, 2, 130

app = typer.Typer(cls=Program, rich_markup_mode=None, pretty_exceptions_enable=False)
for group in (
    corpora,
    exchanging,
    querying,
    exploring,
    grammar,
    comparing,
    change,
    training,
    models,
    filtering,
    evaluating,
    tuning,
    metrics,
    serving,
):
    app.add_typer(group.app)


@app.callback(invoke_without_command=True)
def lmsql(
    ctx: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Count, model and compare texts, with every number traceable to its SQL.

    Start with: lmsql compare one.txt another.txt
    """
    if version:
        from importlib import metadata

        typer.echo(f"lmsql {metadata.version('lmsql')}")
        raise typer.Exit
    if ctx.invoked_subcommand is None:
        typer.echo(ctx.get_help())


def _for(arguments: Sequence[str]) -> typer.Typer:
    """The program with only what these arguments need: Typer takes time over every option."""
    commands, families = {}, []
    for group in app.registered_groups:
        assert group.typer_instance is not None
        families += group.typer_instance.registered_groups
        for command in group.typer_instance.registered_commands:
            assert command.callback is not None
            commands[command.name or command.callback.__name__] = command
    if arguments and arguments[0] in commands:
        needed, families = [commands[arguments[0]]], []
    elif list(arguments) == ["--help"]:
        needed = [
            CommandInfo(name, callback=lambda: None, help=each.help or getdoc(each.callback))
            for name, each in commands.items()
        ]
    else:
        return app
    smaller = copy.copy(app)
    smaller.registered_groups, smaller.registered_commands = families, needed
    return smaller


def exit_code(arguments: Sequence[str]) -> int:
    """Run one command line."""
    messages = Messages()
    logger.addHandler(messages)
    logger.setLevel(logging.INFO)
    try:
        return _for(arguments)(arguments, prog_name="lmsql", standalone_mode=False) or 0
    except LmsqlError as error:
        say(f"Error: {error}")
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
