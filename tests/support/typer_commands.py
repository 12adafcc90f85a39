"""The commands of the program, as Typer has them."""

import typer

from lmsql.cli.main import app


def typer_commands(command=None, path=()):
    """By their names as typed, such as `metrics bleu`."""
    command = command or typer.main.get_command(app)
    if not hasattr(command, "commands"):
        return {" ".join(path): command}
    inner = (typer_commands(command.get_command(None, e), (*path, e)) for e in command.commands)
    return {name: found for each in inner for name, found in each.items()}
