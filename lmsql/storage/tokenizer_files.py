"""A subword tokenizer is a file of each corpus and model that has it: its table `tokenizer`.

A commit stores the file, and a snapshot tells each tokenizer where it is, so commands need not.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from lmsql.storage.entries import TOKENIZER, Corpus, DataFile, Model
from lmsql.storage.manifest import Manifest
from lmsql.tokenize.subwords.definition import Definition
from lmsql.tokenize.subwords.tokenizer import Subwords

Entry = TypeVar("Entry", Corpus, Model)
Write = Callable[[Definition], DataFile]


def with_tokenizer_files(manifest: Manifest, root: Path, write: Write | None = None) -> Manifest:
    """Each subword tokenizer reads its own file. `write` gives one to an entry that has none."""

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

    return Manifest([*map(located, manifest.corpora)], [*map(with_members, manifest.models)])
