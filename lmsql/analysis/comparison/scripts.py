"""The command line and the SQL script that give one section of a comparison again.

A comparison's scratch files go when it ends, so the script makes a table in place of each. Derived
tables may be dropped, so it has their queries.
"""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import starmap
from pathlib import Path

from lmsql.core.choices import TokenSelection
from lmsql.core.errors import COMMAND, TERMINAL, invoked, spell
from lmsql.core.escaping import one_line
from lmsql.core.parameters import Input, command_line
from lmsql.corpus.opening import label_of
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Files, Relation, Source, Sql, Staged, identifier
from lmsql.engine.render import literal, render, scan_options, statement
from lmsql.engine.session import Session
from lmsql.storage.manifest import LONGEST_NAME

_OF_FILES = ("stopwords", "metadata", "phrases")
_SETTINGS = {
    "stopwords": "The lists leave out stop words ({}).",
    "n": "Key phrases have {} words.",
    "punctuation": "Punctuation is set to “{}”.",
    "order": "Models are of order {}.",
}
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
        """For a reader who may have no terminal, and without the folders of files."""
        for given in [*self.inputs, *map({**self.options, **self.loading}.get, _OF_FILES)]:
            if isinstance(given, str | os.PathLike):
                message = message.replace(label_of(given), _near(given))
        return re.sub(r"(^|[.?] )the(?= (setting|command) “)", r"\1The", spell(message, _in_words))

    def settings(self, subjects: Sequence[str]) -> list[str]:
        """Sentences on what was chosen. `subjects` say which documents the sides have."""
        given = {name: _near(str(value)) for name, value in self.options.items()}
        said = [wording.format(given[name]) for name, wording in _SETTINGS.items() if name in given]
        return [f"Documents: {'; '.join(subjects)}."] * bool(subjects) + said

    def _line(self, command: str, arguments: Iterable[str], options: Mapping[str, object]) -> str:
        if (warehouse := self.session.store.root.name) != "warehouse":
            options = {**options, "warehouse": warehouse}
        files = {name: _near(str(options[name])) for name in _OF_FILES if options.get(name)}
        return command_line(command, arguments, {**options, **files})


def _in_words(name: str, value: str) -> str:
    if name == TERMINAL:
        return value
    if name == COMMAND:
        command, _, options = invoked(value)
        return " with ".join([f"the command “{command}”", *starmap(_in_words, options.items())])
    at = "" if value in ("", "True") else " at " + value.strip('"')
    return f"the setting “{name.replace('_', ' ').strip()}”{at}"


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
        self._origins = session.duckdb.origins
        self._definitions = session.definitions
        self._derived = cache(lambda path: session.definitions[path]())
        files = (each for each in self._origins if isinstance(each, Path))
        self._tables = {
            path: f"staged_{path.stem.rpartition('-')[0]}_file_{number}"
            for number, path in enumerate(files, 1)
        }

    def of(self, answers: Sequence[Relation]) -> str:
        """The queries that gave a section's rows, after the statements that make what they read."""
        if not answers:
            return ""
        read: set[Staged | Path] = set()
        in_script = partial(self._in_script, read)
        statements: list[str] = [statement(each, in_script) for each in answers]
        for made, rows in reversed(self._origins.items()):
            if made in read:
                table = made if isinstance(made, Staged) else self._tables[made]
                statements.insert(0, f"create table {table} as\n{statement(rows, in_script)}")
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

    def _in_script(self, read: set[Staged | Path], source: Source) -> Source:
        """What stands for a source in the script. Those that the script must make join `read`."""
        if isinstance(source, Staged):
            read.add(source)
        if not isinstance(source, Files):
            return source
        paths = source.paths
        if paths[0] in self._definitions:
            derived: Relation = self._derived(paths[0])
            return derived
        if all(path in self._tables for path in paths):
            read.update(paths)
            tables = " union all from ".join(self._tables[path] for path in paths)
            return Sql(f"(from {tables})" if len(paths) > 1 else tables)
        if paths[0] in self._unstored:
            variable = literal(_variable(*self._unstored[paths[0]]))
            return Sql(f"read_parquet(getvariable({variable}){scan_options(source)})")
        if all(path.is_relative_to(self._root / "data") for path in paths):
            return replace(source, paths=[path.relative_to(self._root.parent) for path in paths])
        return Sql(_GONE)


def _variable(addition: Addition, table: str) -> str:
    return f"{table} of {addition.name}"
