"""What `db.load` returns: a model that answers from its index, with no engine and no SQL."""

import math
import multiprocessing
import pickle
import weakref
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import compress
from pathlib import Path
from time import monotonic

import numpy as np
import polars as pl

from lmsql.core import forks
from lmsql.core.errors import LmsqlError, UsageError, option, require
from lmsql.core.symbols import BOS, UNK
from lmsql.models.histories import typed_items
from lmsql.models.index.hash_table import Numbers
from lmsql.models.index.lookup import (
    BREAK,
    Lookup,
    files_read,
    ids_among,
    open_lookup,
    read_vocabulary,
)
from lmsql.models.index.typed_text import TypedText
from lmsql.models.scoring import no_perplexity
from lmsql.readers.formats.exported_tokens import Export
from lmsql.storage.entries import Model
from lmsql.storage.mapped import MappedFile
from lmsql.storage.store import Lease

# Texts that are tokenized together.
_BATCH = 50_000
# Checking that the index is unchanged costs a fifth of a sentence's score. So `score` keeps
# a token bucket: a check for each file every `_REFILL` seconds, up to `_CAPACITY` seconds' worth.
# It checks when the bucket is full, or when the caller has paused for long enough to write a file.
_REFILL, _CAPACITY, _PAUSE = 1e-3, 0.2, 2e-5


class LoadedModel:
    """Threads can share one, and it pickles as a reference to its files.

    The warehouse keeps those for as long as it lives, even if the model is replaced or dropped.
    """

    def __init__(self, root: Path, entry: Model, is_probability: bool) -> None:
        self.name = entry.name
        self._root, self._entry, self._is_probability = root, entry, is_probability
        self._pickled = pickle.dumps((root, entry, is_probability))
        self._filling_since = self._last_scored = -math.inf
        with suppress(OSError, LmsqlError):  # A read-only warehouse has no writer to fear.
            lease = Lease(root / "work")
            weakref.finalize(self, lease.end)
            lease.hold_only(file.path for file in files_read(entry))

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickled, (self._pickled,)

    def __repr__(self) -> str:
        return f"<lmsql model '{self.name}' of order {self._entry.order}>"

    def score(self, sentence: str) -> float:
        """The log10 probability of a text, with the end of each sentence in it."""
        return self._scored(sentence)[0]

    def perplexity(self, sentence: str) -> float:
        """As the column of that name. It is NaN if the text has nothing to predict."""
        if not self._is_probability:
            raise no_perplexity(self.name)
        log10_probability, predictions = self._scored(sentence)
        return 10 ** (-log10_probability / predictions) if predictions else math.nan

    def score_many(self, sentences: Iterable[str | None]) -> pl.Series:
        """The `score` of each, far faster than one by one. A missing text gets null."""
        self._prepare()
        texts = _texts(sentences)
        sums = pl.Series("log10_probability", self._totals(texts)[0])
        return sums.scatter(texts.is_null().arg_true(), None)

    def perplexity_many(self, texts: Iterable[str | None]) -> pl.Series:
        """Each as `score --by document` gives it. A missing or blank text gets null."""
        return perplexities(self, texts)[0]

    def predict(self, after: str = "", *, top: int = 10) -> pl.DataFrame:
        """The likeliest words after a history: `word` and `probability`. `top=0` gives all."""
        require(top >= 0, f"{option('top')} must be 0 or more, not {top}.")
        self._prepare()
        items = typed_items(_text(after), self._entry)
        words = pl.Series([item for item in items if isinstance(item, str)], dtype=pl.String)
        ids = iter(ids_among(self._vocabulary, words).tolist())
        read = [next(ids) if isinstance(item, str) else item for item in items]
        outcomes = pl.DataFrame({"word": self._vocabulary, "probability": self._lookup.after(read)})
        ranked = outcomes[BOS + 1 :].lazy().drop_nulls()
        ranked = ranked.sort("probability", "word", descending=[True, False])
        return (ranked.head(top) if top else ranked).collect()

    @cached_property
    def _vocabulary(self) -> pl.Series:
        return read_vocabulary(self._root, self.name, self._entry)

    @cached_property
    def _typed(self) -> TypedText:
        return TypedText(self._entry, self._vocabulary)

    @cached_property
    def _lookup(self) -> Lookup:
        root = self._root
        if not all((root / file.path).is_file() for file in files_read(self._entry)):
            raise LmsqlError(f"The index of '{self.name}' is no longer in {root}. Load it again.")
        return open_lookup(root, self.name, self._entry)

    @cached_property
    def _files(self) -> list[MappedFile]:
        return self._lookup.files()

    def _prepare(self, *, verify: bool = False) -> None:
        """With `verify`, all of the index is verified now, and not each block as it is read."""
        forks.require_polars()
        for file in self._files:
            file.forget_checks_if_written()
            if verify and file.unverified:
                file.verify([*file.unverified])

    def _totals(self, texts: pl.Series, export: Export | None = None) -> tuple[Numbers, ...]:
        """Each text's log10 probability, its number of predictions, and of unknown words."""
        sums, predictions, unknown = np.zeros((3, len(texts)))
        for start in range(0, len(texts), _BATCH):
            stream, owners = self._typed.many(texts[start : start + _BATCH].fill_null(""), export)
            probabilities = self._lookup.stream(stream, self._entry.order)[0][1:]
            is_predicted = stream[1:] != BREAK
            with np.errstate(divide="ignore"):
                logs = np.where(is_predicted, np.log10(probabilities), 0)
            sums[start : start + _BATCH] = np.bincount(owners, logs)
            predictions[start : start + _BATCH] = np.bincount(owners, is_predicted)
            unknown[start : start + _BATCH] = np.bincount(owners, stream[1:] == UNK)
        return sums, predictions, unknown

    def _scored(self, text: str) -> tuple[float, int]:
        if forks.polars_would_hang:
            return forks.call_in_subprocess(_scored, self._pickled, _text(text))
        now = monotonic()
        filled = now - self._filling_since
        if filled > _CAPACITY or (filled > 0 and now - self._last_scored > _PAUSE):
            self._prepare(verify=True)
            self._filling_since = now - min(filled, _CAPACITY) + _REFILL * len(self._files)
        stream = self._typed.one(_text(text))
        probabilities = self._lookup.few(stream)
        self._last_scored = monotonic()
        if BREAK in stream:
            probabilities = list(compress(probabilities, (id_ != BREAK for id_ in stream[1:])))
        try:
            return sum(map(math.log10, probabilities), 0.0), len(probabilities)
        except ValueError:
            return -math.inf, len(probabilities)


def opened(model: LoadedModel, *, verify: bool = False) -> LoadedModel:
    """Read its files now, so that a fault in them shows before the first call."""
    if not forks.polars_would_hang:
        model._prepare(verify=verify)
        _ = model._typed
    return model


def _unpickled(pickled: bytes) -> LoadedModel:
    if multiprocessing.parent_process():
        return _in_worker(pickled)
    return opened(LoadedModel(*pickle.loads(pickled)))


@lru_cache(maxsize=4)
def _in_worker(pickled: bytes) -> LoadedModel:
    """A pool sends the model with every task, and hangs if unpickling fails. So this one is kept
    from task to task, and reads no file until it is called.
    """
    return LoadedModel(*pickle.loads(pickled))


def _scored(pickled: bytes, text: str) -> tuple[float, int]:
    return _in_worker(pickled)._scored(text)


def perplexities(
    model: LoadedModel, texts: Iterable[str | None], export: Export | None = None
) -> tuple[pl.Series, pl.Series]:
    """As `perplexity_many`, of texts that may be exported tokens; and their shares of <UNK>."""
    if not model._is_probability:
        raise no_perplexity(model.name)
    model._prepare()
    given = _texts(texts)
    sums, predictions, unknown = model._totals(given, export)
    with np.errstate(invalid="ignore", over="ignore"):
        found = pl.Series("perplexity", 10 ** (-sums / predictions), nan_to_null=True)
    is_blank = ~given.str.contains(f"[^{model._entry.tokenizer.spaces}]").fill_null(False)
    return found.scatter(is_blank.arg_true(), None), pl.Series(unknown / np.maximum(predictions, 1))


def _text(given: object) -> str:
    if not isinstance(given, str):
        raise UsageError(f"Give one string, not {type(given).__name__}. score_many takes a list.")
    return given


def _texts(given: Iterable[str | None]) -> pl.Series:
    with suppress(TypeError, UnicodeError, pl.exceptions.PolarsError):
        texts = given if isinstance(given, pl.Series) else pl.Series(list(given))
        if texts.dtype in (pl.String, pl.Null) and not isinstance(given, str):
            return texts.cast(pl.String)
    raise UsageError("score_many takes a list of strings, in valid Unicode. score takes one.")
