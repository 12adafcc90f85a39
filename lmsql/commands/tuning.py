"""Comparing models on dev text."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Annotated, Unpack

from lmsql.commands.declaration import command
from lmsql.commands.shared import (
    Discount,
    Lambda,
    ModelName,
    OrderWeights,
    Replace,
    Seed,
    TextName,
    Top,
)
from lmsql.core.choices import Axis, Smoothing, choose
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.escaping import one_line
from lmsql.core.notices import notice, warn, without_repeats
from lmsql.core.options import ChartOptions, TrainOptions
from lmsql.core.parameters import DataFrame, Input, Option, Stored
from lmsql.core.symbols import LARGEST_ORDER
from lmsql.corpus.opening import label_of
from lmsql.engine.session import Session, known_frame
from lmsql.models.evaluation.trials import (
    Scorer,
    axis_steps,
    check_held_out,
    curve_points,
    curve_smoother,
    fitted,
    size_samples,
    train_and_dev,
)
from lmsql.models.evaluation.tune import (
    Candidate,
    GivenValues,
    announce_best,
    candidate_table,
    searches,
    try_search,
)
from lmsql.models.ngram.counting import count, with_lexicon
from lmsql.models.ngram.fitting import announce_fallbacks
from lmsql.models.ngram.settings import (
    CountSettings,
    file_options,
    parse_numbers,
    parse_orders,
    parse_weights,
)
from lmsql.models.scoring import UNNAMED
from lmsql.output.charts.figure import Figure
from lmsql.storage.entries import Model

_Dev = Annotated[Input, Option("Held-out text, such as book:dev.", "TEXT", stored=Stored.TEXT)]
_Numbers = float | str | Iterable[float] | None


class _CurveOptions(ChartOptions, TrainOptions, total=False):
    """Of a curve."""


@command()
@without_repeats()
def tune(
    session: Session,
    model: ModelName,
    text: TextName,
    *,
    dev: _Dev,
    order: Annotated[
        int | str | Iterable[int] | None,
        Option("The orders to try, such as 2,4 or 2-6.", "N,...", unset="2-5"),
    ] = None,
    smoothing: Annotated[
        str | Iterable[str] | None,
        Option(
            "The estimators to try.", "NAME,...", unset="all but jelinek-mercer and stupid-backoff"
        ),
    ] = None,
    lambda_: Annotated[_Numbers, Option("The lambdas to try.", "X,...", unset="searched")] = None,
    discount: Annotated[
        _Numbers, Option("The discounts to try.", "X,...", unset="searched")
    ] = None,
    weights: OrderWeights = None,
    top: Top = 0,
    replace: Replace = False,
    **options: Unpack[TrainOptions],
) -> DataFrame:
    """Find and store the model that does best on dev text.

    It searches the order, the estimator and its parameters for the lowest perplexity over known
    words, and lists every candidate.

    >>> db.tune("tuned", "frankenstein:train", dev="frankenstein:dev", order="2,3", top=10)
    """
    fixed = GivenValues(
        [] if lambda_ is None else parse_numbers(lambda_, "lambda_"),
        [] if discount is None else parse_numbers(discount, "discount"),
        None if weights is None else parse_weights(weights),
    )
    usual = len(fixed.weights) if fixed.weights else "2-5"
    orders = parse_orders(usual if order is None else order, "order")
    planned = searches(orders, smoothing, fixed, label_of(dev))
    loading = file_options(options)
    counting = CountSettings.of(orders[-1], options)
    session.claim(model, Model, replace)
    source, held_out = train_and_dev(session, text, dev, loading)
    folder = session.new_folder()
    counts = count(source, with_lexicon(counting, source), folder)
    check_held_out(model, counts, held_out)
    scorer = Scorer.of(counts, held_out)
    found = session.duckdb.each(partial(try_search, model, counts, scorer), planned, "Tuning")
    candidates = sorted((each for some in found for each in some), key=Candidate.rank)
    best = candidates[0]
    if math.isinf(best.perplexity):
        raise LmsqlError(
            f"Every candidate gives probability 0 to a known word of {held_out.label}, so none "
            f"is best. Add a smoothed one, such as {option('smoothing', 'modified-kneser-ney')}."
        )

    chosen = fitted(model, counts, best.order, best.smoother, held_out)
    for n in range(best.order + 1, counting.order + 1):
        session.store.discard(folder.path.glob(f"counts_{n}-*"))
    is_stored = session.commit(lambda manifest: manifest.with_entry(chosen, replace=replace))
    announce_fallbacks(chosen)
    if is_stored:
        announce_best(model, candidates, top)
    return candidate_table(candidates[: top or None])


@command()
@without_repeats()
def curve(
    session: Session,
    text: TextName,
    *,
    dev: _Dev,
    by: Annotated[str, Option("What to vary.", choices=Axis)] = "order",
    values: Annotated[
        _Numbers, Option("The orders, percentages of the text or lambdas to try.", "X,...")
    ] = None,
    order: Annotated[
        int | None,
        Option(
            "The models' order; by order, the highest.",
            least=1,
            most=LARGEST_ORDER,
            unset="3; by order, 5",
        ),
    ] = None,
    smoothing: Annotated[
        str | None,
        Option(
            "The estimator.", choices=Smoothing, unset="modified-kneser-ney; by lambda, add-lambda"
        ),
    ] = None,
    lambda_: Lambda = None,
    discount: Discount = None,
    seed: Seed = 0,
    **options: Unpack[_CurveOptions],
) -> DataFrame:
    """Plot train against dev perplexity, over known words.

    Every model has the vocabulary of the whole text, and none is stored. `chart` draws the curve,
    as .svg, .png, .pdf, .html or .vl.json.

    >>> db.curve("frankenstein:train", dev="frankenstein:dev", by="size")
    """
    axis, figure = choose(Axis, by), Figure.taken_from(session, options)
    smoother = curve_smoother(axis, smoothing, lambda_, discount, label_of(dev))
    loading = file_options(options)
    counting = CountSettings.of(
        (5 if axis is Axis.ORDER else 3) if order is None else order, options
    )
    steps: list[float] = []
    orders = [counting.order]
    if axis is Axis.ORDER:
        require(
            order is None or values is None,
            f"By order, give {option('order')} or {option('values')}, not both.",
        )
        orders = parse_orders(f"1-{counting.order}" if values is None else values, "values")
    else:
        steps = axis_steps(axis, values, smoother)
    smoothers = [replace(smoother, lambda_=each) for each in steps if axis is Axis.LAMBDA]
    source, held_out = train_and_dev(session, text, dev, loading)
    counting = with_lexicon(replace(counting, order=orders[-1]), source)
    counts = count(source, counting, session.store.scratch())
    check_held_out(UNNAMED, counts, held_out)

    if axis is Axis.ORDER:
        points = curve_points(counts, held_out, [smoother], orders)
    elif axis is Axis.LAMBDA:
        found = curve_points(counts, held_out, smoothers, orders)
        points = [(step, train, dev) for step, (_, train, dev) in zip(steps, found, strict=True)]
    else:
        points = [
            (sample.text.sizes.tokens, train, dev)
            for sample in size_samples(counts, steps, seed)
            for _, train, dev in curve_points(sample, held_out, [smoother], orders)
        ]
    notice(
        f"Both columns are perplexity_known, for {smoother.smoothing}"
        f"{'' if axis is Axis.ORDER else f' of order {counting.order}'} over the same "
        f"{counts.outcomes:,} outcomes. Unknown words are left out."
    )
    if any(math.isinf(figure) for point in points for figure in point):
        warn("Where a known word has probability 0, the perplexity is infinite and is not drawn.")
    kind = "double" if axis is Axis.LAMBDA else "bigint"
    columns = {"value": kind, "train_perplexity": "double", "dev_perplexity": "double"}
    table = known_frame(columns, points)
    if figure:
        from lmsql.output.charts.curve import Curve, curve_chart

        subtitle = one_line(f"Trained on {label_of(text)}, with {label_of(dev)} held out.")
        figure.draw(curve_chart(Curve.of(table, axis), subtitle))
    return table
