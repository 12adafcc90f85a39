"""The manifest: every name in a warehouse, and the files behind it."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from lmsql.core.errors import LmsqlError, invocation, option, require, suggest
from lmsql.storage.entries import TOKENIZER, Corpus, DataFile, Json, Model, Part, Saved, as_json
from lmsql.storage.history import Step
from lmsql.tokenize.subword_definition import Definition
from lmsql.tokenize.tokenizer import Subwords

FORMAT = 3
LONGEST_NAME = 100

Entry = TypeVar("Entry", Corpus, Model)
Named = Corpus | Model | Saved
Write = Callable[[Definition], DataFile]


def check_name(name: str) -> None:
    require(
        re.fullmatch(rf"\w[\w-]{{0,{LONGEST_NAME - 1}}}", name) is not None,
        f"'{name}' cannot be a name. Use up to {LONGEST_NAME} letters, digits, _ and -, "
        "and do not start with -.",
    )


def without_part(name: str) -> str:
    """`book` for `book:train`. A path from a drive, as in C:/book.txt, is no part of `c`."""
    return name if re.match(r"\w:[/\\]", name) else name.partition(":")[0]


def _unknown(kind: str, name: str, known: list[str]) -> LmsqlError:
    return LmsqlError(f"There is no {kind} named '{name}'.{nearest_name(name, known)}")


def nearest_name(name: str, known: list[str]) -> str:
    """A sentence to end an error about a name that is not stored."""
    return suggest(name, known) or f" {invocation('list')} shows what is stored."


def _checksum(content: Json) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class Manifest:
    corpora: list[Corpus] = field(default_factory=list)
    models: list[Model] = field(default_factory=list)
    saved: list[Saved] = field(default_factory=list)
    history: list[Step] = field(default_factory=list)

    @classmethod
    @lru_cache(maxsize=1)
    def parse(cls, stored: bytes) -> "Manifest":
        """Raises ValueError if the bytes are damaged. Call after call reads the same ones."""
        content = json.loads(stored)
        if not isinstance(content, dict) or not isinstance(content.get("format"), int):
            raise ValueError("it has no format version")
        checksum = content.pop("checksum", None)
        is_sound = checksum == _checksum(content)
        # A flipped bit can raise the format too.
        if content["format"] > FORMAT and (is_sound or checksum is None):
            raise LmsqlError(
                f"This warehouse has format version {content['format']}, and this lmsql reads "
                f"up to {FORMAT}. Upgrade lmsql."
            )
        if not is_sound:
            raise ValueError("its checksum does not match")
        return cls(
            [Corpus.from_json(corpus) for corpus in content["corpora"]],
            [Model.from_json(model) for model in content["models"]],
            [Saved.from_json(saved) for saved in content.get("saved", [])],
            [Step.from_json(step) for step in content.get("history", [])],
        )

    def serialize(self) -> bytes:
        content = {"format": FORMAT, **as_json(self), "state": self.state()}
        # An item a line. Indenting would take the encoder that is written in Python, not C.
        checked = {**content, "checksum": _checksum(content)}
        return json.dumps(checked, separators=(",\n", ": ")).encode()

    def state(self) -> str:
        """A checksum of all that decides an answer, which no derived table or index does."""
        corpora = [replace(corpus, derived={}) for corpus in self.corpora]
        models = [model.with_index(None) for model in self.models]
        return _checksum(as_json(replace(self, corpora=corpora, models=models, history=[])))

    def entries(self) -> list[Corpus | Model]:
        return [*self.corpora, *self.models]

    def files(self) -> Iterator[DataFile]:
        for entry in self._named():
            yield from entry.files()
        yield from (step.sources_file for step in self.history if step.sources_file)

    def _named(self) -> list[Named]:
        return [*self.entries(), *self.saved]

    def contents(self) -> dict[str, object]:
        """Every name that `list` shows, with what decides its answers."""
        found: dict[str, object] = {}
        for corpus in self.corpora:
            found[corpus.name] = replace(corpus, parts=[])
            found |= {f"{corpus.name}:{part.name}": part for part in corpus.parts}
        found |= {model.name: model.with_index(None) for model in self.models}
        return found | {saved.name: saved for saved in self.saved}

    def stored_among(self, names: Iterable[str]) -> set[str]:
        """Those that are corpora, parts or models, as they are stored. A part brings its corpus."""
        texts = [name.lower().partition("@")[0] for name in names]
        wanted = {*texts, *map(without_part, texts)}
        known = [*self.text_names(), *(model.name for model in self.models)]
        return {name for name in known if name.lower() in wanted}

    def quoted_in(self, query: str) -> set[str]:
        """The corpora, parts and models that some SQL has as strings."""
        return self.stored_among(re.findall(r"'([\w:@-]+)(?=')", query))

    def text_names(self) -> list[str]:
        parts = [f"{corpus.name}:{part.name}" for corpus in self.corpora for part in corpus.parts]
        return [corpus.name for corpus in self.corpora] + parts

    def find(self, name: str) -> Corpus | Model | None:
        return next((each for each in self.entries() if each.name.lower() == name.lower()), None)

    def find_saved(self, name: str) -> Saved | None:
        return next((each for each in self.saved if each.name.lower() == name.lower()), None)

    def refuse_saved(self, name: str) -> None:
        """For a name that should be a text's or a model's."""
        if saved := self.find_saved(name):
            query = option("query", f"from {saved.name}")
            raise LmsqlError(
                f"'{saved.name}' is a saved {saved.kind}, which only SQL reads. `add` makes a "
                f"corpus of it, with {query}."
            )

    def holds(self, corpus: Corpus) -> bool:
        return any(each.id == corpus.id for each in self.corpora)

    def entry(self, name: str) -> Corpus | Model:
        if found := self.find(name):
            return found
        self.refuse_saved(name)
        raise _unknown("corpus or model", name, [each.name for each in self._named()])

    def corpus(self, name: str) -> Corpus:
        found = self.find(name)
        if isinstance(found, Model):
            raise LmsqlError(
                f"'{name}' is a model. Name a corpus here; {invocation('list')} shows them."
            )
        if found is None and "@" in name and self.find(whole := name.partition("@")[0]):
            raise LmsqlError(f"This command does not accept @speech or @narration. Name '{whole}'.")
        if found is None:
            self.refuse_saved(name)
            raise _unknown("corpus", name, self.text_names())
        return found

    def model(self, name: str) -> Model:
        found = self.find(name)
        if isinstance(found, Corpus):
            raise LmsqlError(
                f"'{name}' is a corpus, not a model. {invocation('train')} makes a model."
            )
        if found is None:
            raise _unknown("model", name, [model.name for model in self.models])
        return found

    def text(self, name: str) -> tuple[Corpus, Part | None]:
        """The corpus, and the part if any, that `book` or `book:train` names."""
        corpus_name, colon, part_name = name.partition(":")
        corpus = self.corpus(corpus_name)
        part = corpus.part(part_name)
        if colon and part is None:
            known = ", ".join(each.name for each in corpus.parts)
            remedy = f"Its parts are {known}." if known else f"{invocation('split')} makes parts."
            hint = suggest(part_name, [each.name for each in corpus.parts])
            raise LmsqlError(f"'{corpus.name}' has no part '{part_name}'.{hint} {remedy}")
        return corpus, part

    def check_free(self, name: str, kind: type[Named], replace: bool) -> None:
        """Refuse a name that a new entry cannot take."""
        check_name(name)
        require(name.lower() != "gutenberg", "The name 'gutenberg' is reserved. Choose another.")
        taken = self.find(name) or self.find_saved(name)
        if taken is None:
            return
        noun = f"saved {taken.kind}" if isinstance(taken, Saved) else type(taken).__name__.lower()
        held = f"A {noun} named '{taken.name}' already exists."
        if not isinstance(taken, kind):
            raise LmsqlError(f"{held} Choose another name, or drop it first.")
        if not replace:
            raise LmsqlError(f"{held} Choose another name, or pass {option('replace', True)}.")

    def without(self, name: str) -> "Manifest":
        return self._of([each for each in self._named() if each.name.lower() != name.lower()])

    def with_entry(self, entry: Named, *, replace: bool) -> "Manifest":
        """This manifest with the entry in it, names in alphabetical order."""
        self.check_free(entry.name, type(entry), replace)
        entries = [*self.without(entry.name)._named(), entry]
        return self._of(sorted(entries, key=lambda each: each.name.lower()))

    def _of(self, entries: list[Named]) -> "Manifest":
        return Manifest(
            [each for each in entries if isinstance(each, Corpus)],
            [each for each in entries if isinstance(each, Model)],
            [each for each in entries if isinstance(each, Saved)],
            self.history,
        )

    def require_unchanged(self, corpus: Corpus) -> Corpus:
        """The present entry of a corpus read earlier, unless it has been dropped or replaced."""
        current = self.find(corpus.name)
        if not isinstance(current, Corpus) or current.id != corpus.id:
            raise LmsqlError(
                f"'{corpus.name}' was dropped or replaced while this command ran. Run it again."
            )
        return current


def with_tokenizer_files(manifest: Manifest, root: Path, write: Write | None = None) -> Manifest:
    """Point each subword tokenizer at its file, which is its entry's table `tokenizer`.

    `write` stores one for an entry that has none. Every snapshot and commit does this.
    """

    def located(entry: Entry) -> Entry:
        tokenizer = entry.tokenizer
        if not isinstance(tokenizer, Subwords) or not tokenizer.definition:
            return entry
        files = entry.tables.get(TOKENIZER) or ([write(tokenizer.definition)] if write else [])
        stored = replace(tokenizer.definition, source=root / files[0].path)
        return replace(
            entry,
            tokenizer=replace(tokenizer, definition=stored),
            tables={**entry.tables, TOKENIZER: files},
        )

    def with_members(model: Model) -> Model:
        if not (model.components and isinstance(model.tokenizer, Subwords)):
            return located(model)
        held = [replace(c, model=c.model and with_members(c.model)) for c in model.components]
        return located(replace(model, components=held))

    corpora, models = map(located, manifest.corpora), map(with_members, manifest.models)
    return replace(manifest, corpora=[*corpora], models=[*models])
