"""Topics: a text's passages as tf-idf weights, factored into a few non-negative parts.

It loads NumPy, SciPy and scikit-learn, so import it on use.
"""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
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

from lmsql.core.choices import Punctuation, TokenSelection, Unit
from lmsql.core.errors import LmsqlError, option
from lmsql.core.notices import counted, notice, warn
from lmsql.core.parameters import Location
from lmsql.core.progress import progress
from lmsql.core.threads import in_threads
from lmsql.corpus.citations import sentence_citations
from lmsql.corpus.derived import within
from lmsql.corpus.query_tokens import language_stop_list, stop_list
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Files, Relation, Source, relation
from lmsql.storage.entries import Span
from lmsql.storage.folders import write_scratch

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
    most_tokens: int = MOST_TOKENS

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
                most_tokens=self.most_tokens,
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

    def matrix(self, rows: pl.DataFrame, counts: Source, terms: Source, width: int) -> csr_array:
        """The tf-idf weights of some rows of `listed`."""
        weights = relation("analysis/topics/tf_idf", counts=counts, terms=terms)
        passage, place, weight = self.text.session.duckdb.frame(weights)
        row = rows["passage"].search_sorted(passage).to_numpy().astype(np.int32)
        return csr_array((weight.to_numpy(), (row, place.to_numpy())), (rows.height, width))

    def batches(self) -> Iterator[tuple[pl.DataFrame, Span]]:
        """All of `listed`, a bounded number of tokens at a time."""
        parts = self.listed.with_columns(batch=pl.col("tokens").cum_sum() // MOST_TOKENS)
        batches = parts.partition_by("batch", maintain_order=True)
        ends = [each["passage"][0] - 1 for each in batches[1:]] + [self.text.corpus.sizes.sentences]
        for rows, end in zip(batches, ends, strict=True):
            yield rows, (rows["passage"][0], end)


@dataclass(frozen=True)
class Topics:
    """They count from 1, the largest first. `weights` has a row for each of `passages.listed`."""

    passages: Passages
    # Each topic's words, the heaviest first.
    words: list[list[str]]
    stability: list[float]
    weights: Matrix

    @classmethod
    def of(cls, passages: Passages, count: int) -> Topics:
        session = passages.text.session
        _check_size(passages, count)
        fitted = passages.listed.filter("is_fitted")
        counts = session.duckdb.stage(passages.counts())
        terms, vocabulary = _terms(passages, counts, fitted.height, count)
        matrix = passages.matrix(fitted, counts, terms, len(vocabulary))
        halves = [matrix[rows] for rows in _halves(fitted["draw"].to_numpy())]
        work = [(matrix, _ROUNDS), *((half, _ROUNDS_OF_A_HALF) for half in halves)]
        # Sums come out the same only on the same number of threads.
        with threadpool_limits(1), warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            (model, weights), *others = _fits(work, count, session.limits.threads)
            if fitted.height < passages.listed.height:
                weights = _measured(passages, model, terms)
        factors = model.components_
        weights *= factors.sum(axis=1)
        tokens = passages.listed["tokens"].to_numpy() / weights.sum(axis=1).clip(1e-12)
        sizes = np.einsum("p,pt->t", tokens, weights)
        order = [each for each in np.argsort(-sizes, kind="stable") if sizes[each] > 0]
        words = [vocabulary.gather(_heaviest(each)).to_list() for each in factors[order]]
        refits = [(half, each.components_) for half, (each, _) in zip(halves, others, strict=True)]
        return cls(passages, words, _stability(factors[order], refits), weights[:, order])

    def mention(self, asked: int) -> None:
        listed, label = self.passages.listed, self.passages.text.label
        fitted, empty = int(listed["is_fitted"].sum()), int((~self.weights.any(axis=1)).sum())
        said = (
            f"Found {counted(len(self.words), 'topic')} in {listed.height:,} passages of {label}."
        )
        if len(self.words) < asked:
            said += f" Its words do not vary enough for {asked}."
        if fitted < listed.height:
            said += f" They were fitted to a random {fitted:,}, and then measured in all."
        if empty:
            said += f" Left out {counted(empty, 'passage')} with none of their words."
        notice(said)
        if unstable := [str(k) for k, each in enumerate(self.stability, 1) if each < STABLE]:
            which = "Topic {} is" if len(unstable) == 1 else "Topics {} are"
            warn(
                f"{which.format(', '.join(unstable))} not stable: most of the first words do not "
                f"come back together in half of the passages. A smaller {option('count')} may help."
            )

    @cached_property
    def shares(self) -> Relation:
        """One row per passage and topic."""
        rows = self.passages.listed.select("passage", "document", "tokens")
        rows = rows.with_columns(weights=pl.Series(np.ascontiguousarray(self.weights)))
        path = self.passages.text.session.store.scratch().file("weights")
        return relation("analysis/topics/shares", weights=Files([write_scratch(rows, path)]))

    def described(self, top: int) -> Source:
        """One row per topic: its first `top` words, and its stability."""
        text = self.passages.text
        between = ", " if text.tokenizer.phrases else " "
        rows = [
            (topic, between.join(words[: top or None]), stability)
            for topic, (words, stability) in enumerate(
                zip(self.words, self.stability, strict=True), 1
            )
        ]
        columns = {"topic": "bigint", "words": "varchar", "stability": "double"}
        return text.session.table_of("topics", columns, rows)

    def word_table(self, top: int, labels: Source | None = None) -> Relation:
        topics = self.described(top)
        return relation("analysis/topics/words", shares=self.shares, topics=topics, labels=labels)

    def document_table(self, top: int, labels: Source | None = None) -> Relation:
        return relation(
            "analysis/topics/documents",
            "topic_documents",
            shares=self.shares,
            documents=self.passages.text.table("documents"),
            labels=labels,
            top=top,
        )

    def period_table(
        self, top: int, periods: Source, works: Source, labels: Source | None
    ) -> Relation:
        return relation(
            "analysis/topics/periods",
            shares=self.shares,
            topics=self.described(top),
            periods=periods,
            works=works,
            labels=labels,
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
            is_grouped=labels is not None,
        )


def usual_stop_words(
    texts: Sequence[Text], unit: Unit, given: Location | None = None
) -> Source | None:
    """The list that was given, or else that of the first text's language, if it has one."""
    tokenizer = texts[0].tokenizer
    if given is not None:
        return stop_list(given, texts, TokenSelection(unit, Punctuation.DROP))
    if unit.is_tag or not tokenizer.has_plain_forms:
        return None
    return language_stop_list(tokenizer.language, tokenizer, unit)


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
            f"Topics are fitted to at most {passages.most_tokens:,} tokens, which are {fitted:,} "
            f"of these passages, and {count} topics need {needed:,}. Lower {option('passage')}."
        )


def _terms(passages: Passages, counts: Source, total: int, count: int) -> tuple[Source, pl.Series]:
    """The words that topics are made of, as a table and in the order of their places."""
    text = passages.text
    # Each of very few topics fills more than the usual share of the passages.
    most = int(total * max(LARGEST_SHARE, 1.5 / count))
    terms = text.session.duckdb.stage(
        relation(
            "analysis/topics/terms",
            counts=counts,
            spellings=text.spellings(passages.unit),
            total=total,
            fewest=FEWEST_PASSAGES,
            most=most,
            most_terms=MOST_TERMS,
        )
    )
    words = text.session.duckdb.frame(relation("engine/stored", files=terms)).sort("place")["word"]
    if len(words) < 2 * count:
        raise LmsqlError(
            f"'{text.label}' has {counted(len(words), 'word')} in {FEWEST_PASSAGES} to {most:,} of "
            f"its passages, stop words aside, and {count} topics need {2 * count}. Give more "
            f"text, or lower {option('count')}."
        )
    if len(words) == MOST_TERMS:
        notice(f"Topics are made of the {MOST_TERMS:,} words that are in the most passages.")
    return terms, words


def _halves(draws: NDArray[Any]) -> list[NDArray[np.intp]]:
    """Both halves of independent splits, each by one bit of the passages' random order."""
    return [np.flatnonzero(draws >> (half // 2) & 1 == half % 2) for half in range(HALVES)]


def _fits(work: list[tuple[csr_array, int]], count: int, threads: int) -> list[tuple[NMF, Matrix]]:
    """For each matrix and number of rounds, the model and the weights of the rows."""
    with progress("Finding topics", len(work)) as advance:

        def fit(each: tuple[csr_array, int]) -> tuple[NMF, Matrix]:
            model = NMF(count, init="nndsvd", tol=_TOLERANCE, max_iter=each[1], random_state=0)
            weights = model.fit_transform(each[0])
            advance(1)
            return model, weights

        return list(in_threads(fit, work, threads, ahead=len(work)))


def _measured(passages: Passages, model: NMF, terms: Source) -> Matrix:
    """The weights of every passage, under topics that were fitted to some."""
    parts, width = [], model.components_.shape[1]
    with progress("Measuring the passages", passages.listed.height) as advance:
        for rows, span in passages.batches():
            parts.append(
                model.transform(passages.matrix(rows, passages.counts(span), terms, width))
            )
            advance(rows.height)
    return np.concatenate(parts)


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
