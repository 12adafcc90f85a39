"""What a lookup finds, in the shapes that the model interface promises."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import cast

import numpy as np
import polars as pl

from lmsql.core.settings import Punctuation
from lmsql.corpus.load.table_writing import SENTENCE_END
from lmsql.corpus.shift import Shift
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Files, relation
from lmsql.engine.session import Session
from lmsql.models.index.hash_table import Ids, Numbers
from lmsql.models.index.lookup import BREAK, Lookup, NgramLookup
from lmsql.models.interface import Contexts, History, LanguageModel, Level
from lmsql.storage.folders import read_stored, write_scratch

_LEVELS_KEPT = 2000


def text_scores(model: LanguageModel, lookup: Lookup, text: Text) -> Files:
    """The rows of `LanguageModel.scores`, a file of tokens at a time."""
    session, entry, folder = model.session, model.entry, model.session.store.scratch()
    ids = Shift.of(text, entry.reading, model.vocabulary, 1, entry.boundaries).ids()
    selection = relation("common/stored", files=text.selection)
    chosen = session.engine.frame(selection) if text.selection else None
    paths = text.tokens(entry.reading.unit).files.paths

    def scored(number: int) -> Path:
        rows = read_stored(paths[number])
        if chosen is not None:
            rows = rows.join(chosen, on="sentence", how="semi", maintain_order="left")
        tokens = rows["token"].to_numpy()
        if entry.reading.punctuation is Punctuation.DROP:
            rows = rows.filter((ids.take(tokens) != BREAK) | (tokens == SENTENCE_END))
            tokens = rows["token"].to_numpy()
        stream = ids.take(np.insert(tokens, 0, SENTENCE_END))
        probabilities, matched = lookup.stream(stream, entry.order)
        words = stream[1:].astype(np.int32)
        rows = rows.select("sentence", "position").hstack(
            pl.DataFrame(
                {
                    "word": words,
                    "matched": matched[1:].astype(np.int32),
                    "probability": probabilities[1:],
                }
            )
        )
        if BREAK in words:
            rows = rows.filter(words != BREAK)
        return write_scratch(rows, folder.file("scores", number))

    return Files(session.duckdb.each(scored, range(len(paths)), f"Scoring {text.label}"))


def distributions(session: Session, lookup: Lookup, contexts: Contexts) -> Files:
    """The rows of `LanguageModel.after`. Outcomes that have no chance are left out."""
    rows = session.engine.frame(contexts.rows).sort("back", descending=True)
    folder, paths = session.store.scratch(), []
    for (context,), read in rows.group_by("context"):
        probabilities = lookup.after(read["word"].to_list()[:-1])
        words = np.flatnonzero(probabilities)
        found = pl.DataFrame({"word": words.astype(np.int32), "probability": probabilities[words]})
        paths.append(
            write_scratch(found.with_columns(context=context), folder.file("after", context))
        )
    return Files(paths)


class IndexedFollowers:
    """The levels that the SQL gives, so that a seed draws the same words with or without it."""

    def __init__(self, lookup: Lookup, temperature: float) -> None:
        assert isinstance(lookup, NgramLookup)
        self._lookup, self._power = lookup, 1 / temperature
        outcomes = np.flatnonzero(lookup.floor)
        self._floors = [
            self._level(outcomes, each, 0.0) for each in (lookup.unigrams, lookup.floor)
        ]
        self._levels = lru_cache(_LEVELS_KEPT)(self._found)

    def read(self, histories: Iterable[History]) -> None:
        """Nothing is gained by asking for several at once."""

    def levels(self, history: History) -> list[Level]:
        return self._levels(history)

    def _found(self, history: History) -> list[Level]:
        lookup, levels = self._lookup, [self._floors[0]]
        probabilities = lookup.unigrams
        for level in lookup.levels(history):
            probabilities = lookup.joined(level, probabilities)
            levels.insert(0, self._level(level.words, probabilities, level.weight**self._power))
        return [levels[0], self._floors[1]] if history and lookup.is_single_order else levels

    def _level(self, words: Ids, probabilities: Numbers, factor: float) -> Level:
        reach = np.cumsum(probabilities[words] ** self._power)
        return Level(words.data, cast(Sequence[float], reach.data), factor)
