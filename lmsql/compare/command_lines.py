"""A comparison as its reader would type it. Paths lose the folders that name the author's home."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lmsql.core.errors import as_flag, spell
from lmsql.core.parameters import Input, command_line
from lmsql.core.settings import Reading
from lmsql.corpus.load.opening import label_of
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Files
from lmsql.engine.session import Session
from lmsql.storage.manifest import LONGEST_NAME

_OF_FILES = ("stopwords", "metadata", "phrases")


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

    def additions(self, sides: Iterable[Text], reading: Reading) -> list[Addition]:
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
            if reading.unit.is_derived:
                # Lemmas and stems are stored when they are first counted.
                commands.append(self._line("ngrams", [name], {"unit": reading.unit}))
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
