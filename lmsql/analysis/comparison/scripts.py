"""The SQL behind one section, picked from all that a comparison ran, as a script that runs again.

A comparison's scratch files go when it ends, so the script makes a table in place of each.
"""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lmsql.core.choices import TokenSelection
from lmsql.core.errors import as_flag, spell
from lmsql.core.escaping import one_line
from lmsql.core.parameters import Input, command_line
from lmsql.corpus.load.opening import label_of
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Files, identifier
from lmsql.engine.render import literal, render
from lmsql.engine.session import Session
from lmsql.storage.manifest import LONGEST_NAME

_OF_FILES = ("stopwords", "metadata", "phrases")

_STRING = r"'(?:[^']|'')*'"
_SCAN = re.compile(rf"read_parquet\(({_STRING}|\[(?:\s*{_STRING},?)+\s*\])([^)]*)\)")
_COPY = re.compile(rf"copy \(\n(.*)\n\) to ({_STRING}) \([^']*\)", re.DOTALL)
_CREATE = re.compile(r"create table (\w+) as\n")
_STAGED = re.compile(r"\bstaged_\w+")
_GONE = "file_that_was_not_kept"
_LOST = "-- This reads a table that lmsql made in Python and did not keep, so it cannot run alone."


@dataclass(frozen=True)
class Addition:
    """A text that was read for one command, and the `commands` that would store it as `name`."""

    label: str
    name: str
    commands: list[str]
    tables: dict[str, Files]


@dataclass(frozen=True)
class CommandLines:
    """`options` are those of `compare` that were given, and `loading` those for reading files."""

    session: Session
    inputs: Sequence[Input]
    options: Mapping[str, object]
    loading: Mapping[str, object]

    @property
    def first_name(self) -> str:
        """The first text's, without a file's folder and suffix."""
        name = label_of(self.inputs[0])
        return Path(name).name.partition(".")[0] or name

    def of_section(self, name: str) -> str:
        """Empty if a text is a table in memory, which no command line can name."""
        if not all(isinstance(each, str | os.PathLike) for each in self.inputs):
            return ""
        options = {**self.options, **self.loading, "section": name}
        return self._line("compare", map(_near, self.inputs), options)

    def additions(self, sides: Iterable[Text], selection: TokenSelection) -> list[Addition]:
        """The groups of one text share its corpus, so the first of them stands for all."""
        found: list[Addition] = []
        for given, text in zip(self.inputs, sides, strict=False):
            if text.is_stored:
                continue
            source = _near(given).removesuffix(f"@{text.voice}")
            name = re.sub(r"\W+", "-", Path(source).stem).strip("-")[: LONGEST_NAME - 9] or "text"
            while self.session.manifest.find(name) or name in (each.name for each in found):
                name += "-2"
            commands = [self._line("add", [name, source], self.loading)]
            tables = {table: text.table(table) for table in text.corpus.tables}
            if selection.unit.is_derived:
                # Lemmas and stems are stored when they are first counted.
                commands.append(self._line("ngrams", [name], {"unit": selection.unit}))
                tables["lemmas"] = text.table("lemmas")
            found.append(Addition(source, name, commands, tables))
        return found

    def for_the_report(self, message: str) -> str:
        """With flags, as its command lines have them, and without the folders of files."""
        for given in [*self.inputs, *map({**self.options, **self.loading}.get, _OF_FILES)]:
            if isinstance(given, str | os.PathLike):
                message = message.replace(label_of(given), _near(given))
        return spell(message, as_flag)

    def _line(self, command: str, arguments: Iterable[str], options: Mapping[str, object]) -> str:
        if (warehouse := self.session.store.root.name) != "warehouse":
            options = {**options, "warehouse": warehouse}
        files = {name: _near(str(options[name])) for name in _OF_FILES if options.get(name)}
        return command_line(command, arguments, {**options, **files})


def _near(given: Input) -> str:
    """A path from the working folder, or else only the file's name."""
    label = label_of(given)
    if not (path := Path(label)).is_absolute():
        return label
    return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else path.name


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
                    "analysis/comparison/stored_files",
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
