"""A call of the library, which can also be written as its command line."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lmsql.core.parameters import command_line
from lmsql.warehouse import Warehouse


@dataclass(frozen=True)
class Call:
    """`unlisted` are keywords that shape the page, and have no flag."""

    command: str
    arguments: tuple[str, ...]
    options: Mapping[str, object]
    unlisted: Mapping[str, object]

    def but(self, **options: object) -> "Call":
        return replace(self, options={**self.options, **options})

    def with_unlisted(self, **keywords: object) -> "Call":
        return replace(self, unlisted=keywords)

    def run(self, db: Warehouse) -> Any:
        return getattr(db, self.command)(*self.arguments, **self._given(), **self.unlisted)

    def line(self, warehouse: str | None) -> str:
        return command_line(self.command, self.arguments, {**self.options, "warehouse": warehouse})

    def _given(self) -> dict[str, object]:
        return {
            name: value
            for name, value in self.options.items()
            if value is not None and value is not False
        }


def call(command: str, /, *arguments: str, **options: object) -> Call:
    """An option that is None or False is left to its default."""
    return Call(command, arguments, options, {})


def warehouse_option(db: Warehouse) -> str | None:
    """What a command needs for --warehouse, in the folder where the server was started."""
    if not db.path.is_relative_to(Path.cwd()):
        return str(db.path)
    near = str(db.path.relative_to(Path.cwd()))
    return None if near == "warehouse" else near
