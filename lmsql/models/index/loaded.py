"""What `db.load` returns: a model that answers from its index, with no engine and no SQL."""

import math
import weakref
from collections.abc import Iterable
from contextlib import suppress
from itertools import compress
from pathlib import Path

import numpy as np
import polars as pl

from lmsql.core.errors import LmsqlError, UsageError
from lmsql.core.symbols import BOS
from lmsql.engine.session import check_top
from lmsql.models.histories import typed_items
from lmsql.models.index.hash_table import Numbers
from lmsql.models.index.lookup import BREAK
from lmsql.models.index.opening import files_read, ids_among, open_lookup, spellings
from lmsql.models.index.typed_text import TypedText
from lmsql.models.scoring_checks import no_perplexity
from lmsql.storage.entries import Model
from lmsql.storage.leases import Lease

# Texts that are tokenized together.
_BATCH = 50_000


class LoadedModel:
    """Threads can share one, and it pickles as a reference to its files.

    The warehouse keeps those for as long as it lives, even if the model is replaced or dropped.
    """

    def __init__(self, root: Path, entry: Model, is_probability: bool) -> None:
        self.name = entry.name
        self._root, self._entry, self._is_probability = root, entry, is_probability
        with suppress(OSError, LmsqlError):  # A read-only warehouse has no writer to fear.
            lease = Lease(root / "work")
            weakref.finalize(self, lease.end)
            lease.hold_only(file.path for file in files_read(entry))
        if not all((root / file.path).is_file() for file in files_read(entry)):
            raise LmsqlError(f"The index of '{entry.name}' is no longer in {root}. Load it again.")
        self._spellings = spellings(root, entry)
        self._lookup = open_lookup(root, entry)
        self._typed = TypedText(entry, self._spellings)

    def __reduce__(self) -> tuple[object, ...]:
        return LoadedModel, (self._root, self._entry, self._is_probability)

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
        texts = _texts(sentences)
        sums = pl.Series("log10_probability", self._totals(texts)[0])
        return sums.scatter(texts.is_null().arg_true(), None)

    def perplexity_many(self, texts: Iterable[str | None]) -> pl.Series:
        """Each as `score --by document` gives it. A missing or blank text gets null."""
        if not self._is_probability:
            raise no_perplexity(self.name)
        given = _texts(texts)
        sums, predictions = self._totals(given)
        with np.errstate(invalid="ignore", over="ignore"):
            found = pl.Series("perplexity", 10 ** (-sums / predictions), nan_to_null=True)
        is_blank = ~given.str.contains(f"[^{self._entry.tokenizer.spaces}]").fill_null(False)
        return found.scatter(is_blank.arg_true(), None)

    def predict(self, after: str = "", *, top: int = 10) -> pl.DataFrame:
        """The likeliest words after a history: `word` and `probability`. `top=0` gives all."""
        check_top(top)
        items = typed_items(_text(after), self._entry)
        words = pl.Series([item for item in items if isinstance(item, str)], dtype=pl.String)
        ids = iter(ids_among(self._spellings, words).tolist())
        read = [next(ids) if isinstance(item, str) else item for item in items]
        outcomes = pl.DataFrame({"word": self._spellings, "probability": self._lookup.after(read)})
        ranked = (
            outcomes[BOS + 1 :]
            .lazy()
            .drop_nulls()
            .sort("probability", "word", descending=[True, False])
        )
        return (ranked.head(top) if top else ranked).collect()

    def _totals(self, texts: pl.Series) -> tuple[Numbers, Numbers]:
        """Each text's log10 probability, and how many predictions that is of."""
        sums, predictions = np.zeros((2, len(texts)))
        for start in range(0, len(texts), _BATCH):
            stream, owners = self._typed.many(texts[start : start + _BATCH].fill_null(""))
            probabilities = self._lookup.stream(stream, self._entry.order)[0][1:]
            is_predicted = stream[1:] != BREAK
            with np.errstate(divide="ignore"):
                logs = np.where(is_predicted, np.log10(probabilities), 0)
            sums[start : start + _BATCH] = np.bincount(owners, logs)
            predictions[start : start + _BATCH] = np.bincount(owners, is_predicted)
        return sums, predictions

    def _scored(self, text: str) -> tuple[float, int]:
        stream = self._typed.one(_text(text))
        probabilities = self._lookup.few(stream)
        if BREAK in stream:
            probabilities = list(compress(probabilities, (id_ != BREAK for id_ in stream[1:])))
        try:
            return sum(map(math.log10, probabilities), 0.0), len(probabilities)
        except ValueError:
            return -math.inf, len(probabilities)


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
