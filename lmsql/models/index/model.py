"""A model that has an index. It asks the index where it can, and else the SQL that built it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import cast

import numpy as np
import polars as pl

from lmsql.core.choices import Punctuation
from lmsql.core.errors import invocation
from lmsql.core.notices import warn
from lmsql.corpus.load.table_writing import SENTENCE_END
from lmsql.corpus.shift import Shift
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Files, Relation, Source, relation
from lmsql.engine.session import Session
from lmsql.models.index.hash_table import Ids, Numbers
from lmsql.models.index.lookup import BREAK, Lookup, NgramLookup, open_lookup
from lmsql.models.interface import Contexts, Followers, History, Item, LanguageModel, Level
from lmsql.models.ngram.estimates import Estimates, Weighted
from lmsql.storage.folders import read_stored, write_scratch

_LEVELS_KEPT = 2000


@dataclass(frozen=True, eq=False)
class IndexedModel(LanguageModel):
    in_sql: LanguageModel

    @cached_property
    def _opened(self) -> Lookup | None:
        if self.session.store.has_all(self.entry.index_files()):
            return open_lookup(self.session.store.root, self.name, self.entry)
        warn(
            f"The index of '{self.name}' is damaged, so it is not used. {invocation('index')} "
            "mends it."
        )
        return None

    @property
    def _lookup(self) -> Lookup | None:
        return self._opened if self.session.engine.takes_local_rows else None

    def scores(self, text: Text) -> Source:
        if lookup := self._lookup:
            return _text_scores(self, lookup, text)
        return self.in_sql.scores(text)

    def after(self, contexts: Contexts, *, counts: bool = False) -> Relation:
        if not counts and (lookup := self._lookup):
            return relation("engine/stored", files=_distributions(self.session, lookup, contexts))
        return self.in_sql.after(contexts, counts=counts)

    def followers(self, temperature: float) -> Followers | None:
        if (in_sql := self.in_sql.followers(temperature)) and (lookup := self._lookup):
            return _IndexedFollowers(lookup, temperature)
        return in_sql

    @property
    def is_probability(self) -> bool:
        return self.in_sql.is_probability

    @property
    def remedy_for_zeros(self) -> str:
        return self.in_sql.remedy_for_zeros

    def explain(self, history: Sequence[Item], outcome: Item, word: str) -> Relation:
        return self.in_sql.explain(history, outcome, word)

    def ngram_estimates(self) -> Estimates:
        return self.in_sql.ngram_estimates()

    def weighted_ngrams(self) -> list[Weighted]:
        return self.in_sql.weighted_ngrams()

    def guesses(self, text: Text) -> Source | None:
        return self.in_sql.guesses(text)


def _text_scores(model: LanguageModel, lookup: Lookup, text: Text) -> Files:
    """The rows of `LanguageModel.scores`, a file of tokens at a time."""
    session, entry, folder = model.session, model.entry, model.session.store.scratch()
    ids = Shift.of(text, entry.selection, model.vocabulary, 1, entry.boundaries).ids()
    subset = relation("engine/stored", files=text.subset)
    chosen = session.engine.frame(subset) if text.subset else None
    paths = text.tokens(entry.selection.unit).files.paths

    def scored(number: int) -> Path:
        rows = read_stored(paths[number])
        if chosen is not None:
            rows = rows.join(chosen, on="sentence", how="semi", maintain_order="left")
        tokens = rows["token"].to_numpy()
        if entry.selection.punctuation is Punctuation.DROP:
            rows = rows.filter((ids.take(tokens) != BREAK) | (tokens == SENTENCE_END))
            tokens = rows["token"].to_numpy()
        stream = ids.take(np.insert(tokens, 0, SENTENCE_END))
        probabilities, matched = lookup.stream(stream, entry.order)
        words = stream[1:].astype(np.int32)
        found = {
            "word": words,
            "matched": matched[1:].astype(np.int32),
            "probability": probabilities[1:],
        }
        rows = rows.select("sentence", "position").hstack(pl.DataFrame(found))
        if BREAK in words:
            rows = rows.filter(words != BREAK)
        return write_scratch(rows, folder.file("scores", number))

    return Files(session.duckdb.each(scored, range(len(paths)), f"Scoring {text.label}"))


def _distributions(session: Session, lookup: Lookup, contexts: Contexts) -> Files:
    """The rows of `LanguageModel.after`. Outcomes of probability 0 are left out."""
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


class _IndexedFollowers:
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
        cumulative = np.cumsum(probabilities[words] ** self._power)
        return Level(words.data, cast(Sequence[float], cumulative.data), factor)
