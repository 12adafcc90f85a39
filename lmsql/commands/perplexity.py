"""Measuring models on whole texts."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated, Unpack

from lmsql.commands.choosing import Where, chosen
from lmsql.commands.declaration import command
from lmsql.commands.shared import SampleBy
from lmsql.core.errors import DamageError, option, require
from lmsql.core.notices import counted, notice, warn, without_repeats
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import Argument, DataFrame, Input, Option, Stored, flattened
from lmsql.corpus.load.retokenizing import retokenized
from lmsql.corpus.opening import open_text
from lmsql.corpus.parts import Role
from lmsql.corpus.texts import Text
from lmsql.engine.relations import relation, stacked
from lmsql.engine.session import Session
from lmsql.models.evaluation.bits_per_byte import with_bits_per_byte
from lmsql.models.evaluation.intervals import sampled_rows, with_intervals
from lmsql.models.interface import LanguageModel
from lmsql.models.kinds import model_of
from lmsql.models.scoring import (
    explain_zeros,
    require_engine_for,
    require_probabilities,
    scorable,
    totals,
    warn_if_incomparable,
)
from lmsql.storage.entries import Model
from lmsql.storage.evaluations import Evaluation, record, recorded
from lmsql.tokenize.tokenizer import Tokenizer


@command(on_spark=True, has_textbook=True)
@without_repeats()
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
    interval: Annotated[
        bool, Option("Add 95% bounds, and differences from the first model.")
    ] = False,
    accuracy: Annotated[bool, Option("Add top-1 and top-5 next-word accuracy.")] = False,
    bits_per_byte: Annotated[
        bool, Option("Add the measure that compares character, subword and neural models.")
    ] = False,
    where: Where = None,
    sample_by: SampleBy = None,
    seed: Annotated[int, Option("Changes nothing, since nothing is drawn at random.")] = 0,
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """Measure how well models predict texts.

    >>> db.perplexity("kn3", "frankenstein:test", "monte-cristo")
    """
    require(
        interval or sample_by is None,
        f"{option('sample_by')} is for intervals. Add {option('interval', True)}.",
    )
    models, locations = _models_and_texts(session, flattened(names))
    for model in models:
        require_probabilities(model)
        require_engine_for(model)
    pairs = _pairs(session, models, locations, where, options, bits_per_byte)

    def textbook() -> str:
        from lmsql.models.textbook import perplexity_in_words

        further = {"interval": interval, "accuracy": accuracy, "bits_per_byte": bits_per_byte}
        return perplexity_in_words(pairs, **further)

    session.explain_in_words(textbook)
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
    rows, texts = stacked("perplexities", figures), len(locations)
    groups = sampled_rows(pairs, texts, sample_by) if interval else None
    if groups is not None:
        rows = with_intervals(rows, groups, scores, texts)
    if accuracy:
        guessed = [model.guesses(text) for model, text in pairs]
        rows = relation("models/evaluation/with_accuracy", rows=rows, guessed=guessed)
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
    _log_test_use(session, [(model.name, text, figure) for (model, text), figure in measured])
    return result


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


def _pairs(
    session: Session,
    models: list[LanguageModel],
    locations: list[Input],
    where: str | None,
    options: LoadOptions,
    retokenize: bool,
) -> list[tuple[LanguageModel, Text]]:
    """A file is read once for each tokenizer that the models have.

    With `retokenize`, one set of sentences serves every kind of token, so rows can be paired.
    """
    texts: dict[tuple[Tokenizer, int], Text] = {}
    for place, location in enumerate(locations):
        opened = None
        for tokenizer in dict.fromkeys(model.entry.tokenizer for model in models):
            if opened is None or not _can_reuse(opened, tokenizer, retokenize):
                whole = open_text(session, location, options, tokenizer)
                # Some of a test part's documents are still a use of it.
                opened = replace(chosen(whole, where), part=whole.part)
            is_foreign = retokenize and not tokenizer.can_match(opened.tokenizer)
            texts[tokenizer, place] = retokenized(opened, tokenizer) if is_foreign else opened
    pairs = [
        (m, texts[m.entry.tokenizer, place]) for m in models for place in range(len(locations))
    ]
    return [(model, scorable(model, text)) for model, text in pairs]


def _can_reuse(text: Text, tokenizer: Tokenizer, retokenize: bool) -> bool:
    """Standard input cannot be read twice, so it must do for every version of the rules."""
    ours = text.tokenizer
    if text.is_stored or (text.label == "-" and not tokenizer.differences(ours)):
        return True
    return retokenize and not ours.can_match(tokenizer) and ours.finds_same_sentences(tokenizer)


def _log_test_use(session: Session, results: Sequence[tuple[str, Text, float | None]]) -> None:
    """Each result is a model's name, a text and the perplexity."""
    now = datetime.now(UTC).replace(tzinfo=None).isoformat()
    uses = [
        Evaluation(
            now, model, text.label, str(figure or "nan"), text.part.tables["sentences"][0].path
        )
        for model, text, figure in results
        if text.part and text.part.role == Role.TEST
    ]
    if not uses:
        return
    try:
        earlier = recorded(session.store.root)
    except DamageError as error:  # No score depends on the log.
        warn(f"Earlier uses of the test part cannot be counted. {error.message}")
        earlier = []
    for label, part_file in dict.fromkeys((use.text, use.part_file) for use in uses):
        if times := len({use.evaluated_at for use in earlier if use.part_file == part_file}):
            notice(
                f"{label} has been used {counted(times, 'time')} before (see the view "
                "`evaluations`). A model chosen by its test score looks better than it is: "
                "compare on a dev part, and test once."
            )
    record(session.store.root, uses)
