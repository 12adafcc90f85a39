"""The `perplexity` command."""

from collections.abc import Sequence
from typing import Unpack

from lmsql.core.errors import require
from lmsql.core.frames import DataFrame
from lmsql.core.notices import warn, without_repeats
from lmsql.corpus.load.opening import Input, flattened, open_text
from lmsql.corpus.load.retokenizing import cut_by
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, stacked, values
from lmsql.engine.session import Session
from lmsql.evaluation.bits_per_byte import with_bits_per_byte
from lmsql.evaluation.evaluation_log import log_test_use
from lmsql.evaluation.intervals import Resampling, margins, resampling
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


@without_repeats()
def perplexity(
    session: Session,
    *names: Input | Sequence[Input],
    interval: bool = False,
    accuracy: bool = False,
    bits_per_byte: bool = False,
    seed: int = 0,
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """How well each model predicts each text. Name the models first, then the texts.

    `interval` adds 95% bounds, and each model's paired difference from the first. `accuracy` adds
    how often the word that came was the model's first guess, or among its first five.
    `bits_per_byte` adds the measure that crosses tokenizers, and each model cuts the text its way.
    """
    models, locations = _models_and_texts(session, flattened(names))
    for model in models:
        require_probabilities(model)
        require_engine_for(model)
    pairs = _pairs(session, models, locations, options, bits_per_byte)
    further = {"interval": interval, "accuracy": accuracy, "bits_per_byte": bits_per_byte}
    session.explain_in_words(lambda: perplexity_in_words(pairs, **further))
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
    texts = len(locations)
    groups = _resampled(pairs, texts, seed) if interval else None
    if groups is not None:
        rows = _with_intervals(rows, groups, scores, texts)
    if accuracy:
        rows = relation("evaluation/with_accuracy", rows=rows, accuracies=_accuracies(pairs))
    if bits_per_byte:
        rows = with_bits_per_byte(rows, pairs, scores, texts, groups)
    result = session.answer(relation("common/in_place", rows=rows))
    for each, (model, text), zeros in zip(scores, pairs, result["zeros"], strict=True):
        if zeros:
            explain_zeros(each, model, text, zeros)
    for row in result.filter(predictions=0).iter_rows(named=True):
        warn(f"{row['text']} has only punctuation, which '{row['model']}' does not predict.")
    warn_if_incomparable(session, models, by_the_byte=bits_per_byte)
    measured = zip(pairs, result["perplexity"], strict=True)
    log_test_use(session, [(model.name, text, figure) for (model, text), figure in measured])
    return result


def _resampled(pairs: list[tuple[LanguageModel, Text]], texts: int, seed: int) -> list[Resampling]:
    # Rows can be paired only if their models divide the text into the same sentences.
    groups: dict[tuple[int, str], list[int]] = {}
    for place, (_, text) in enumerate(pairs):
        groups.setdefault((place % texts, text.corpus.id), []).append(place)
    found = [
        resampling(pairs[places[0]][1], places, first, seed)
        for (first, _), places in groups.items()
    ]
    return list(filter(None, found))


def _with_intervals(
    rows: Relation, groups: list[Resampling], scores: list[Source], texts: int
) -> Relation:
    def costs(place: int, units: Source) -> Relation:
        return relation("evaluation/unit_costs", scored=scores[place], units=units, place=place)

    return relation(
        "evaluation/with_intervals",
        rows=rows,
        margins=margins(groups, range(len(scores)), costs),
        several=len(scores) > texts,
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


def _serves(text: Text, tokenizer: Tokenizer, recuts: bool) -> bool:
    """Standard input cannot be read twice, so it must do for every version of the rules."""
    ours = text.tokenizer
    if text.is_stored or (text.label == "-" and not tokenizer.differences(ours)):
        return True
    return recuts and not ours.can_match(tokenizer) and ours.finds_same_sentences(tokenizer)


def _pairs(
    session: Session,
    models: list[LanguageModel],
    locations: list[Input],
    options: LoadOptions,
    recuts: bool,
) -> list[tuple[LanguageModel, Text]]:
    """A file is read once for each tokenizer that the models have.

    If it `recuts`, any text's sentences serve models of every kind of token, and can be paired.
    """
    texts: dict[tuple[Tokenizer, int], Text] = {}
    for place, location in enumerate(locations):
        opened = None
        for tokenizer in dict.fromkeys(model.entry.tokenizer for model in models):
            if opened is None or not _serves(opened, tokenizer, recuts):
                opened = open_text(session, location, options, tokenizer)
            is_foreign = recuts and not tokenizer.can_match(opened.tokenizer)
            texts[tokenizer, place] = cut_by(opened, tokenizer) if is_foreign else opened
    pairs = [
        (m, texts[m.entry.tokenizer, place]) for m in models for place in range(len(locations))
    ]
    return [(model, scorable(model, text)) for model, text in pairs]
