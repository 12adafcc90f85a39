"""The `perplexity` command."""

from collections.abc import Sequence
from typing import Unpack

from lmsql.core.errors import require
from lmsql.core.frames import DataFrame
from lmsql.core.notices import warn
from lmsql.corpus.load.opening import Input, flattened, open_text
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, stacked, values
from lmsql.engine.session import Session
from lmsql.evaluation.evaluation_log import log_test_use
from lmsql.evaluation.intervals import margins
from lmsql.models.interface import LanguageModel
from lmsql.models.kinds import model_of
from lmsql.models.scoring_checks import (
    require_engine_for,
    require_probabilities,
    scorable,
    warn_if_incomparable,
)
from lmsql.models.text_scores import explain_zeros, totals
from lmsql.models.textbook.answers import perplexity_in_words
from lmsql.storage.entries import Model
from lmsql.text.options import LoadOptions
from lmsql.text.tokenize.tokenizer import Tokenizer


def perplexity(
    session: Session,
    *names: Input | Sequence[Input],
    interval: bool = False,
    accuracy: bool = False,
    seed: int = 0,
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """How well each model predicts each text. Name the models first, then the texts.

    `interval` adds 95% bounds, and each model's paired difference from the first. `accuracy` adds
    how often the word that came was the model's first guess, or among its first five.
    """
    models, locations = _models_and_texts(session, flattened(names))
    for model in models:
        require_probabilities(model)
        require_engine_for(model)
    pairs = _pairs(session, models, locations, options)
    session.explain_in_words(
        lambda: perplexity_in_words(pairs, interval=interval, accuracy=accuracy)
    )
    scores = [model.scores(text) for model, text in pairs]
    figures = [
        relation(
            "scoring/perplexity",
            totals=totals(each),
            place=place,
            model=model.name,
            text=text.label,
        )
        for place, (each, (model, text)) in enumerate(zip(scores, pairs, strict=True))
    ]
    rows = stacked("perplexities", figures)
    if interval:
        rows = _with_intervals(rows, pairs, scores, len(locations), seed)
    if accuracy:
        rows = relation("evaluation/with_accuracy", rows=rows, accuracies=_accuracies(pairs))
    result = session.answer(relation("common/in_place", rows=rows))
    for each, (model, text), zeros in zip(scores, pairs, result["zeros"], strict=True):
        if zeros:
            explain_zeros(each, model, text, zeros)
    for row in result.filter(predictions=0).iter_rows(named=True):
        warn(f"{row['text']} has only punctuation, which '{row['model']}' does not predict.")
    warn_if_incomparable(session, models)
    measured = zip(pairs, result["perplexity"], strict=True)
    log_test_use(session, [(model.name, text, figure) for (model, text), figure in measured])
    return result


def _with_intervals(
    rows: Relation,
    pairs: list[tuple[LanguageModel, Text]],
    scores: list[Source],
    texts: int,
    seed: int,
) -> Relation:
    # Rows can be paired only if their models divide the text into the same sentences.
    groups: dict[tuple[int, str], dict[int, Source]] = {}
    for place, (_, text) in enumerate(pairs):
        groups.setdefault((place % texts, text.corpus.id), {})[place] = scores[place]
    found = [
        margins(pairs[min(group)][1], group, first, seed) for (first, _), group in groups.items()
    ]
    columns = {"place": "bigint", "known": "boolean", "paired": "boolean", "margin": "double"}
    return relation(
        "evaluation/with_intervals",
        rows=rows,
        margins=stacked("margins", [values("no_margins", columns, []), *filter(None, found)]),
        several=len(pairs) > texts,
        texts=texts,
    )


def _accuracies(pairs: list[tuple[LanguageModel, Text]]) -> Relation:
    columns = {"place": "bigint", "top_1_accuracy": "double", "top_5_accuracy": "double"}
    rows = [values("no_accuracies", columns, [])]
    for place, (model, text) in enumerate(pairs):
        if guessed := model.guesses(text):
            rows.append(relation("evaluation/accuracy", guessed=guessed, place=place))
    return stacked("accuracies", rows)


def _models_and_texts(
    session: Session, names: list[Input]
) -> tuple[list[LanguageModel], list[Input]]:
    require(len(names) >= 2, "Name a model, then a text: perplexity kn3 book:test.")
    manifest = session.manifest
    models = [manifest.model(str(names[0]))]
    for name in names[1:-1]:
        found = manifest.find(name) if isinstance(name, str) else None
        if not isinstance(found, Model):
            break
        models.append(found)
    return [model_of(session, each) for each in models], names[len(models) :]


def _serves(text: Text, tokenizer: Tokenizer) -> bool:
    """Standard input cannot be read twice, so it must do for every version of the rules."""
    return text.is_stored or (text.label == "-" and not tokenizer.differences(text.tokenizer))


def _pairs(
    session: Session, models: list[LanguageModel], locations: list[Input], options: LoadOptions
) -> list[tuple[LanguageModel, Text]]:
    """A file is read once for each tokenizer that the models have."""
    texts: dict[tuple[Tokenizer, int], Text] = {}
    for place, location in enumerate(locations):
        opened = None
        for tokenizer in dict.fromkeys(model.entry.tokenizer for model in models):
            if opened is None or not _serves(opened, tokenizer):
                opened = open_text(session, location, options, tokenizer)
            texts[tokenizer, place] = opened
    pairs = [
        (m, texts[m.entry.tokenizer, place]) for m in models for place in range(len(locations))
    ]
    return [(model, scorable(model, text)) for model, text in pairs]
