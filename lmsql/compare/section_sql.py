"""The SQL behind one section, picked from all that a comparison ran, as a script that runs again.

A comparison's scratch files go when it ends, so the script makes a table in place of each.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from lmsql.compare.command_lines import Addition
from lmsql.core.escaping import one_line
from lmsql.engine.relations import Files, identifier
from lmsql.engine.render import literal, render
from lmsql.engine.session import Session

_STRING = r"'(?:[^']|'')*'"
_SCAN = re.compile(rf"read_parquet\(({_STRING}|\[(?:\s*{_STRING},?)+\s*\])([^)]*)\)")
_COPY = re.compile(rf"copy \(\n(.*)\n\) to ({_STRING}) \([^']*\)", re.DOTALL)
_CREATE = re.compile(r"create table (\w+) as\n")
_STAGED = re.compile(r"\bstaged_\w+")
_GONE = "file_that_was_not_kept"
_LOST = "-- This reads a table that lmsql made in Python and did not keep, so it cannot run alone."


class Scripts:
    """Paths start at the warehouse's own name, since its folders would name the author's home."""

    def __init__(self, session: Session, additions: Sequence[Addition]) -> None:
        self._root = session.store.root
        self._additions = additions
        self._unstored = {
            path: (addition, table)
            for addition in additions
            for table, files in addition.tables.items()
            for path in files.paths
        }
        self._scratch: dict[Path, str] = {}
        # The statement that makes each table, in the order that they ran.
        self._makers: dict[str, str] = {}
        for statement in session.log:
            if copied := _COPY.fullmatch(statement):
                path = Path(_unquoted(copied[2]))
                table = f"staged_{path.stem.rpartition('-')[0]}_file_{len(self._scratch) + 1}"
                self._scratch[path] = table
                self._makers[table] = f"create table {table} as\n{self._rewritten(copied[1])}"
            elif created := _CREATE.match(statement):
                self._makers[created[1]] = self._rewritten(statement)

    def of(self, answers: Sequence[str]) -> str:
        """The statements that gave a section's rows, after those that make what they read."""
        if not answers:
            return ""
        statements = [self._rewritten(each) for each in answers if not _CREATE.match(each)]
        read = {table for each in statements for table in _STAGED.findall(each)}
        for table, maker in reversed(self._makers.items()):
            if table in read:
                statements.insert(0, maker)
                read.update(_STAGED.findall(maker))
        body = "\n\n".join(f"{each};" for each in statements)
        return "\n\n".join([*self._opening(body), body])

    def _opening(self, body: str) -> list[str]:
        notes = [f"-- Run this in the folder that holds the warehouse '{self._root.name}'."]
        variables = []
        for addition in self._additions:
            tables = [
                each for each in addition.tables if literal(_variable(addition, each)) in body
            ]
            if tables:
                notes.append(f"-- {addition.label} was read for this comparison alone. Store it:")
                notes += [f"--   {command}" for command in addition.commands]
            variables += [
                render(
                    "compare/stored_files",
                    variable=identifier(_variable(addition, table)),
                    warehouse=self._root.name,
                    corpus=addition.name,
                    table=table,
                )
                + ";"
                for table in tables
            ]
        notes += [_LOST] * (_GONE in body)
        return ["\n".join(map(one_line, notes)), *variables]

    def _rewritten(self, statement: str) -> str:
        return _SCAN.sub(self._source, statement)

    def _source(self, scan: re.Match[str]) -> str:
        # The paths of a scan are globs, in which a bracket holds one special character.
        paths = [
            Path(re.sub(r"\[(.)\]", r"\1", _unquoted(each)))
            for each in re.findall(_STRING, scan[1])
        ]
        if all(path in self._scratch for path in paths):
            first, *rest = (self._scratch[path] for path in paths)
            return f"(from {' union all from '.join([first, *rest])})" if rest else first
        if paths[0] in self._unstored:
            variable = literal(_variable(*self._unstored[paths[0]]))
            return f"read_parquet(getvariable({variable}){scan[2]})"
        if all(path.is_relative_to(self._root / "data") for path in paths):
            inside = [path.relative_to(self._root.parent) for path in paths]
            return literal(Files(inside, ragged="union_by_name" in scan[2]))
        return _GONE


def _variable(addition: Addition, table: str) -> str:
    return f"{table} of {addition.name}"


def _unquoted(string: str) -> str:
    return string[1:-1].replace("''", "'")
