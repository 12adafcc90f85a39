"""The command that opens the workbench."""

from dataclasses import asdict
from typing import Annotated

from typer import Argument, Context, Option, Typer

from lmsql.cli.shared import Common, TextCommand, connected
from lmsql.core.errors import require
from lmsql.report.output import print_text

app = Typer()


@app.command(cls=TextCommand)
def serve(
    ctx: Context,
    sources: Annotated[
        list[str] | None,
        Argument(metavar="SOURCE...", help="Files or folders to add first, each as a corpus."),
    ] = None,
    port: Annotated[
        int | None,
        Option(min=0, max=65535, help="0 takes any free one. [default: 8765, if it is free]"),
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Open the workbench: search, read, compare and model texts by clicking.

    It listens on this machine alone, and needs the secret in the address that it prints.

    Example: lmsql serve frankenstein.txt monte-cristo.txt
    """
    from lmsql.web.server import Server

    common: Common = ctx.obj[Common]
    require(
        not (common.format or common.output or common.show_sql),
        "serve prints only its address. Each table in the workbench has its downloads and its SQL.",
    )
    with Server(connected(ctx), port) as server:
        print_text([f"{server.address}\n"])
        server.add(sources or [], asdict(ctx.obj[TextCommand.groups[0]]))
        server.run(opens_browser=not no_browser)
