"""The `curve` command."""

import math
from collections.abc import Iterator
from dataclasses import replace

from lmsql.core.choices import Axis, Smoothing, SplitUnit, choose
from lmsql.core.errors import option, require
from lmsql.corpus.parts import shuffled
from lmsql.corpus.texts import Text
from lmsql.engine.relations import relation
from lmsql.models.evaluation.trials import (
    Numbers,
    Scorer,
    fitted,
    parse_numbers,
    passes,
    require_perplexity,
)
from lmsql.models.ngram.counting import Counts, count
from lmsql.models.ngram.estimators import ESTIMATORS
from lmsql.models.ngram.settings import SmoothingSettings
from lmsql.models.scoring_checks import UNNAMED

# A value, and the perplexity of the training text and of the dev text.
Point = tuple[float, float, float]

_PERCENTAGES = [100 / 2**halvings for halvings in range(7)]
_ADDED = [10.0**power for power in range(-6, 2)]
_WEIGHTS = [0.05, *(tenths / 10 for tenths in range(1, 10)), 0.95]


def curve_smoother(
    axis: Axis, smoothing: str | None, lambda_: float | None, discount: float | None, dev: str
) -> SmoothingSettings:
    usual = Smoothing.ADD_LAMBDA if axis is Axis.LAMBDA else Smoothing.MODIFIED_KNESER_NEY
    name = usual if smoothing is None else choose(Smoothing, smoothing)
    require_perplexity(name)
    takes = ESTIMATORS[name].options
    if axis is Axis.LAMBDA:
        require("lambda" in takes, f"{name} has no lambda. Use add-lambda or interpolation.")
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
        return parse_numbers(usual if values is None else values, option("values"))
    steps = parse_numbers(_PERCENTAGES if values is None else values, option("values"))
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


def labelled_points(values: list[float], points: list[Point]) -> list[Point]:
    return [(value, train, dev) for value, (_, train, dev) in zip(values, points, strict=True)]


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
