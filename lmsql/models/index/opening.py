"""From a model's entry to its lookup. A mixture's index is those of its models."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from lmsql.core.symbols import FIRST_WORD, UNK
from lmsql.models.index.hash_table import Ids
from lmsql.models.index.lookup import BREAK, Lookup, Member, MixedLookup, NgramLookup
from lmsql.storage.entries import INDEX, TOKENIZER, DataFile, Model
from lmsql.storage.folders import read_stored, verified


def open_lookup(root: Path, owner: str, model: Model) -> Lookup:
    """`owner` is the stored name, under which damage is reported."""
    if not model.components:
        return NgramLookup(root, owner, model)
    words = spellings(root, owner, model)[FIRST_WORD:]

    def own_ids(member: Model) -> Ids:
        ids = ids_among(spellings(root, owner, member), words)
        return np.concatenate([range(FIRST_WORD), ids, [BREAK]])

    return MixedLookup(
        [
            Member(
                open_lookup(root, owner, each.model),
                each.weight,
                own_ids(each.model),
                model.sharers(each.model),
            )
            for each in model.components
            if each.model
        ]
    )


def files_read(model: Model) -> Iterator[DataFile]:
    """All that `open_lookup`, `spellings` and the tokenizer need."""
    yield from model.tables["vocabulary"]
    yield from model.tables.get(INDEX, [])
    yield from model.tables.get(TOKENIZER, [])
    for each in model.components:
        yield from files_read(each.model) if each.model else ()


def spellings(root: Path, owner: str, model: Model) -> pl.Series:
    """Each word or symbol, at the place of its id. A symbol that the model lacks is null."""
    rows = pl.concat(
        read_stored(verified(root, owner, file)) for file in model.tables["vocabulary"]
    )
    size = max(int(rows["id"].sort()[-1]) + 1, FIRST_WORD)
    return pl.repeat(None, size, dtype=pl.String, eager=True).scatter(rows["id"], rows["word"])


def ids_among(known: pl.Series, words: pl.Series) -> Ids:
    """The id of each word, given `spellings`. Text that spells a symbol is a word."""
    lexicon = known.to_frame("word").with_row_index("id")[FIRST_WORD:]
    if len(words) * 10 < len(known):  # Far quicker than a join to the whole vocabulary.
        lexicon = lexicon.filter(pl.col("word").is_in(words.cast(pl.String).implode()))
    found = words.to_frame("word").join(lexicon, on="word", how="left", maintain_order="left")
    return found["id"].fill_null(UNK).to_numpy().astype(np.intp)
