"""Words that are used alike: vectors from the company that they keep, and how that differs.

It loads NumPy, so import it on use.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from lmsql.core.choices import Punctuation, TokenSelection, Unit
from lmsql.core.errors import LmsqlError
from lmsql.core.notices import counted, notice
from lmsql.core.progress import progress
from lmsql.corpus.derived.segments import Derivation
from lmsql.corpus.samples import Samples
from lmsql.corpus.shift import Shift
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Files, Relation, Source, relation, stacked, values
from lmsql.storage.entries import DataFile, Span
from lmsql.storage.folders import Folder, write_scratch

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Matrix = NDArray[np.float32]

WINDOW, DIMENSIONS = 5, 300
# A word needs so many uses for a vector, and a text so many words, and so many that have one.
FEWEST_USES, FEWEST_WORDS, FEWEST_VECTORS = 10, 10_000, 20
MOST_VECTORS, MOST_CONTEXTS, MOST_TOKENS, MOST_PAIRS = 100_000, 30_000, 60_000_000, 20_000_000
# To find changes, each text is read in so many folds, for so many words.
FOLDS, MOST_COMPARED, MOST_TOKENS_COMPARED, DIMENSIONS_COMPARED = 32, 10_000, 10_000_000, 100
NEIGHBOURS = 5


@dataclass(frozen=True)
class Vectors:
    text: Text
    unit: Unit

    def __post_init__(self) -> None:
        if (words := self.text.sizes.words) < FEWEST_WORDS:
            raise LmsqlError(
                f"'{self.text.label}' has {counted(words, 'word')}, and vectors need at least "
                f"{FEWEST_WORDS:,}. Good ones need about a million."
            )

    @property
    def selection(self) -> TokenSelection:
        return TokenSelection(self.unit, Punctuation.DROP)

    @cached_property
    def word_counts(self) -> Source:
        return self.text.session.duckdb.stage(self.text.word_counts(self.selection))

    @cached_property
    def table(self) -> Files:
        """One row per word: word, count and vector. That of a whole corpus is a derived table."""
        text, session = self.text, self.text.session
        tokens = text.tokens(self.unit)
        name = tokens.name("vectors" if self.unit is Unit.WORD else f"{self.unit}-vectors")

        def build(_: Sequence[Span], folder: Folder) -> list[list[DataFile]]:
            return [[folder.write(self._computed(), name, 0)]]

        if text.subset is None and not session.is_dry_run:
            derivation = Derivation(name, build, "corpus", tokens.basis, is_needed=True)
            if stored := text.derived(derivation):
                return stored
        return Files([write_scratch(self._computed(), session.store.scratch().file(name))])

    def lacks(self, word: str) -> str | None:
        """Why the word has no vector, if so, with a near spelling that has one."""
        if word in self._words["word"]:
            return None
        engine = self.text.session.duckdb
        counts = engine.frame(relation("engine/stored", files=self.word_counts))
        uses = int(counts.filter(word=word)["count"].sum())
        needed = f"a place among the commonest {MOST_VECTORS:,}"
        sought = values("sought", {"word": "varchar"}, [[word]])
        near = relation("analysis/search/near_words", sought=sought, word_counts=self._lexicon)
        return (
            f"'{word}' has {counted(uses, 'use')} in '{self.text.label}', and a vector needs "
            f"{f'at least {FEWEST_USES}' if uses < FEWEST_USES else needed}."
        ) + "".join(f" Did you mean '{row['word']}'?" for row in engine.rows(near))

    def nearest(self, word: str, min_count: int, label: str | None = None) -> Relation:
        """One row for every other word: the `label` if any, word and similarity."""
        return relation(
            "analysis/similar/nearest",
            vectors=self.table,
            word=word,
            min_count=min_count,
            label=label,
        )

    def neighbours(self, words: Sequence[str], min_count: int) -> list[str]:
        """For each word its nearest few, in a string. A matrix product finds thousands at once."""
        if not words:
            return []
        table = pl.read_parquet(list(self.table.paths), glob=False)
        places = {word: place for place, word in enumerate(table["word"])}
        vectors, found = table["vector"].to_numpy(), []
        common = vectors[: (table["count"] >= min_count).sum()]
        between = ", " if self.text.tokenizer.phrases else " "
        with threadpool_limits(1):
            for start in range(0, len(words), 200):
                own = [places[word] for word in words[start : start + 200]]
                for place, row in zip(own, -vectors[own] @ common.T, strict=True):
                    near = np.argpartition(row, min(NEIGHBOURS, len(row) - 1))[: NEIGHBOURS + 1]
                    near = near[np.argsort(row[near], kind="stable")]
                    found.append(between.join(table["word"][near[near != place][:NEIGHBOURS]]))
        return found

    @cached_property
    def _lexicon(self) -> Source:
        return _lexicon(self.text, self.word_counts, MOST_VECTORS)

    @cached_property
    def _words(self) -> pl.DataFrame:
        return _in_order(self.text, self._lexicon)

    def _computed(self) -> pl.DataFrame:
        text, words = self.text, self._words
        with progress(f"Making the word vectors of {text.label}", 2) as advance:
            pairs = _pairs(_windows(self, self._lexicon, MOST_TOKENS))
            ppmi = _ppmi(text, pairs, words.height)
            advance(1)
            vectors = _reduced(ppmi, DIMENSIONS)
            advance(1)
        return words.select("word", "count", vector=pl.Series(vectors))


def changes(sides: Sequence[Vectors], samples: Samples, min_count: int) -> Relation:
    """One row per word that both sides use often: word, change, both counts, p_value and q_value.

    Each use of a word is the mean of the vectors around it. Those are made from both sides
    together, so nothing has to be aligned, and they favour neither.
    """
    text, engine = sides[0].text, sides[0].text.session.duckdb
    counts = [side.word_counts for side in sides]
    lexicon = _lexicon(text, stacked("both_counts", counts), MOST_COMPARED)
    words = _in_order(text, lexicon)
    if words.height == MOST_COMPARED:
        notice(f"Only the {MOST_COMPARED:,} commonest words are compared.")
    sizes = samples.sizes(sides[0].selection)
    folds = engine.stage(relation("analysis/similar/folds", sizes=sizes, most=FOLDS))
    windows = engine.gather(
        [
            _windows(side, lexicon, MOST_TOKENS_COMPARED, (samples, number, folds))
            for number, side in enumerate(sides)
        ],
        "Reading both texts",
    )
    contexts = _reduced(_ppmi(text, _pairs(windows), words.height), DIMENSIONS_COMPARED)
    # Common words say little of their neighbours (Arora, Liang and Ma, 2017).
    weights = (1 / (1 + 1000 * words["count"] / words["count"].sum())).to_numpy()
    weighted = (np.c_[contexts, np.ones(words.height)] * weights[:, None]).astype(np.float32)
    sums = np.zeros((words.height, 2 * FOLDS, weighted.shape[1]), np.float32)
    with progress("Comparing the contexts", 2 * FOLDS) as advance:
        for fold in range(2 * FOLDS):
            met = _matrix(text, _pairs(windows, fold), (words.height, words.height))
            met.setdiag(0)  # That a word comes in runs is no part of its meaning.
            sums[:, fold] = (met + met.T) @ weighted
            advance(1)
    with threadpool_limits(1):
        moments = pl.concat([*_moments(sums, pooled=True), *_moments(sums, pooled=False)])
    path = write_scratch(moments, text.session.store.scratch().file("moments"))
    tests = relation(
        "analysis/similar/changes",
        moments=Files([path]),
        lexicon=lexicon,
        counts=counts[0],
        counts_against=counts[1],
        min_count=min_count,
    )
    return relation("engine/q_values", tests=tests, family="")


def _moments(sums: Matrix, pooled: bool) -> Iterator[pl.DataFrame]:
    """The inner products that sql/analysis/similar/changes.sql describes, for each word.

    `sums` has each word's summed contexts in each fold, and last their total weight. They are
    measured from the mean context of all words: that of both sides if `pooled`, or of their own.
    """
    by_side = sums.reshape(len(sums), 2, FOLDS, -1)
    totals = by_side.sum(axis=(0, 1, 2) if pooled else (0, 2), dtype=np.float64, keepdims=True)
    usual = totals[..., :-1] / totals[..., -1:].clip(1e-12)
    is_spread = ((by_side[..., -1] > 0).sum(axis=2) > 1).all(axis=1)
    for places in np.array_split(np.flatnonzero(is_spread), len(sums) // 500 + 1):
        # The axes are word, side, fold and dimension.
        contexts, weight = np.split(by_side[places].astype(np.float64), [-1], axis=-1)
        of_side = weight / weight.sum(axis=2, keepdims=True)
        of_both = weight / weight.sum(axis=(1, 2), keepdims=True)
        terms = (contexts - weight * usual) / weight.sum(axis=2, keepdims=True)
        means = terms.sum(axis=2)
        alike = ((means**2).sum(2) - (terms**2).sum((2, 3))) / (1 - (of_side**2).sum((2, 3)))
        common = (means * of_both.sum(axis=2)).sum(axis=1)[:, None, None]
        # A heavy fold draws the common mean towards itself, which would hide its own scatter.
        residuals = (terms - of_side * common) / np.sqrt(1 - of_both)
        residuals = residuals.reshape(len(places), 2 * FOLDS, means.shape[-1])
        products = residuals @ residuals.transpose(0, 2, 1) * (1 - np.eye(2 * FOLDS))
        yield pl.DataFrame(
            {
                "place": places,
                "own": alike[:, 0],
                "other": alike[:, 1],
                "mixed": (means[:, 0] * means[:, 1]).sum(1),
                "gap": ((means[:, 0] - means[:, 1]) ** 2).sum(1),
                "chance": (residuals**2).sum((1, 2)),
                "spread": 2 * (products**2).sum((1, 2)),
                "skew": 8 * (products @ products * products).sum((1, 2)),
            }
        )


def _lexicon(text: Text, word_counts: Source, most: int) -> Source:
    rows = relation(
        "analysis/similar/lexicon", word_counts=word_counts, fewest=FEWEST_USES, most=most
    )
    return text.session.duckdb.stage(rows)


def _in_order(text: Text, lexicon: Source) -> pl.DataFrame:
    words = text.session.duckdb.frame(relation("engine/stored", files=lexicon)).sort("place")
    if words.height < FEWEST_VECTORS:
        raise LmsqlError(
            f"'{text.label}' has {counted(words.height, 'word')} with {FEWEST_USES} uses or more, "
            f"and vectors need at least {FEWEST_VECTORS}. Give more text."
        )
    return words


def _windows(
    side: Vectors, lexicon: Source, most: int, folded: tuple[Samples, int, Source] | None = None
) -> Relation:
    """`folded` gives the samples, the side's number among them, and each sample's fold."""
    text = side.text
    ids = relation(
        "analysis/similar/token_ids", spellings=text.spellings(side.unit), lexicon=lexicon
    )
    shifted = Shift(text, side.selection, False, WINDOW + 1, ids).rows()
    if (share := most / text.sizes.tokens) < 1:
        notice(f"Read an even {share:.0%} of the sentences of {text.label}: {most:,} tokens.")
    return relation(
        "analysis/similar/windows",
        shifted=folded[0].placed(shifted, folded[1]) if folded else shifted,
        folds=folded and folded[2],
        window=WINDOW,
        share=share,
    )


def _pairs(windows: Source, fold: int | None = None) -> Relation:
    return relation(
        "analysis/similar/pairs", windows=windows, window=WINDOW, contexts=MOST_CONTEXTS, fold=fold
    )


def _ppmi(text: Text, pairs: Relation, words: int) -> csr_array:
    engine = text.session.duckdb
    met = engine.gather([pairs], "")
    least = engine.row(relation("analysis/similar/lightest", pairs=met, most=MOST_PAIRS))["weight"]
    if least > 1:
        notice(f"The vectors rest on the {MOST_PAIRS:,} or fewer pairs of words that meet most.")
    cells = relation("analysis/similar/ppmi", pairs=met, contexts=MOST_CONTEXTS, lightest=least)
    return _matrix(text, cells, (words, min(words, MOST_CONTEXTS)))


def _matrix(text: Text, cells: Relation, shape: tuple[int, int]) -> csr_array:
    """From rows of a row's number, a column's and a value."""
    from scipy.sparse import csr_array

    row, column, value = (each.to_numpy() for each in text.session.duckdb.frame(cells))
    return csr_array((value.astype(np.float32, copy=False), (row, column)), shape)


def _reduced(ppmi: csr_array, most: int) -> Matrix:
    """The first left singular vectors, with each word's row scaled to length 1.

    With nearly as many dimensions as words, every word would be unlike every other.
    """
    from sklearn.utils.extmath import randomized_svd

    dimensions = min(most, max(ppmi.shape[0] // 10, 5))
    # Sums come out the same only on the same number of threads.
    with threadpool_limits(1):
        left, _, _ = randomized_svd(ppmi, dimensions, n_iter=4, random_state=0)
    left[ppmi.count_nonzero(axis=1) == 0] = 0
    lengths = np.linalg.norm(left, axis=1, keepdims=True)
    return np.ascontiguousarray(left / lengths.clip(1e-12), np.float32)
