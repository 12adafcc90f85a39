"""What every kind of model offers. `kinds.py` opens the right one for an entry of the manifest."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from lmsql.core.symbols import UNK
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, values
from lmsql.engine.session import Session
from lmsql.models.ngram.estimates import Estimates, Weighted
from lmsql.storage.entries import Model

# How many of its likeliest words a model is judged by, for top-5 accuracy.
GUESSES = 5
# An id, or None where `--punctuation break` ends a history.
Word = int | None
# The same, or a word that has not yet been turned into an id.
Item = str | Word
# Ids, nearest word first.
History = tuple[int, ...]


@dataclass(frozen=True)
class Level:
    """One order's words after one history, and the factor by which it multiplies all others.

    `cumulative` is the running sum of their weights: probabilities raised to 1 / temperature.
    """

    words: Sequence[int]
    cumulative: Sequence[float]
    factor: float

    @property
    def weight(self) -> float:
        return self.cumulative[-1] if self.cumulative else 0.0


class Followers(Protocol):
    def read(self, histories: Iterable[History]) -> None:
        """Fetch what `levels` will need for these histories."""

    def levels(self, history: History) -> list[Level]:
        """From the longest history down to the floor, which lists every outcome."""


@dataclass(frozen=True)
class Contexts:
    """What has been read before each of some predictions.

    `rows` has context (from 0), back (1 is the token just read) and word, which is an id, or null
    where `--punctuation break` ends a history. Every context has a row with back = 0.
    """

    rows: Relation
    # The most tokens in any. None if the rows depend on a macro's argument, and cannot be read yet.
    longest: int | None


@dataclass(frozen=True, eq=False)
class LanguageModel(ABC):
    """A stored model, opened for one command."""

    session: Session
    entry: Model

    @property
    def name(self) -> str:
        return self.entry.name

    @cached_property
    def vocabulary(self) -> Relation:
        """One row per word and symbol: id and word."""
        files = self.session.files(self.name, self.entry.tables["vocabulary"])
        return relation("engine/stored", "vocabulary", files=files)

    @property
    def is_probability(self) -> bool:
        """Whether its scores sum to 1."""
        return True

    @property
    def caches(self) -> list[str]:
        """The names of the caches in it, which read each document in order."""
        return []

    @property
    def networks(self) -> list[str]:
        """The names of the neural models in it, which only this process can run."""
        return []

    @property
    def remedy_for_zeros(self) -> str:
        """What to tell a user to whose text it gave probability 0."""
        return "Mix it with a smoothed model that has <UNK>, and give that some weight."

    @abstractmethod
    def scores(self, text: Text) -> Source:
        """One row per prediction: sentence, position, word (an id), matched and probability."""

    @abstractmethod
    def after(self, contexts: Contexts, *, counts: bool = False) -> Relation:
        """One row per context and outcome: context, word (an id) and probability.

        `counts` adds count and history_count, which are null if it keeps none.
        """

    @abstractmethod
    def explain(self, history: Sequence[Item], outcome: Item, word: str) -> Relation:
        """The steps to the probability of `outcome`, which is shown as `word`."""

    @abstractmethod
    def ngram_estimates(self) -> Estimates:
        """Its n-grams with their shares and weights. It refuses if no list of them holds it."""

    def weighted_ngrams(self) -> list[Weighted]:
        """The n-gram models that it is the weighted sum of. It refuses as `ngram_estimates`."""
        words = relation("models/merging/own_words", vocabulary=self.vocabulary)
        return [Weighted(self.ngram_estimates(), 1.0, words)]

    @abstractmethod
    def guesses(self, text: Text) -> Source | None:
        """One row per prediction: sentence, position and guess (1 to 5, or null).

        If it cannot rank its words, it says so and returns None.
        """

    def followers(self, temperature: float) -> Followers | None:
        """A quicker way to sample than from all of `after`, if it has one."""
        return None

    def ids_of(self, items: Sequence[Item]) -> list[Word]:
        """Its id for each item. A word that it does not know is <UNK>."""
        words = [item for item in items if isinstance(item, str)]
        known = {}
        if words:
            found = relation("models/scoring/word_ids", vocabulary=self.vocabulary, typed=words)
            known = {row["word"]: row["id"] for row in self.session.engine.rows(found)}
        return [known.get(item, UNK) if isinstance(item, str) else item for item in items]

    def contexts(self, read: Sequence[Sequence[Word]]) -> Contexts:
        """Contexts from lists of ids in reading order, kept as far back as the model looks."""
        rows = [
            (number, back, word)
            for number, ids in enumerate(read)
            for back, word in enumerate([None, *self._recent(ids)])
        ]
        columns = dict.fromkeys(["context", "back", "word"], "integer")
        return Contexts(values("contexts", columns, rows), max(map(len, read)))

    def _recent(self, ids: Sequence[Word]) -> Sequence[Word]:
        # How far back a cache reads depends on the words, so its SQL decides.
        return ids[::-1][: None if self.caches or self.networks else self.entry.order - 1]
