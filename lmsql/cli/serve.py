"""The one command that the library lacks, since it opens the other front."""

from typing import Annotated, Unpack

from lmsql.commands.declaration import Declaration
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import Argument, Option
from lmsql.output.destination import print_text
from lmsql.warehouse import Warehouse
from lmsql.web.server import Server


@Declaration
def serve(
    db: Warehouse,
    *sources: Annotated[
        str, Argument("Files or folders to add first, each as a corpus.", "SOURCE", unset="none")
    ],
    port: Annotated[
        int | None,
        Option("0 takes any free one.", least=0, most=65535, unset="8765, if it is free"),
    ] = None,
    no_browser: Annotated[bool, Option("Only print the address.")] = False,
    **options: Unpack[LoadOptions],
) -> None:
    """Open the workbench: search, read, compare and model texts by clicking.

    It listens on this machine alone, and needs the secret in the address that it prints.

    >>> serve("frankenstein.txt", "monte-cristo.txt")
    """
    serve.check(port=port)
    with Server(db, port) as server:
        print_text([f"{server.address}\n"])
        server.add(sources, options)
        server.run(opens_browser=not no_browser)
