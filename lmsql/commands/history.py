"""The commands that make a warehouse again, as a table and as a shell script."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import replace

from lmsql.commands.declaration import command
from lmsql.core.escaping import UNPRINTABLE, one_line
from lmsql.core.notices import notice, some, warn
from lmsql.core.parameters import DataFrame, command_words
from lmsql.engine.recording import without_credentials
from lmsql.engine.session import Session, known_frame
from lmsql.storage.entries import Corpus
from lmsql.storage.history import Step, drops
from lmsql.storage.older_steps import older_steps
from lmsql.storage.sources import document_sources
from lmsql.storage.store import Store

_COLUMNS = {"name": "varchar", "command": "varchar", "step": "bigint", "missing": "varchar"}
_IS_FETCHED = re.compile(r"gutenberg:\d+$|[\w+.:-]+://")

# What a shell acts on between double quotes, and what must be spelled outside them.
_IS_ACTIVE = re.compile(rf'["$`\\!]|{UNPRINTABLE.pattern}')

_OPENING = r"""#!/bin/sh
# Makes a warehouse again, as ./warehouse or where LMSQL_WAREHOUSE says.
set -e
here=$PWD
case ${LMSQL_WAREHOUSE:=warehouse} in /* | ?:*) ;; *) LMSQL_WAREHOUSE=$here/$LMSQL_WAREHOUSE ;; esac
export LMSQL_WAREHOUSE

stop() { printf '%s\n' "$1" >&2; exit 1; }
# Stay here if the source $2 is here, and else go to $1, where it was.
enter() { cd "$here"; [ -e "$2" ] || cd "$1" 2>/dev/null || :; }
# Require the file $2, with the SHA-256 $1 if that is known.
verify() {
    [ -f "$2" ] || stop "There is no file $2. Put the sources in $here, under the same names."
    [ -z "$1" ] || [ "$( (sha256sum || shasum -a 256) <"$2" 2>/dev/null | cut -c1-64)" = "$1" ] ||
        stop "$2 has changed. To use it as it is, delete its line from this script."
}
[ ! -e "$LMSQL_WAREHOUSE/manifest.json" ] ||
    stop "$LMSQL_WAREHOUSE is a warehouse already. Name a new one in LMSQL_WAREHOUSE."
"""


@command()
def history(session: Session) -> DataFrame:
    """Print a shell script that makes the warehouse again.

    It checks each source against its checksum. With a format, and in Python, the result is a table
    of each stored name and the commands that made it.

    >>> db.history()
    """
    rows = [
        [name, _command(step), number, " ".join([*step.missing, *step.doubts]) or None]
        for number, step in enumerate(_steps(session), 1)
        for name in step.writes or step.removes[:1]
    ]
    return known_frame(_COLUMNS, rows)


@command()
def history_script(session: Session) -> str:
    """The shell script that `lmsql history` prints.

    >>> db.history_script()
    """
    steps = _steps(session)
    paragraphs = ["\n".join(_lines(session.store, step)) for step in steps]
    if lost := _incomplete(steps):
        said = shlex.quote(f"Left out, as the comments in this script explain: {', '.join(lost)}.")
        paragraphs.append(f"echo {said} >&2")
    return "\n".join([_OPENING, *(f"{each}\n" for each in paragraphs)])


def _steps(session: Session) -> list[Step]:
    """All that the script does. A step is `missing` something if one that it rests on is."""
    session.explain_no_sql("the manifest holds the history")
    manifest = session.manifest
    # An index changes no answer, and any command may build one, so none is recorded.
    indexes = [
        Step(["index", *command_words([model.name], {})], changes=[model.name])
        for model in manifest.models
        if model.index_files()
    ]
    steps, whole = [], set[str]()
    for step in [*older_steps(session.store), *manifest.history, *indexes]:
        own = step.makes if step.id else []  # One of a call's commits may read another's.
        lacking = [name for name in (*step.reads, *step.changes) if name not in {*whole, *own}]
        if lacking := lacking + [x for x in step.removes[:1] if not (step.writes or x in whole)]:
            reason = f"It needs '{lacking[0]}', which this history cannot make."
            step = replace(step, missing=[*step.missing, reason])
        whole.difference_update(step.removes, step.writes)
        whole.update(() if step.missing else step.writes)
        steps.append(step)
    steps += drops(sorted(whole.difference(manifest.contents())))
    if not steps:
        notice(f"Nothing is stored in {session.store.root}.")
    if lost := _incomplete(steps):
        warn(f"This history cannot make {some(lost)} as it stands, and says why.")
    if doubted := [*dict.fromkeys(name for step in steps if step.doubts for name in step.writes)]:
        warn(f"An older release stored {some(doubted)}, so this history may not be exact.")
    return steps


def _incomplete(steps: Iterable[Step]) -> list[str]:
    is_lost = {name: bool(step.missing) for step in steps for name in step.writes}
    return [name for name, lost in is_lost.items() if lost]


def _lines(store: Store, step: Step) -> Iterator[str]:
    """A step that cannot run is all comment."""
    notes = [f"Missing: {each}" for each in step.missing] + step.doubts + [*_fetched(store, step)]
    yield from (f"# {one_line(each)}" for each in notes)
    sources = {k: sha for k, sha in store.sources_of(step).items() if not _IS_FETCHED.match(k)}
    relative = next((path for path in sources if not os.path.isabs(path)), None)  # noqa: PTH117
    lines = [_quoted(["enter", step.folder, relative])] if relative else []
    lines += [_quoted(["verify", sha or "", path]) for path, sha in sources.items()]
    code = "\n".join([*lines, _command(step)])
    yield "# " + code.replace("\n", "\n# ") if step.missing else code


def _fetched(store: Store, step: Step) -> Iterator[str]:
    """The checksums of downloads, which the script cannot verify."""
    if step.words[0] == "add" and any(map(_IS_FETCHED.match, step.words)):
        for corpus in filter(None, map(store.manifest.find, step.makes or step.changes)):
            sources = document_sources(store, corpus)[0] if isinstance(corpus, Corpus) else {}
            for path, sha in sources.items():
                if sha and _IS_FETCHED.match(path):
                    yield f"The SHA-256 of {without_credentials(path)} was {sha}."


def _command(step: Step) -> str:
    return _quoted(["lmsql", *step.words])


def _quoted(words: list[str]) -> str:
    """A control character could hide a command from a reader, so `printf` spells it."""

    def spelled(found: re.Match[str]) -> str:
        octal = "".join(f"\\{byte:03o}" for byte in found[0].encode(errors="surrogateescape"))
        return f"""'"$(printf '{octal}')"'"""

    # SQL is full of single quotes, which read better inside double ones.
    quoted = (
        f'"{word}"' if "'" in word and not _IS_ACTIVE.search(word) else shlex.quote(word)
        for word in words
    )
    return UNPRINTABLE.sub(spelled, " ".join(quoted))
