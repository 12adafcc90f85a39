"""What an address asks for, and the page of panels that a screen makes of it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import polars as pl

from lmsql.analysis.trends.periods import POSITION
from lmsql.core.errors import suggest
from lmsql.core.parameters import Keyword, command_line
from lmsql.engine.relations import identifier
from lmsql.tokenize.languages.codes import base_language
from lmsql.tokenize.languages.stopwords import stop_words
from lmsql.warehouse import Warehouse
from lmsql.web.choosing import BLANK, Choice
from lmsql.web.fields import FieldError, blaming, control, declared, parameters
from lmsql.web.served import Features, Served

# One row more than a download holds, which shows that there are too many.
TOO_MANY = 100_001
MOST_BYTES = 200_000_000

# Between the values of a name that is repeated.
_AND = "\x1f"
_CHOICE = r"(?:in|except|from|to)\.(.+)"
# Every tokenizer reads these as they stand, which cannot be said of "can't", "1st" or Chinese.
_PLAIN_WORDS = re.compile(r"[A-Za-zÀ-ÖØ-öø-ž]+(?: [A-Za-zÀ-ÖØ-öø-ž]+)*")

Row = Mapping[str, Any]
# The address that each cell of a row leads to, by column.
Links = Callable[[Row], Mapping[str, str | None]]


def address(path: str, /, **given: object) -> str:
    """A list repeats its name."""
    joined = {k: _AND.join(map(str, v)) if isinstance(v, list) else v for k, v in given.items()}
    values = {k: str(v).split(_AND) for k, v in joined.items() if v not in (None, "")}
    return f"/{path}?{urlencode(values, doseq=True)}" if values else f"/{path}"


def fields_of(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """A query or a form, as a view is given it."""
    found: dict[str, str] = {}
    for name, value in pairs:
        found[name] = f"{found[name]}{_AND}{value}" if name in found else value
    return found


def search_for(text: str, word: str, unit: str | None = None, **more: object) -> str:
    """The search for a word or phrase as results give it, which might be tokenized otherwise."""
    if _PLAIN_WORDS.fullmatch(word) and unit in (None, "word", "form"):
        return address("search", text=text, q=word, unit=unit, **more)
    return address("search", text=text, q=exactly(word, unit), cql=1, **more)


def rows_of(saved: str) -> str:
    """The address that shows a saved table or view."""
    return address("sql", q=f"select * from {identifier(saved)}")


def exactly(words: str, unit: str | None = None) -> str:
    """In the query language, where <s> and </s> are a sentence's ends, as in an n-gram."""
    escaped = (re.sub(r'(["\\])', r"\\\1", each) for each in words.split(" "))
    return " ".join(e if e in ("<s>", "</s>") else f'[{unit or "word"}=="{e}"]' for e in escaped)


@dataclass(frozen=True)
class View:
    """Names are checked here, since the library would take an unknown one for a file's."""

    db: Served
    screen: str
    given: Mapping[str, str]
    # The server only lays a page out. It leaves searching to workers, which can be cancelled.
    may_search: bool = True

    def get(self, name: str) -> str | None:
        value = self.given.get(name, "")
        return value if value.strip() else None

    def all(self, name: str) -> list[str]:
        """The values of a name that may be repeated."""
        return [*filter(None, dict.fromkeys(self.given.get(name, "").split(_AND)))]

    def value(self, field: str, name: str = "") -> Any:
        """A field such as "train.order", checked as declared. Its `name` here may be another."""
        parameter, kind = declared(field), control(field)
        name = name or parameter.name
        if kind in ("text", "model"):
            return self.text(name) if kind == "text" else self.model(name)
        is_open = PathLike in parameter.types or parameter.declared.metavar in ("SQL", "COLUMN")
        assert not is_open, "An address names no file, and has no SQL: see `column` and `where`."
        if (typed := self.get(name)) is None:
            return None
        with blaming(field.partition(".")[0], field):
            parameter.check(value := kind == "switch" or parameter.parse(typed))
        return value

    def options(self, command: str, *names: str) -> dict[str, Any]:
        """Several values, as the keywords of a call."""
        return {name: self.value(f"{command}.{name}") for name in names}

    def text(self, name: str = "text") -> str | None:
        """A stored corpus or part, perhaps with @speech or @narration."""
        value = self.get(name)
        if value is not None:
            _require_among(re.sub("@(speech|narration)$", "", value), self.texts, "text", name)
        return value

    def model(self, name: str = "model") -> str | None:
        if (value := self.get(name)) is not None:
            _require_among(value, self.models, "model", name)
        return value

    def several(self, name: str, known: Sequence[str], noun: str) -> list[str]:
        """The values of a name that is repeated, each among those `known`."""
        for each in self.all(name):
            _require_among(each, known, noun, name)
        return self.all(name)

    def column(self, name: str, text: str) -> str | None:
        """A column of the text's documents, and never an SQL expression."""
        if (value := self.get(name)) is not None:
            _require_among(value, self.features(text).columns, "column", name)
        return value

    def trend_by(self, text: str) -> str | None:
        """The column that a trend goes by, or None for position. Dated texts go by their dates."""
        if self.get("by"):
            return None if self.get("by") == POSITION else self.column("by", text)
        return _dating(self.db, self.version, text.partition("@")[0], self.where(text))

    def chosen(self, side: str = "") -> dict[str, str]:
        """The part of the address that chooses documents, without its `side`, for a link."""
        own = (name for name in self.given if re.fullmatch(re.escape(side) + _CHOICE, name))
        return {name.removeprefix(side): self.given[name] for name in own if self.all(name)}

    def choices(self, side: str = "") -> tuple[Choice, ...]:
        def of(column: str) -> Choice:
            ends = self.get(f"{side}from.{column}"), self.get(f"{side}to.{column}")
            kept, excluded = (tuple(self.all(f"{side}{e}.{column}")) for e in ("in", "except"))
            return Choice(side, column, kept, *ends, excluded)

        found = map(of, dict.fromkeys(name.partition(".")[2] for name in self.chosen(side)))
        return tuple(filter(None, found))

    def where(self, text: str, side: str = "") -> str | None:
        """The chosen documents, as a command's `where`."""
        if not (choices := self.choices(side)):
            return None
        for each in choices:
            _require_among(each.column, self.features(text).columns, "column", f"{side}where")
        return _condition(self.db, self.version, corpus_of(text), choices)

    def groups(self, text: str, column: str, side: str = "") -> dict[str, int]:
        """The chosen documents' labels in a column, or `BLANK`, with how many have each."""
        where = self.where(text, side)
        return _groups(self.db, self.version, text.partition("@")[0], column, where)

    def lines(
        self,
        text: str,
        words: str,
        unit: str | None = None,
        *,
        side: str = "",
        cql: bool = False,
        group: tuple[str, object] | None = None,
        others: bool = False,
        **more: object,
    ) -> str:
        """The address of exactly the lines that a cell counts, in the documents that are chosen.

        `words` are as a result gives them, or with `cql` a pattern. A `group` is a column with a
        label, and its `others` are the documents with another. `more` is as Search names it.
        """
        given = {**self.chosen(side), **more}
        if group and others:
            name, blank = f"except.{group[0]}", {BLANK} & self.groups(text, group[0], side).keys()
            given[name] = [*self.all(side + name), group[1], *blank]
        elif group:
            given[f"in.{group[0]}"] = group[1]
        if cql:
            return address("search", text=text, q=words, cql=1, unit=unit, **given)
        return search_for(text, words, unit, **given)

    def subject(self, text: str, side: str = "") -> str:
        """The text with its chosen documents, in words."""
        choices = self.choices(side)
        return f"{text}, where {' and '.join(map(str, choices))}" if choices else text

    def but(self, **changes: object) -> str:
        """This view's address, with some changes."""
        return address(self.screen, **{**self.given, **changes})

    def on_a_phone(self, height: int = 400) -> str | None:
        """A chart's size, if the page's script says that the screen is narrow."""
        return f"358x{height}px" if self.get("narrow") else None

    def features(self, text: str) -> Features:
        return _features(self.db, self.version, corpus_of(text))

    def stopwords(self, text: str) -> str | None:
        """The text's language, if it has a list."""
        language = base_language(self.features(text).language)
        return language if stop_words(language) else None

    @cached_property
    def version(self) -> str:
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
def _stored(db: Served, _version: str) -> pl.DataFrame:
    return db.stored()


@lru_cache(100)
def _features(db: Served, _version: str, corpus: str) -> Features:
    return db.features(corpus)


@lru_cache(100)
def _condition(db: Served, _version: str, corpus: str, choices: tuple[Choice, ...]) -> str:
    return db.condition(corpus, choices)


@lru_cache(100)
def _groups(db: Served, _version: str, text: str, column: str, where: str | None) -> dict[str, int]:
    return db.groups(text, column, where)


@lru_cache(100)
def _dating(db: Served, version: str, text: str, where: str | None) -> str | None:
    return db.dating(text, _features(db, version, corpus_of(text)).columns, where)


def _require_among(name: str, known: Sequence[str], noun: str, field: str = "") -> None:
    if name not in known:
        raise FieldError(f"There is no {noun} named '{name}'.{suggest(name, known)}", field)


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
    else the template needs. A call that `draws_itself` takes a file for its chart. `marks` gives
    the address that each of a chart's marks leads to, by the mark's `description`.

    Its heading ends in its `subject`. A refusal that names no field marks the one that it `asks`
    about. If it `reads` only some of the address, it is not run again when the rest changes. One
    that `keeps` its result gives downloads those very rows.
    """

    name: str
    title: str
    call: Call
    whole: Call | None = None
    note: str = ""
    subject: str = ""
    asks: str = ""
    reads: Mapping[str, str] | None = None
    keeps: bool = False
    # In place of the call's own SQL, where that would not run in the console.
    sql: str | None = None
    rows_in_all: Callable[[pl.DataFrame], int] | None = None
    template: str = "table"
    columns: Sequence[str] = ()
    headings: Mapping[str, str] = field(default_factory=dict)
    # Of columns that the glossary lacks, or has in another sense.
    meanings: Mapping[str, str] = field(default_factory=dict)
    defines_columns: bool = False
    # Whether all its numbers are rounded as the report's are.
    rounds: bool = False
    links: Links = lambda _: {}
    divided: Callable[[pl.DataFrame], Mapping[str, pl.DataFrame]] = lambda table: {"": table}
    chart: Callable[[Any], Mapping[str, Any] | None] | None = None
    draws_itself: bool = False
    # For that chart, if it can be read at that size.
    size: str | None = None
    marks: Callable[[Any], Mapping[str, str | None]] = lambda _: {}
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
    # Calls of `export`, by the fixed name that ends the address of each one's download.
    exports: Mapping[str, Call] = field(default_factory=dict)

    def panel(self, name: str) -> Panel:
        _require_among(name, [each.name for each in self.panels], "table")
        return next(each for each in self.panels if each.name == name)
