"""Scoring one text with many models that share their counts, and the points of `curve`."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from lmsql.core.choices import Axis, Smoothing, SplitUnit, choose
from lmsql.core.errors import LmsqlError, invocation, option, require
from lmsql.core.notices import counted, warn
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import Input
from lmsql.corpus.opening import open_text
from lmsql.corpus.parts import shuffled
from lmsql.corpus.shift import Shift, shards_for
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation
from lmsql.engine.session import Session
from lmsql.models.ngram.counting import Counts, count
from lmsql.models.ngram.estimates import Estimates
from lmsql.models.ngram.estimators import ESTIMATORS
from lmsql.models.ngram.fitting import fit
from lmsql.models.ngram.model import NgramModel
from lmsql.models.ngram.settings import SmoothingSettings, parse_numbers
from lmsql.models.scoring import UNNAMED, dev_text, refuse_test_part, scorable, totals
from lmsql.storage.entries import Model, Tables, in_shard, shard_count

# Short sentences recur in any text, and so do a few long ones.
_SHORTEST_COPY = 8
_COPIES_BY_CHANCE = 0.05

Numbers = float | str | Iterable[float]

# A value, and the perplexity of the training text and of the dev text.
Point = tuple[float, float, float]

_PERCENTAGES = [100 / 2**halvings for halvings in range(7)]
_ADDED = [10.0**power for power in range(-6, 2)]
_WEIGHTS = [0.05, *(tenths / 10 for tenths in range(1, 10)), 0.95]


@dataclass(frozen=True)
class Scorer:
    """Scores one text with many models, reading only the counts of that text's histories."""

    text: Text
    predictions: dict[int, Source]
    tables: Tables

    @classmethod
    def of(cls, counts: Counts, text: Text) -> "Scorer":
        session, counting = text.session, counts.counting
        engine, folder, tables = session.engine, session.store.scratch(), dict(counts.tables)
        vocabulary = session.files(counts.text.label, tables["vocabulary"])
        shift = Shift.of(
            text, counting.selection, vocabulary, counting.order, counting.has_boundaries
        )
        count = max(shard_count(tables[f"counts_{counting.order}"]), shards_for(text.sizes.tokens))
        shards = shift.shards(count)
        staged: list[Source] = [
            engine.stage(rows) if isinstance(rows, Relation) else rows for rows in shards.values()
        ]
        for n in range(2, counting.order + 1):
            table, narrowed = f"counts_{n}", []
            for place, (shard, wanted) in enumerate(zip(shards, staged, strict=True)):
                stored = session.files(counts.text.label, in_shard(tables[table], shard or 0))
                rows = relation("corpus/counts/wanted", rows=stored, predictions=wanted, n=n)
                narrowed += session.write(rows, folder, table, place)
            tables[table] = narrowed
        return cls(text, dict(enumerate(staged)), tables)

    def perplexities(self, model: Model, orders: Sequence[int]) -> dict[int, float]:
        """`perplexity_known` as the model's steps reach each of the orders, in one pass."""
        session = self.text.session
        estimates = Estimates(session, replace(model, tables=self.tables), detailed=False)
        by_shard = []
        for shard, rows in self.predictions.items():
            steps = estimates.steps(rows, estimates.orders(shard))
            by_shard.append(
                totals(relation("models/tuning/by_order", steps=steps, orders=orders), "n")
            )
        sums = session.engine.gather(by_shard, f"Scoring {self.text.label}")
        pooled = session.engine.rows(relation("models/tuning/pooled", totals=sums))
        if not pooled:
            raise LmsqlError(
                f"'{self.text.label}' has no word that the model knows. Use another text."
            )
        return {row["n"]: row["perplexity_known"] for row in pooled}


def passes(smoothing: Smoothing, orders: list[int]) -> list[list[int]]:
    """The orders that one pass can score. A model's lower orders are whole models themselves,
    unless they read adjusted counts or their weights were fitted together.
    """
    estimator = ESTIMATORS[smoothing]
    return [[n] for n in orders] if estimator.adjusted or "dev" in estimator.options else [orders]


def fitted(name: str, counts: Counts, order: int, smoother: SmoothingSettings, dev: Text) -> Model:
    return fit(name, counts.up_to(order), smoother, dev if smoother.dev else None)


def require_perplexity(smoothing: Smoothing) -> None:
    require(
        ESTIMATORS[smoothing].is_probability,
        f"{smoothing} has no perplexity: its scores do not sum to 1. Use another "
        f"{option('smoothing')}.",
    )


def train_and_dev(
    session: Session, text: Input, dev: Input, options: LoadOptions
) -> tuple[Text, Text]:
    source = open_text(session, text, options)
    refuse_test_part(source)
    return source, dev_text(session, dev, options, source.tokenizer)


def check_held_out(name: str, counts: Counts, dev: Text) -> None:
    """Refuse a dev text that the models cannot read, and warn if it is not new to them."""
    scorable(NgramModel(dev.session, fit(name, counts, SmoothingSettings(Smoothing.MLE))), dev)
    source = counts.text
    if source.fingerprint == dev.fingerprint:
        return
    copies = relation(
        "models/tuning/copied_sentences",
        sentences=dev.sentences,
        against=source.sentences,
        shortest=_SHORTEST_COPY,
    )
    found = dev.session.engine.row(copies)
    if found["copied"] > _COPIES_BY_CHANCE * found["sentences"]:
        warn(
            f"{dev.label} overlaps {source.label}: it copies "
            f"{counted(found['copied'], 'long sentence')}, which favours models that memorise. "
            f"{invocation('overlap')} says where."
        )


def curve_smoother(
    axis: Axis, smoothing: str | None, lambda_: float | None, discount: float | None, dev: str
) -> SmoothingSettings:
    usual = Smoothing.ADD_LAMBDA if axis is Axis.LAMBDA else Smoothing.MODIFIED_KNESER_NEY
    name = usual if smoothing is None else choose(Smoothing, smoothing)
    require_perplexity(name)
    takes = ESTIMATORS[name].options
    if axis is Axis.LAMBDA:
        require(
            "lambda" in takes,
            f"{name} has no lambda. Use add-lambda or interpolation as {option('smoothing')}.",
        )
        require(
            lambda_ is None,
            f"{option('by', 'lambda')} varies {option('lambda_')}. List those to try in "
            f"{option('values')}.",
        )
    return SmoothingSettings(
        name, lambda_=lambda_, discount=discount, dev=dev if "dev" in takes else None
    )


def axis_steps(axis: Axis, values: Numbers | None, smoother: SmoothingSettings) -> list[float]:
    if axis is Axis.LAMBDA:
        usual = _ADDED if smoother.smoothing is Smoothing.ADD_LAMBDA else _WEIGHTS
        return parse_numbers(usual if values is None else values, "values")
    steps = parse_numbers(_PERCENTAGES if values is None else values, "values")
    require(
        steps[0] > 0 and steps[-1] <= 100,
        f"By size, {option('values')} are percentages of the text, above 0 and up to 100: "
        "10,50,100.",
    )
    return steps


def curve_points(
    counts: Counts, dev: Text, smoothers: list[SmoothingSettings], orders: list[int]
) -> list[Point]:
    """For each smoother, a point for each order."""
    seen, unseen = Scorer.of(counts, counts.text), Scorer.of(counts, dev)

    def score(task: tuple[SmoothingSettings, list[int]]) -> list[Point]:
        smoother, group = task
        model = fitted(UNNAMED, counts, group[-1], smoother, dev)
        on_train, on_dev = seen.perplexities(model, group), unseen.perplexities(model, group)
        return [(n, on_train[n], on_dev[n]) for n in group]

    tasks = [
        (smoother, group) for smoother in smoothers for group in passes(smoother.smoothing, orders)
    ]
    return [point for some in dev.session.duckdb.each(score, tasks, "Scoring") for point in some]


def size_samples(whole: Counts, percentages: list[float], seed: int) -> Iterator[Counts]:
    """Nested samples of sentences, each counted over the vocabulary of the whole."""
    text, session = whole.text, whole.text.session
    vocabulary = session.files(text.label, whole.tables["vocabulary"])
    listed = relation("models/tuning/lexicon_words", vocabulary=vocabulary)
    counting = replace(whole.counting, listed=listed)
    places = session.engine.stage(shuffled(text, SplitUnit.SENTENCE, seed))
    total = text.sizes.sentences
    for size in sorted({math.ceil(total * each / 100) for each in percentages}):
        if size == total:
            yield whole
        else:
            sample = text.restricted(
                relation("models/tuning/sample", places=places, sentences=size)
            )
            # The part stays, or the scoring checks would take the sample for the whole corpus.
            yield count(replace(sample, part=text.part), counting, session.store.scratch())
