"""The `curve` command."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Unpack

from lmsql.core.choices import Axis, Smoothing, SplitUnit
from lmsql.core.errors import require
from lmsql.core.frames import DataFrame
from lmsql.core.notices import notice, warn, without_repeats
from lmsql.core.settings import choose
from lmsql.corpus.load.opening import Input, label_of
from lmsql.corpus.split import shuffled
from lmsql.corpus.texts import Text
from lmsql.engine.relations import relation
from lmsql.engine.session import Session, known_frame
from lmsql.evaluation.tuning.list_options import Numbers, parse_numbers, parse_orders
from lmsql.evaluation.tuning.trials import (
    Scorer,
    check_held_out,
    fitted,
    passes,
    require_perplexity,
    train_and_dev,
)
from lmsql.models.ngram.counting import Counts, count
from lmsql.models.ngram.estimators import ESTIMATORS
from lmsql.models.ngram.settings import CountSettings, SmoothingSettings, TrainOptions, file_options
from lmsql.models.ngram.train import with_lexicon
from lmsql.models.scoring_checks import UNNAMED

# A value, and the perplexity of the training text and of the dev text.
Point = tuple[float, float, float]

_PERCENTAGES = [100 / 2**halvings for halvings in range(7)]
_ADDED = [10.0**power for power in range(-6, 2)]
_WEIGHTS = [0.05, *(tenths / 10 for tenths in range(1, 10)), 0.95]


@without_repeats()
def curve(
    session: Session,
    text: Input,
    *,
    dev: Input,
    by: str = "order",
    values: Numbers | None = None,
    order: int | None = None,
    smoothing: str | None = None,
    lambda_: float | None = None,
    discount: float | None = None,
    seed: int = 0,
    **options: Unpack[TrainOptions],
) -> DataFrame:
    """`perplexity_known` on the training text and on `dev`, as order, size or lambda varies.

    `values` are orders, percentages of the text, or lambdas. By order, `order` is the highest.
    Every model has the vocabulary of the whole text, and none is stored.
    """
    axis = choose(Axis, by)
    smoother = _smoother(axis, smoothing, lambda_, discount, label_of(dev))
    loading = file_options(options)
    counting = CountSettings.of(
        (5 if axis is Axis.ORDER else 3) if order is None else order, options
    )
    steps: list[float] = []
    orders = [counting.order]
    if axis is Axis.ORDER:
        require(order is None or values is None, "By order, give --order or --values, not both.")
        orders = parse_orders(f"1-{counting.order}" if values is None else values, "--values")
    else:
        steps = _steps(axis, values, smoother)
    smoothers = [replace(smoother, lambda_=each) for each in steps if axis is Axis.LAMBDA]
    source, held_out = train_and_dev(session, text, dev, loading)
    counting = replace(counting, order=orders[-1])
    counting = with_lexicon(counting, source)
    counts = count(source, counting, session.store.scratch())
    check_held_out(UNNAMED, counts, held_out)

    if axis is Axis.ORDER:
        points = _points(counts, held_out, [smoother], orders)
    elif axis is Axis.LAMBDA:
        points = _labelled(steps, _points(counts, held_out, smoothers, orders))
    else:
        points = []
        for sample in _samples(counts, steps, seed):
            points += _labelled(
                [sample.text.sizes.tokens], _points(sample, held_out, [smoother], orders)
            )
    notice(
        f"Both columns are perplexity_known, for {smoother.smoothing}"
        f"{'' if axis is Axis.ORDER else f' of order {counting.order}'} over the same "
        f"{counts.outcomes:,} outcomes. Unknown words are left out."
    )
    if any(math.isinf(figure) for point in points for figure in point):
        warn("Where a known word has probability 0, the perplexity is infinite and is not drawn.")
    kind = "double" if axis is Axis.LAMBDA else "bigint"
    columns = {"value": kind, "train_perplexity": "double", "dev_perplexity": "double"}
    return known_frame(columns, points)


def _smoother(
    axis: Axis, smoothing: str | None, lambda_: float | None, discount: float | None, dev: str
) -> SmoothingSettings:
    usual = Smoothing.ADD_LAMBDA if axis is Axis.LAMBDA else Smoothing.MODIFIED_KNESER_NEY
    name = usual if smoothing is None else choose(Smoothing, smoothing)
    require_perplexity(name)
    takes = ESTIMATORS[name].options
    if axis is Axis.LAMBDA:
        require("lambda" in takes, f"{name} has no lambda. Use add-lambda or interpolation.")
        require(lambda_ is None, "--by lambda varies --lambda. List those to try in --values.")
    return SmoothingSettings(
        name, lambda_=lambda_, discount=discount, dev=dev if "dev" in takes else None
    )


def _steps(axis: Axis, values: Numbers | None, smoother: SmoothingSettings) -> list[float]:
    if axis is Axis.LAMBDA:
        usual = _ADDED if smoother.smoothing is Smoothing.ADD_LAMBDA else _WEIGHTS
        return parse_numbers(usual if values is None else values, "--values")
    steps = parse_numbers(_PERCENTAGES if values is None else values, "--values")
    require(
        steps[0] > 0 and steps[-1] <= 100,
        "By size, --values are percentages of the text, above 0 and up to 100: 10,50,100.",
    )
    return steps


def _points(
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


def _labelled(values: list[float], points: list[Point]) -> list[Point]:
    return [(value, train, dev) for value, (_, train, dev) in zip(values, points, strict=True)]


def _samples(whole: Counts, percentages: list[float], seed: int) -> Iterator[Counts]:
    """Nested samples of sentences, each counted over the vocabulary of the whole."""
    text, session = whole.text, whole.text.session
    vocabulary = session.files(text.label, whole.tables["vocabulary"])
    listed = relation("tuning/lexicon_words", vocabulary=vocabulary)
    counting = replace(whole.counting, listed=listed)
    places = session.engine.stage(shuffled(text, SplitUnit.SENTENCE, seed))
    total = text.sizes.sentences
    for size in sorted({math.ceil(total * each / 100) for each in percentages}):
        if size == total:
            yield whole
        else:
            sample = text.restricted(relation("tuning/sample", places=places, sentences=size))
            # The part stays, or the scoring checks would take the sample for the whole corpus.
            yield count(replace(sample, part=text.part), counting, session.store.scratch())
