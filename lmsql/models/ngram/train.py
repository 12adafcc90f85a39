"""The `train` command."""

from collections.abc import Sequence
from dataclasses import replace as changed
from typing import Unpack

from lmsql.core.choices import Smoothing
from lmsql.core.errors import LmsqlError, require
from lmsql.core.frames import DataFrame
from lmsql.core.notices import counted, warn
from lmsql.core.settings import Punctuation, Reading, choose
from lmsql.core.weights import Weights, parse_weights
from lmsql.corpus.load.opening import (
    Input,
    flattened,
    label_of,
    open_text,
    stored_tokenizers,
    warn_of_languages,
)
from lmsql.corpus.query_tokens import typed_words
from lmsql.corpus.texts import Text
from lmsql.corpus.word_lists import every_word, listed_words
from lmsql.engine.session import Session, known_frame
from lmsql.models.ngram.counting import count
from lmsql.models.ngram.fitting import announce_fallbacks, fit
from lmsql.models.ngram.pruning import pruned
from lmsql.models.ngram.settings import (
    CountSettings,
    SmoothingSettings,
    TrainOptions,
    file_options,
    parse_thresholds,
)
from lmsql.models.ngram.training_texts import TrainingText, sentences_among
from lmsql.models.scoring_checks import as_read_by, dev_text
from lmsql.storage.entries import Model
from lmsql.text.options import LoadOptions
from lmsql.text.tokenize.subwords.tokenizer import Subwords


def train(
    session: Session,
    model: str,
    text: Input | Sequence[Input],
    *more: Input,
    order: int = 3,
    smoothing: str = "modified-kneser-ney",
    lambda_: float | None = None,
    weights: Weights | None = None,
    discount: float | None = None,
    dev: Input | None = None,
    prune: str | Sequence[int] | None = None,
    replace: bool = False,
    **options: Unpack[TrainOptions],
) -> DataFrame:
    """Train and store an n-gram model, on one text or on several together.

    Returns a row per order, with its parameters.
    `options` are `min_word_count`, `vocabulary_size`, `vocabulary`, `closed_vocabulary`,
    `no_boundaries`, `unknown_token`, `unit`, `punctuation`, and those that read a file.
    """
    smoother = SmoothingSettings(
        choose(Smoothing, smoothing),
        lambda_=lambda_,
        discount=discount,
        weights=None if weights is None else parse_weights(weights),
        prune=None if prune is None else parse_thresholds(prune),
        dev=None if dev is None else label_of(dev),
    )
    loading = file_options(options)
    counting = CountSettings.of(order, options)
    smoother.check_order(order)
    session.claim(model, Model, replace)
    source, *others = _read_alike(session, flattened([text, *more]), loading)
    counting = with_lexicon(counting, source, *others)
    held_out = None if dev is None else dev_text(session, dev, loading, source.tokenizer)
    folder = session.new_folder()
    trained = fit(model, count(source, counting, folder, *others), smoother, held_out)
    if smoother.prune and any(smoother.prune):
        trained = pruned(session, trained, smoother.prune, folder)
    session.commit(lambda manifest: manifest.holding(trained, replace=replace))
    announce_fallbacks(trained)
    return order_table(trained)


def _read_alike(session: Session, names: Sequence[Input], loading: LoadOptions) -> list[Text]:
    """The texts, all with the tokenizer of the first that is stored, or else of the first."""
    require(bool(names), "Name a text to train on: train kn3 book:train.")
    inherited = next(iter(stored_tokenizers(session, names)), None)
    opened = [open_text(session, names[0], loading, inherited)]
    inherited = inherited or opened[0].tokenizer
    opened += [open_text(session, name, loading, inherited) for name in names[1:]]
    first = next((text for text in opened if text.is_stored), opened[0])
    warn_of_languages([first, *opened])
    texts: list[Text] = []
    for text in opened:
        if text.tokenizer.name != first.tokenizer.name and not isinstance(
            first.tokenizer, Subwords
        ):
            raise LmsqlError(
                f"'{first.label}' has the {first.tokenizer.name} tokenizer, and '{text.label}' the "
                f"{text.tokenizer.name} tokenizer. Add them with the same --tokenizer."
            )
        if differing := [e for e in text.tokenizer.differences(first.tokenizer) if e != "language"]:
            warn(
                f"'{text.label}' has another --{differing[0]} than '{first.label}'. It keeps its "
                f"sentences, and gets the tokens that '{first.label}' would."
            )
        if repeated := sentences_among(text, [*map(TrainingText.of, texts)]):
            warn(
                f"{counted(repeated, 'sentence')} of '{text.label}' also came in an earlier text. "
                "Counting twice upsets the discounts; to weight a text, use `lmsql mix`."
            )
        texts.append(as_read_by(first.tokenizer, text))
    return texts


def with_lexicon(counting: CountSettings, text: Text, *more: Text) -> CountSettings:
    """Add the options that are read with the text's own tokenizer."""
    vocabulary, unknown_token = counting.options["vocabulary"], counting.options["unknown_token"]
    if vocabulary is not None:
        listed = listed_words(vocabulary, [text, *more], counting.reading, is_lexicon=True)
        counting = changed(counting, listed=listed)
    elif counting.options["min_word_count"] == 1 and counting.options["vocabulary_size"] is None:
        # A model knows the subwords that its text lacks too, so that no text is unknown to it.
        counting = changed(counting, listed=every_word(text, counting.reading))
    if unknown_token is not None:
        words = typed_words(
            unknown_token, text.tokenizer, Reading(counting.reading.unit, Punctuation.KEEP)
        )
        require(
            len(words) == 1,
            f"--unknown-token '{unknown_token}' is not one token to the "
            f"{text.tokenizer.name} tokenizer. Add the text with --tokenizer whitespace.",
        )
        counting = changed(counting, unknown_word=words[0])
    return counting


def order_table(model: Model) -> DataFrame:
    kinds = {bool: "boolean", int: "bigint", list: "double[]"}
    shown = {key: kinds.get(type(value), "double") for key, value in model.parameters[0].items()}
    rows = [
        [n, ngrams, *(parameters[key] for key in shown)]
        for n, (ngrams, parameters) in enumerate(
            zip(model.ngrams, model.parameters, strict=True), 1
        )
    ]
    return known_frame({"n": "bigint", "ngrams": "bigint", **shown}, rows)
