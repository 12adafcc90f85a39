"""The SQL behind one section, picked from all that a comparison ran."""

import re
from collections.abc import Sequence

_STAGED = re.compile(r"\bstaged_\w+")
_FILE = re.compile(r"-- sql/\S+")


def script(own: Sequence[str], log: Sequence[str]) -> str:
    """A section's statements, after those that made the tables that they read.

    Of the statements that differ only in the text that they run on, the first stands for all.
    """
    wanted = set(own)
    tables = {table for statement in own for table in _STAGED.findall(statement)}
    for statement in reversed(log):
        if statement.startswith("create table ") and statement.split(maxsplit=3)[2] in tables:
            wanted.add(statement)
            tables.update(_STAGED.findall(statement))
    alike: dict[tuple[str, ...], list[str]] = {}
    for statement in dict.fromkeys(log):
        if statement in wanted:
            alike.setdefault(tuple(_FILE.findall(statement)), []).append(statement)
    return "\n\n".join(
        f"{first};" + (f"\n-- {len(rest)} more like it, for the other texts." if rest else "")
        for first, *rest in alike.values()
    )
