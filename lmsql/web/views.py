"""What an address asks for, and the page of panels that a screen makes of it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import polars as pl

from lmsql.core.errors import LmsqlError, UsageError, suggest
from lmsql.core.parameters import Keyword, command_line
from lmsql.tokenize.languages.codes import base_language
from lmsql.tokenize.languages.stopwords import stop_words
from lmsql.warehouse import Warehouse
from lmsql.web.fields import declared, parameters, with_labels
from lmsql.web.served import Features, Served

# One row more than a download holds, which shows that there are too many.
TOO_MANY = 100_001

Row = Mapping[str, Any]
# The address that each cell of a row leads to, by column.
Links = Callable[[Row], Mapping[str, str | None]]


def address(path: str, /, **given: object) -> str:
    query = urlencode({name: value for name, value in given.items() if value not in (None, "")})
    return f"/{path}?{query}" if query else f"/{path}"


def search_for(text: str, word: str, unit: str | None = None, **more: object) -> str:
    """The search for a word or phrase as results give it, which might be tokenized otherwise."""
    if re.fullmatch(r"\w+(?:[ ']\w+)*", word) and unit in (None, "word", "form"):
        return address("search", text=text, q=word, unit=unit, **more)
    return address("search", text=text, q=exactly(word, unit), cql=1, **more)


def exactly(words: str, unit: str | None = None) -> str:
    """In the query language."""
    escaped = (re.sub(r'(["\\])', r"\\\1", each) for each in words.split(" "))
    return " ".join(f'[{unit or "word"}=="{each}"]' for each in escaped)


@dataclass(frozen=True)
class View:
    """Names are checked here, since the library would take an unknown one for a file's."""

    db: Served
    screen: str
    given: Mapping[str, str]

    def get(self, name: str) -> str | None:
        value = self.given.get(name, "")
        return value if value.strip() else None

    def value(self, field: str, name: str = "") -> Any:
        """A field such as "train.order", checked as declared. Its `name` here may be another."""
        parameter = declared(field)
        if (typed := self.get(name or parameter.name)) is None:
            return None
        try:
            parameter.check(value := parameter.parse(typed))
        except UsageError as error:
            raise UsageError(with_labels(error.message, field.partition(".")[0])) from None
        return value

    def text(self, name: str = "text") -> str | None:
        """A stored corpus or part, perhaps with @speech or @narration."""
        value = self.get(name)
        if value is not None:
            _require_among(re.sub("@(speech|narration)$", "", value), self.texts, "text")
        return value

    def model(self) -> str | None:
        if (value := self.get("model")) is not None:
            _require_among(value, self.models, "model")
        return value

    def column(self, name: str, text: str) -> str | None:
        """A column of the text's documents, and never an SQL expression."""
        if (value := self.get(name)) is not None:
            _require_among(value, self.features(text).columns, "column")
        return value

    def but(self, **changes: object) -> str:
        """This view's address, with some changes."""
        return address(self.screen, **{**self.given, **changes})

    def features(self, text: str) -> Features:
        return _features(self.db, self.version, corpus_of(text))

    def stopwords(self, text: str) -> str | None:
        """The text's language, if it has a list."""
        language = base_language(self.features(text).language)
        return language if stop_words(language) else None

    @cached_property
    def version(self) -> int:
        return self.db.version()

    @cached_property
    def stored(self) -> pl.DataFrame:
        return _stored(self.db, self.version)

    @property
    def texts(self) -> list[str]:
        return self.names("corpus", "part")

    @property
    def models(self) -> list[str]:
        return self.names("model")

    def names(self, *kinds: str) -> list[str]:
        return [name for name, kind in self.stored["name", "kind"].rows() if kind in kinds]

    def size(self, text: str, of: str) -> int:
        return int(self.stored.filter(name=text)[of][0])


def corpus_of(text: str) -> str:
    return re.split("[:@]", text)[0]


@lru_cache(1)
def _stored(db: Served, _version: int) -> pl.DataFrame:
    return db.stored()


@lru_cache(100)
def _features(db: Served, _version: int, corpus: str) -> Features:
    return db.features(corpus)


def _require_among(name: str, known: Sequence[str], noun: str) -> None:
    if name not in known:
        raise LmsqlError(f"There is no {noun} named '{name}'.{suggest(name, known)}")


@dataclass(frozen=True)
class Call:
    """A call of the library, which can also be written as its command line."""

    command: str
    arguments: tuple[str, ...]
    options: Mapping[str, object]

    def but(self, **options: object) -> "Call":
        return call(self.command, *self.arguments, **{**self.options, **options})

    def run(self, db: Warehouse) -> Any:
        return getattr(db, self.command)(*self.arguments, **self.options)

    def typed(self) -> "Call":
        """Without the keywords that shape the page and have no flag."""
        flags = [n for n, e in parameters(self.command).items() if type(e.declared) is not Keyword]
        return self.but(**{name: None for name in self.options if name not in flags})

    def line(self, db: Served) -> str:
        """For the folder where the server was started."""
        path = db.path.relative_to(Path.cwd()) if db.path.is_relative_to(Path.cwd()) else db.path
        named = self.typed().but(warehouse=None if path == Path("warehouse") else path)
        return command_line(self.command, self.arguments, named.options)


def call(command: str, /, *arguments: str, **options: object) -> Call:
    """An option that is None or False is left to its default."""
    given = {name: each for name, each in options.items() if each is not None and each is not False}
    return Call(command, arguments, given)


@dataclass(frozen=True)
class Panel:
    """One call's result. `whole` gives all its rows, for a download, if `call` gives only some;
    `rows_in_all` may tell from those how many that would be.

    Of the result, `divided` makes tables by their captions, `chart` a drawing, and `details` what
    else the template needs. A call that `draws_itself` takes a file for its chart.
    """

    name: str
    title: str
    call: Call
    whole: Call | None = None
    note: str = ""
    rows_in_all: Callable[[pl.DataFrame], int] | None = None
    template: str = "table"
    columns: Sequence[str] = ()
    headings: Mapping[str, str] = field(default_factory=dict)
    defines_columns: bool = False
    links: Links = lambda _: {}
    divided: Callable[[pl.DataFrame], Mapping[str, pl.DataFrame]] = lambda table: {"": table}
    chart: Callable[[Any], Mapping[str, Any] | None] | None = None
    draws_itself: bool = False
    details: Callable[[Any], Mapping[str, object]] = lambda _: {}


def by_column(name: str) -> Callable[[pl.DataFrame], Mapping[str, pl.DataFrame]]:
    """For `Panel.divided`: a table for each value."""
    return lambda table: {
        part[name][0]: part for part in table.partition_by(name, maintain_order=True)
    }


@dataclass(frozen=True)
class Page:
    """The first panel comes with the page if it is quick, and the page then fetches the others."""

    title: str
    panels: Sequence[Panel] = ()
    context: Mapping[str, object] = field(default_factory=dict)
    # The `compare` whose offline report the page offers.
    report: Call | None = None

    def panel(self, name: str) -> Panel:
        _require_among(name, [each.name for each in self.panels], "table")
        return next(each for each in self.panels if each.name == name)
