"""What the manifest records of each stored thing. warehouse/README.md is the format."""

import secrets
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, is_dataclass, replace
from enum import StrEnum
from operator import attrgetter
from typing import Any

from lmsql.core.choices import TokenSelection
from lmsql.tokenize.tokenizer import Tokenizer

Json = Mapping[str, Any]


@dataclass(frozen=True)
class DataFile:
    """An immutable file. Its path is relative to the warehouse."""

    path: str
    size: int
    sha256: str
    shard: int = 0
    # Ten times as fast to verify as SHA-256. Files written in formats 1 and 2 lack it.
    xxh3: str | None = None


def shard_count(files: Sequence[DataFile]) -> int:
    """A table's files are listed by shard, and every shard has at least one."""
    return files[-1].shard + 1


def in_shard(files: Sequence[DataFile], shard: int) -> Sequence[DataFile]:
    """The files that hold a shard.

    A text may be divided into more shards than the table has. Both numbers are powers of two, so
    the text's shard 5 of 8 lies within the table's shard 1 of 4.
    """
    own, key = shard % shard_count(files), attrgetter("shard")
    return files[bisect_left(files, own, key=key) : bisect_right(files, own, key=key)]


Tables = Mapping[str, list[DataFile]]


# The manifest's names for these fields.
_KEYS = {"tokenizer": "tokenizing", "selection": "reading"}


def as_json(value: Any) -> Any:
    """An entry, or anything inside one, as the manifest's JSON holds it."""
    if isinstance(value, Tokenizer):
        return value.to_json()
    if is_dataclass(value):
        named = vars(value).items()
        return {_KEYS.get(key, key): as_json(each) for key, each in named}
    if isinstance(value, dict):
        return {key: as_json(each) for key, each in value.items()}
    return [as_json(each) for each in value] if isinstance(value, list) else value


def _with_tokenizer(stored: Json) -> Json:
    rest = {key: each for key, each in stored.items() if key not in _KEYS.values()}
    return {**rest, "tokenizer": Tokenizer.from_json(stored[_KEYS["tokenizer"]])}


def _tables(stored: Json) -> Tables:
    return {name: [DataFile(**file) for file in files] for name, files in stored.items()}


def _files(tables: Tables) -> Iterator[DataFile]:
    for files in tables.values():
        yield from files


@dataclass(frozen=True)
class Sizes:
    documents: int
    sentences: int
    tokens: int
    words: int
    types: int
    forms: int


@dataclass(frozen=True)
class Part:
    """A set of a corpus's sentences. `role` is train, dev or test if a split made it."""

    name: str
    role: str | None
    options: Json
    sizes: Sizes
    tables: Tables

    @classmethod
    def from_json(cls, stored: Json) -> "Part":
        nested = {"sizes": Sizes(**stored["sizes"]), "tables": _tables(stored["tables"])}
        return cls(**{**stored, **nested})

    def files(self) -> Iterator[DataFile]:
        return _files(self.tables)


# Sentences from a first to a last.
Span = tuple[int, int]


@dataclass(frozen=True)
class Layer:
    """The sentences that have a layer from one source."""

    name: str
    source: str
    spans: list[Span]

    @classmethod
    def from_json(cls, stored: Json) -> "Layer":
        return cls(**{**stored, "spans": [(first, last) for first, last in stored["spans"]]})


@dataclass(frozen=True)
class Segment:
    """A derived table's files for the sentences from `first` to `last`."""

    first: int
    last: int
    files: list[DataFile]
    basis: str = ""

    @classmethod
    def from_json(cls, stored: Json) -> "Segment":
        return cls(**{**stored, "files": [DataFile(**file) for file in stored["files"]]})


LEMMAS = "lemmas"


@dataclass(frozen=True)
class Corpus:
    """An append keeps `id` and a replacement changes it, so under one id no sentence moves."""

    name: str
    id: str
    tokenizer: Tokenizer
    sizes: Sizes
    tables: Tables
    parts: list[Part] = field(default_factory=list)
    layers: list[Layer] = field(default_factory=list)
    # The paths of its metadata sheets and its list of phrases, which no output may replace.
    option_files: list[str] = field(default_factory=list)
    # They change no answer, so two entries that differ only in them are equal.
    derived: Mapping[str, list[Segment]] = field(default_factory=dict, compare=False)

    @classmethod
    def empty(cls, name: str, tokenizer: Tokenizer) -> "Corpus":
        return cls(name, secrets.token_hex(8), tokenizer, Sizes(0, 0, 0, 0, 0, 0), {})

    @classmethod
    def from_json(cls, stored: Json) -> "Corpus":
        sizes, tables = Sizes(**stored["sizes"]), dict(_tables(stored["tables"]))
        listed = stored.get("derived", {})
        derived = {name: [*map(Segment.from_json, each)] for name, each in listed.items()}
        # In formats 1 and 2 the lemmas are a table, with a file for each of the vocabulary's first.
        if lemmas := tables.pop(LEMMAS, None):
            is_whole = len(lemmas) == len(tables["vocabulary"])
            derived[LEMMAS] = [Segment(1, sizes.sentences * is_whole, lemmas)]
        nested = {
            "sizes": sizes,
            "tables": tables,
            "derived": derived,
            "parts": [Part.from_json(part) for part in stored["parts"]],
            "layers": [Layer.from_json(layer) for layer in stored.get("layers", [])],
        }
        return cls(**{**_with_tokenizer(stored), **nested})

    def files(self) -> Iterator[DataFile]:
        yield from _files(self.tables)
        for part in self.parts:
            yield from part.files()
        yield from self.index_files()

    def index_files(self) -> list[DataFile]:
        return [file for table in self.derived.values() for each in table for file in each.files]

    def part(self, name: str) -> Part | None:
        return next((part for part in self.parts if part.name.lower() == name.lower()), None)


# The tables that list a neural model's files.
CONFIG, WEIGHTS = "config", "weights"
# The table that lists the files of a model's lookup index.
INDEX = "index"
# The table of a corpus or a model that lists the file of its subword tokenizer.
TOKENIZER = "tokenizer"


class Origin(StrEnum):
    TRAINED = "trained"
    IMPORTED = "imported"
    MIXED = "mixed"
    PRUNED = "pruned"
    NEURAL = "neural"


@dataclass(frozen=True)
class Component:
    """A mixture holds a copy of each model's entry, which keeps that model's files alive."""

    name: str
    weight: float
    model: "Model | None"

    @classmethod
    def from_json(cls, stored: Json) -> "Component":
        return cls(**{**stored, "model": stored["model"] and Model.from_json(stored["model"])})


@dataclass(frozen=True)
class Model:
    """`ngrams` and `parameters` have an item per order, from the unigrams up.

    A neural model has no n-grams, and its `order` is 0.
    """

    name: str
    origin: Origin
    tokenizer: Tokenizer
    selection: TokenSelection
    order: int
    smoothing: str | None
    boundaries: bool
    open_vocabulary: bool
    outcomes: int
    source: Json
    options: Json
    ngrams: list[int]
    parameters: list[Json]
    tables: Tables
    components: list[Component] = field(default_factory=list)
    # As a corpus's, and the path of its vocabulary.
    option_files: list[str] = field(default_factory=list)

    @classmethod
    def from_json(cls, stored: Json) -> "Model":
        nested = {
            "origin": Origin(stored["origin"]),
            "selection": TokenSelection.of(**stored[_KEYS["selection"]]),
            "tables": _tables(stored["tables"]),
            "components": [Component.from_json(each) for each in stored["components"]],
        }
        return cls(**{**_with_tokenizer(stored), **nested})

    def files(self) -> Iterator[DataFile]:
        yield from _files(self.tables)
        for component in self.components:
            if component.model:
                yield from component.model.files()

    def sharers(self, member: "Model") -> int:
        """How many of a mixture's outcomes share a member's p(<UNK>), which is 0 if it has none."""
        return self.outcomes - member.outcomes + 1

    def index_files(self) -> list[DataFile]:
        """A mixture's index is those of its models."""
        held = [each.model.index_files() for each in self.components if each.model]
        return [file for files in (self.tables.get(INDEX, []), *held) for file in files]

    def with_index(self, build: Callable[["Model"], list[DataFile]] | None) -> "Model":
        """The same model with the index that `build` gives each n-gram model in it, or none."""
        if self.components:
            held = [
                replace(c, model=c.model and c.model.with_index(build)) for c in self.components
            ]
            return replace(self, components=held)
        tables = {name: files for name, files in self.tables.items() if name != INDEX}
        return replace(self, tables=tables | ({INDEX: build(self)} if build else {}))


@dataclass(frozen=True)
class Saved:
    """A table of a query's rows, or a view, which has only the query."""

    name: str
    # Empty for a table that a command other than `sql` made.
    query: str
    # The type of each, in DuckDB's words.
    columns: dict[str, str]
    rows: int | None
    tables: Tables
    # The stored names that a view read when it was saved.
    needs: list[str] = field(default_factory=list)

    @classmethod
    def from_json(cls, stored: Json) -> "Saved":
        return cls(**{**stored, "tables": _tables(stored["tables"])})

    @property
    def is_view(self) -> bool:
        return not self.tables

    @property
    def kind(self) -> str:
        return "view" if self.is_view else "table"

    def files(self) -> Iterator[DataFile]:
        return _files(self.tables)
