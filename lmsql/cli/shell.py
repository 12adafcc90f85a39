"""The prompt that `lmsql sql` opens on a terminal."""

import re
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import typer
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from lmsql.catalog.on_demand import Shell
from lmsql.cli.messages import say
from lmsql.core.errors import LmsqlError, UsageError, suggest
from lmsql.core.notices import counted
from lmsql.engine.session import Session
from lmsql.engine.user_sql import is_complete
from lmsql.output.destination import emit
from lmsql.output.formats import Format
from lmsql.warehouse import Warehouse

MOST_ROWS = 100
COMMANDS = {
    ".tables": "list the views and macros",
    ".describe": "show the columns of the one named",
    ".help": "show this",
    ".quit": "leave; so does Ctrl-D",
}
_KEYWORDS = "select from where group order having limit join using distinct between describe"


def interact(db: Warehouse, format: Format | None) -> None:
    with closing(Session(db.path, db.limits)) as session:
        shell = Shell(session)
        prompt: PromptSession[str] = PromptSession(
            "lmsql> ",
            multiline=True,
            prompt_continuation="  ...> ",
            history=_history(),
            completer=(completer := _Names(shell)),
            complete_while_typing=False,
            key_bindings=_enter_runs_a_whole_query(),
        )
        say(f"SQL on {db.path}. End a query with ; and try .tables or .help.")
        while True:
            try:
                entry = prompt.prompt().strip()
                if entry.rstrip(";").lower() in (".quit", ".exit", "quit", "exit"):
                    return
                if entry:
                    _answer(shell, entry, format)
                    completer.forget()
            except EOFError:
                return
            except KeyboardInterrupt:
                session.duckdb.connection.interrupt()
                say("Cancelled.")
            except LmsqlError as error:
                say(f"Error: {error.message}")


def _answer(shell: Shell, entry: str, format: Format | None) -> None:
    if entry.startswith("."):
        _command(shell, *entry.rstrip(";").split(maxsplit=1), format=format)
        return
    started = time.perf_counter()
    rows = shell.run(entry, MOST_ROWS + 1)
    seconds = time.perf_counter() - started
    emit(rows.head(MOST_ROWS), format, None)
    if rows.height > MOST_ROWS:
        say(f"The first {MOST_ROWS} rows, in {seconds:.2f} s. For all: copy (...) to 'file.csv';")
    else:
        say(f"{counted(rows.height, 'row') if rows.width else 'Done'} in {seconds:.2f} s.")


def _command(shell: Shell, name: str, argument: str = "", *, format: Format | None) -> None:
    if name == ".tables" or (name == ".describe" and not argument):
        emit(shell.tables(), format, None)
    elif name == ".describe":
        emit(shell.describe(argument.strip()), format, None)
    elif name == ".help":
        say("\n".join(f"{command:<11}{purpose}" for command, purpose in COMMANDS.items()))
        say("Tab completes, the arrow keys recall, and Ctrl-C cancels a query.")
    else:
        raise UsageError(f"There is no command {name}.{suggest(name, COMMANDS) or ' Try .help.'}")


def _enter_runs_a_whole_query() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter")
    def _(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        entry = buffer.text.strip()
        if entry.startswith(".") or entry.lower() in ("", "quit", "exit") or is_complete(entry):
            buffer.validate_and_handle()
        else:
            buffer.insert_text("\n")

    return keys


def _history() -> History:
    path = Path(typer.get_app_dir("lmsql")) / "history"
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        return FileHistory(path)
    return InMemoryHistory()


class _Names(Completer):
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._words: list[str] = []

    def forget(self) -> None:
        self._words = []

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        self._words = self._words or [*self._shell.words(), *_KEYWORDS.split(), *COMMANDS]
        found = re.search(r"(?:^\.\w*|(?<=')[\w:-]+|\w+)\Z", document.text_before_cursor)
        typed = found[0] if found else ""
        for word in self._words:
            if typed and word.lower().startswith(typed.lower()):
                yield Completion(word, -len(typed))
