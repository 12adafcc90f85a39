"""Topics: a text's passages as tf-idf weights, factored into a few non-negative parts.

It loads NumPy, SciPy and scikit-learn, so import it on use.
"""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from lmsql.analysis.trends.periods import Periods
from lmsql.core.choices import Unit
from lmsql.core.errors import LmsqlError, option
from lmsql.core.notices import counted, notice, warn
from lmsql.core.progress import progress
from lmsql.core.threads import in_threads
from lmsql.corpus.citations import sentence_citations
from lmsql.corpus.derived.segments import within
from lmsql.corpus.samples import Samples, margins
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Files, Relation, Source, relation
from lmsql.engine.session import Session
from lmsql.storage.entries import Span
from lmsql.storage.folders import write_scratch
from lmsql.tokenize.tokenizer import Tokenizer

Matrix = NDArray[np.float32]

PASSAGES_A_TOPIC = 5
# A word must be in this many passages, and in no more than this share of them.
FEWEST_PASSAGES, LARGEST_SHARE = 5, 0.25
# Topics are fitted to no more than this. The other passages are then measured against them.
MOST_TOKENS, MOST_PASSAGES, MOST_TERMS = 5_000_000, 100_000, 20_000
MOST_WEIGHTS = 100_000_000
# Stability compares so many first words, over so many halves of the passages.
FIRST_WORDS, HALVES, STABLE = 10, 4, 0.5
_NEAR = 0.6
# Topics take their shape in the first rounds, and the rest only polish them.
_ROUNDS, _ROUNDS_OF_A_HALF, _TOLERANCE = 200, 25, 1e-3


@dataclass(frozen=True)
class Passages:
    """A text in passages of about `length` words, of which some are drawn to be fitted."""

    text: Text
    length: int
    unit: Unit
    stopwords: Source | None
    seed: int

    @property
    def size(self) -> float:
        """The length in tokens."""
        sizes = self.text.sizes
        return self.length * sizes.tokens / max(sizes.words, 1)

    @cached_property
    def sentences(self) -> Source:
        rows = relation("analysis/topics/passages", sentences=self.text.sentences, size=self.size)
        return self.text.session.duckdb.stage(rows)

    @cached_property
    def drawn(self) -> Source:
        return self.text.session.duckdb.stage(
            relation(
                "analysis/topics/drawn",
                passages=self.sentences,
                seed=self.seed,
                most_passages=MOST_PASSAGES,
                most_tokens=MOST_TOKENS,
            )
        )

    @cached_property
    def listed(self) -> pl.DataFrame:
        """The rows of `drawn`, in reading order."""
        rows = relation("engine/stored", files=self.drawn)
        return self.text.session.duckdb.frame(rows).sort("passage")

    def counts(self, span: Span | None = None) -> Relation:
        """Those of a span of sentences, or else of the passages that are fitted."""
        tokens = self.text.tokens(self.unit)
        return relation(
            "analysis/topics/counts",
            tokens=within(tokens.stream, span),
            spellings=tokens.spellings,
            stopwords=self.stopwords,
            passages=within(self.sentences, span),
            drawn=None if span else self.drawn,
        )

    def batches(self) -> Iterator[tuple[pl.DataFrame, Span]]:
        """All of `listed`, a bounded number of tokens at a time."""
        parts = self.listed.with_columns(batch=pl.col("tokens").cum_sum() // MOST_TOKENS)
        batches = parts.partition_by("batch", maintain_order=True)
        ends = [each["passage"][0] - 1 for each in batches[1:]] + [self.text.corpus.sizes.sentences]
        for rows, end in zip(batches, ends, strict=True):
            yield rows, (rows["passage"][0], end)


@dataclass(frozen=True)
class Factors:
    """Topics, the largest first, and their `weights` in each passage that they were fitted to."""

    session: Session
    terms: Source
    model: NMF
    # The model's number for each topic.
    order: list[int]
    # Each topic's words, the heaviest first.
    words: list[list[str]]
    stability: list[float]
    weights: Matrix

    @classmethod
    def of(
        cls, session: Session, listed: pl.DataFrame, counts: Relation, spellings: Source, count: int
    ) -> Factors | None:
        """`listed` has each `passage` in order, its `tokens`, and its place in a random `draw`.

        None if the passages or their words are too few.
        """
        engine = session.duckdb
        staged = engine.stage(counts)
        terms = engine.stage(
            relation(
                "analysis/topics/terms",
                counts=staged,
                spellings=spellings,
                total=listed.height,
                fewest=FEWEST_PASSAGES,
                # Each of very few topics fills more than the usual share of the passages.
                most=int(listed.height * max(LARGEST_SHARE, 1.5 / count)),
                most_terms=MOST_TERMS,
            )
        )
        vocabulary = engine.frame(relation("engine/stored", files=terms)).sort("place")["word"]
        if min(len(vocabulary), listed.height) < 2 * count:
            return None
        matrix = _matrix(session, listed, staged, terms, len(vocabulary))
        halves = [matrix[rows] for rows in _halves(listed["draw"].to_numpy())]
        work = [(matrix, _ROUNDS), *((half, _ROUNDS_OF_A_HALF) for half in halves)]
        (model, weights), *others = _fits(work, count, session.limits.threads)
        weights *= model.components_.sum(axis=1)
        order = _by_size(weights, listed)
        factors = model.components_[order]
        words = [vocabulary.gather(_heaviest(each)).to_list() for each in factors]
        refits = [(half, each.components_) for half, (each, _) in zip(halves, others, strict=True)]
        stability = _stability(factors, refits)
        return cls(session, terms, model, order, words, stability, weights[:, order])

    def measured(self, passages: Passages) -> Factors:
        """The same topics, with their weights in every passage."""
        parts, factors = [], self.model.components_
        with _repeatably(), progress("Measuring the passages", passages.listed.height) as advance:
            for rows, span in passages.batches():
                counts = passages.counts(span)
                matrix = _matrix(self.session, rows, counts, self.terms, factors.shape[1])
                parts.append((self.model.transform(matrix) * factors.sum(axis=1))[:, self.order])
                advance(rows.height)
        weights = np.concatenate(parts)
        order = _by_size(weights, passages.listed)
        return replace(
            self,
            order=[self.order[each] for each in order],
            words=[self.words[each] for each in order],
            stability=[self.stability[each] for each in order],
            weights=weights[:, order],
        )

    def rows(self, top: int, tokenizer: Tokenizer) -> list[tuple[object, ...]]:
        """For each topic its number from 1, its first `top` words, and its stability."""
        between = ", " if tokenizer.phrases else " "
        return [
            (place + 1, between.join(words[: top or None]), self.stability[place])
            for place, words in enumerate(self.words)
        ]


@dataclass(frozen=True)
class Topics:
    """Those of one text. The weights of the `factors` have a row for each of `passages.listed`."""

    passages: Passages
    factors: Factors

    @classmethod
    def of(cls, passages: Passages, count: int) -> Topics:
        text, fitted = passages.text, passages.listed.filter("is_fitted")
        _check_size(passages, count)
        spellings = text.spellings(passages.unit)
        found = Factors.of(text.session, fitted, passages.counts(), spellings, count)
        if found is None:
            raise LmsqlError(
                f"{count} topics need {2 * count} words that are in {FEWEST_PASSAGES} passages or "
                f"more, and are neither stop words nor in most passages. '{text.label}' has "
                f"fewer. Give more text, or lower {option('count')}."
            )
        is_all = fitted.height == passages.listed.height
        return cls(passages, found if is_all else found.measured(passages))

    def mention(self, asked: int) -> None:
        listed, found = self.passages.listed, self.factors
        fitted, empty = int(listed["is_fitted"].sum()), int((~found.weights.any(axis=1)).sum())
        said = f"Found {counted(len(found.words), 'topic')} in {listed.height:,} passages."
        if len(found.words) < asked:
            said += f" Their words do not vary enough for {asked}."
        if fitted < listed.height:
            said += f" They were fitted to a random {fitted:,}, and then measured in all."
        if found.model.n_features_in_ == MOST_TERMS:
            said += f" They are made of the {MOST_TERMS:,} words that are in the most passages."
        if empty:
            said += f" Left out {counted(empty, 'passage')} with none of their words."
        notice(said)
        if unstable := [str(k) for k, each in enumerate(found.stability, 1) if each < STABLE]:
            which = "Topic {} is" if len(unstable) == 1 else "Topics {} are"
            warn(
                f"{which.format(', '.join(unstable))} not stable: most of the first words do not "
                f"come back together in half of the passages. Another {option('count')} may help."
            )

    @cached_property
    def shares(self) -> Relation:
        """One row per passage and topic."""
        rows = self.passages.listed.select("passage", "document", "tokens")
        rows = rows.with_columns(weights=pl.Series(np.ascontiguousarray(self.factors.weights)))
        path = self.passages.text.session.store.scratch().file("weights")
        return relation("analysis/topics/shares", weights=Files([write_scratch(rows, path)]))

    def described(self, top: int) -> Source:
        text = self.passages.text
        columns = {"topic": "bigint", "words": "varchar", "stability": "double"}
        return text.session.table_of("topics", columns, self.factors.rows(top, text.tokenizer))

    def word_table(self, top: int) -> Relation:
        return relation("analysis/topics/words", shares=self.shares, topics=self.described(top))

    def document_table(self, top: int, labels: Source | None = None) -> Relation:
        return relation(
            "analysis/topics/documents",
            "topic_documents",
            shares=self.shares,
            documents=self.passages.text.table("documents"),
            labels=labels,
            top=top,
        )

    def divided_table(
        self, top: int, periods: Periods | None, labels: Source | None, sample_by: str | None
    ) -> Relation:
        samples = relation(
            "analysis/topics/by_sample",
            shares=self.shares,
            periods=periods and periods.rows,
            works=Samples([self.passages.text], sample_by).works[0],
            labels=labels,
        )
        return relation(
            "analysis/topics/divided",
            margins=margins(samples, "label, period, place, topic"),
            topics=self.described(top),
            by_label=labels is not None,
            by_period=periods is not None,
            citations=periods and periods.cited,
        )

    def passage_table(self, top: int, labels: Source | None = None) -> Relation:
        text, size = self.passages.text, self.passages.size
        best = text.session.duckdb.stage(
            relation(
                "analysis/topics/best_passages",
                shares=self.shares,
                labels=labels,
                size=size,
                top=top,
            )
        )
        wanted = relation("corpus/units", sentences=best, columns="document, sentence")
        return relation(
            "analysis/topics/quoted",
            best=best,
            passages=self.passages.sentences,
            sentences=text.table("sentences"),
            documents=text.table("documents"),
            citations=sentence_citations(text, wanted),
            topics=self.described(FIRST_WORDS),
            is_grouped=labels is not None,
        )


def _check_size(passages: Passages, count: int) -> None:
    text, found, needed = passages.text, passages.listed.height, PASSAGES_A_TOPIC * count
    if found < needed:
        raise LmsqlError(
            f"'{text.label}' has {counted(text.sizes.words, 'word')} in "
            f"{counted(found, 'passage')}, and {count} topics need {needed:,} passages, or about "
            f"{needed * passages.length:,} words. Lower {option('count')} or {option('passage')}."
        )
    if found * count > MOST_WEIGHTS:
        raise LmsqlError(
            f"{found:,} passages times {count} topics is over the limit of {MOST_WEIGHTS:,}. "
            f"Lower {option('count')}, or choose documents with {option('where')}."
        )
    if (fitted := passages.listed["is_fitted"].sum()) < needed:
        raise LmsqlError(
            f"Topics are fitted to at most {MOST_TOKENS:,} tokens, which are {fitted:,} "
            f"of these passages, and {count} topics need {needed:,}. Lower {option('passage')}."
        )


def _matrix(
    session: Session, listed: pl.DataFrame, counts: Source, terms: Source, width: int
) -> csr_array:
    """The tf-idf weights, with a row for each listed passage."""
    weights = relation("analysis/topics/tf_idf", counts=counts, terms=terms)
    passage, place, weight = session.duckdb.frame(weights)
    row = listed["passage"].search_sorted(passage).to_numpy().astype(np.int32)
    return csr_array((weight.to_numpy(), (row, place.to_numpy())), (listed.height, width))


@contextmanager
def _repeatably() -> Iterator[None]:
    """Sums come out the same only on the same number of threads. `stability` judges a fit."""
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        yield


def _halves(draws: NDArray[Any]) -> list[NDArray[np.intp]]:
    """Both halves of independent splits, each by one bit of the passages' random order."""
    return [np.flatnonzero(draws >> (half // 2) & 1 == half % 2) for half in range(HALVES)]


def _fits(work: list[tuple[csr_array, int]], count: int, threads: int) -> list[tuple[NMF, Matrix]]:
    """For each matrix and number of rounds, the model and the weights of the rows."""
    with _repeatably(), progress("Finding topics", len(work)) as advance:

        def fit(each: tuple[csr_array, int]) -> tuple[NMF, Matrix]:
            model = NMF(count, init="nndsvd", tol=_TOLERANCE, max_iter=each[1], random_state=0)
            weights = model.fit_transform(each[0])
            advance(1)
            return model, weights

        return list(in_threads(fit, work, threads, ahead=len(work)))


def _by_size(weights: Matrix, listed: pl.DataFrame) -> list[int]:
    """The topics that have any share of the tokens, the largest first."""
    scale = listed["tokens"].to_numpy() / weights.sum(axis=1).clip(1e-12)
    sizes = np.einsum("p,pt->t", scale, weights)
    return [int(each) for each in np.argsort(-sizes, kind="stable") if sizes[each] > 0]


def _heaviest(factor: Matrix) -> NDArray[np.intp]:
    """The places of its words, without those that weigh next to nothing."""
    return np.argsort(-factor, kind="stable")[: np.count_nonzero(factor > factor.max() / 100)]


def _stability(factors: Matrix, refits: list[tuple[csr_array, Matrix]]) -> list[float]:
    """The share of each topic's first words that also mark its match, among those of each half.

    Common words lead any topic, even of shuffled text. So a word marks a topic by its term of their
    Kullback-Leibler divergence from the half, which must be near that of the topic's tenth word.
    """
    own = [_heaviest(each)[:FIRST_WORDS] for each in factors]
    total = np.zeros(len(own))
    for half, refit in refits:
        usual, rates = (each + 1e-12 for each in (half.sum(axis=0), refit))
        usual, rates = usual / usual.sum(), rates / rates.sum(axis=1, keepdims=True)
        terms = rates * np.log(rates / usual)
        tenth = np.sort(terms, axis=1)[:, -FIRST_WORDS:][:, :1]
        marks = terms > np.maximum(_NEAR * tenth, 1e-6)
        shared = np.array([marks[:, words].mean(axis=1) for words in own])
        total += shared[linear_sum_assignment(shared, maximize=True)]
    return [round(float(each), 3) for each in total / len(refits)]
