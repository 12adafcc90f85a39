"""Measuring models on whole texts."""

from collections.abc import Sequence
from typing import Annotated, Unpack

from lmsql.commands.declaration import command
from lmsql.commands.shared import Seed
from lmsql.core.notices import warn
from lmsql.core.options import (
    LoadOptions,
)
from lmsql.core.parameters import Argument, DataFrame, Input, Option, Stored, flattened
from lmsql.engine.relations import relation, stacked
from lmsql.engine.session import Session
from lmsql.models.evaluation import perplexity as perplexity_module
from lmsql.models.evaluation.bits_per_byte import with_bits_per_byte
from lmsql.models.evaluation.perplexity import log_test_use
from lmsql.models.evaluation.scores import explain_zeros, totals
from lmsql.models.scoring_checks import (
    require_engine_for,
    require_probabilities,
    warn_if_incomparable,
)
from lmsql.models.textbook.answers import perplexity_in_words


@command(on_spark=True, has_textbook=True)
def perplexity(
    session: Session,
    *names: Annotated[
        Input | Sequence[Input],
        Argument(
            "Models, then corpora, parts or files.",
            "MODEL... TEXT",
            stored=Stored.MODEL | Stored.TEXT,
        ),
    ],
    interval: Annotated[bool, Option("Add 95% bounds, and differences from the first.")] = False,
    accuracy: Annotated[bool, Option("Add top-1 and top-5 next-word accuracy.")] = False,
    bits_per_byte: Annotated[
        bool, Option("Add the measure that compares character, subword and neural models.")
    ] = False,
    seed: Seed = 0,
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """Measure how well models predict texts.

    >>> db.perplexity("kn3", "frankenstein:test", "monte-cristo")
    """
    models, locations = perplexity_module.models_and_texts(session, flattened(names))
    for model in models:
        require_probabilities(model)
        require_engine_for(model)
    pairs = perplexity_module.model_text_pairs(session, models, locations, options, bits_per_byte)
    further = {"interval": interval, "accuracy": accuracy, "bits_per_byte": bits_per_byte}
    session.explain_in_words(lambda: perplexity_in_words(pairs, **further))
    scores = [model.scores(text) for model, text in pairs]
    figures = [
        relation(
            "models/scoring/perplexity",
            totals=totals(each),
            place=place,
            model=model.name,
            text=text.label,
        )
        for place, (each, (model, text)) in enumerate(zip(scores, pairs, strict=True))
    ]
    rows = stacked("perplexities", figures)
    texts = len(locations)
    groups = perplexity_module.resampled_groups(pairs, texts, seed) if interval else None
    if groups is not None:
        rows = perplexity_module.with_intervals(rows, groups, scores, texts)
    if accuracy:
        rows = relation(
            "models/evaluation/with_accuracy",
            rows=rows,
            accuracies=perplexity_module.accuracies(pairs),
        )
    if bits_per_byte:
        rows = with_bits_per_byte(rows, pairs, scores, texts, groups)
    result = session.answer(relation("engine/in_place", rows=rows))
    for each, (model, text), zeros in zip(scores, pairs, result["zeros"], strict=True):
        if zeros:
            explain_zeros(each, model, text, zeros)
    for row in result.filter(predictions=0).iter_rows(named=True):
        warn(f"{row['text']} has only punctuation, which '{row['model']}' does not predict.")
    warn_if_incomparable(session, models, by_the_byte=bits_per_byte)
    measured = zip(pairs, result["perplexity"], strict=True)
    log_test_use(session, [(model.name, text, figure) for (model, text), figure in measured])
    return result
