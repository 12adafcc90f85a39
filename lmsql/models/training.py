"""The `train` command."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace as changed
from typing import TYPE_CHECKING, Unpack

from lmsql.core.choices import Smoothing
from lmsql.core.errors import require
from lmsql.core.settings import Punctuation, Reading, choose
from lmsql.core.weights import Weights, parse_weights
from lmsql.corpus.loading import Input, label_of, open_text
from lmsql.corpus.texts import Text
from lmsql.corpus.typed import listed_words, typed_words
from lmsql.engine.session import Session, known_frame
from lmsql.models.counting import count
from lmsql.models.fitting import announce_fallbacks, fit
from lmsql.models.guards import dev_text
from lmsql.models.pruning import pruned
from lmsql.models.recipes import Census, CensusOptions, Recipe, TrainOptions, parse_thresholds
from lmsql.storage.entries import Model

if TYPE_CHECKING:
    import polars as pl


def train(
    session: Session,
    model: str,
    text: Input,
    *,
    order: int = 3,
    smoothing: str = "modified-kneser-ney",
    lambda_: float | None = None,
    weights: Weights | None = None,
    discount: float | None = None,
    dev: Input | None = None,
    prune: str | Sequence[int] | None = None,
    replace: bool = False,
    **options: Unpack[TrainOptions],
) -> pl.DataFrame:
    """Train and store an n-gram model. Returns a row per order, with its parameters.

    `options` are `min_word_count`, `vocabulary_size`, `vocabulary`, `closed_vocabulary`,
    `no_boundaries`, `unknown_token`, `unit`, `punctuation`, and those that read a file.
    """
    recipe = Recipe(
        choose(Smoothing, smoothing),
        lambda_=lambda_,
        discount=discount,
        weights=None if weights is None else parse_weights(weights),
        prune=None if prune is None else parse_thresholds(prune),
        dev=None if dev is None else label_of(dev),
    )
    counting, loading = CensusOptions.among(options)
    census = counting.census(order)
    recipe.check_order(order)
    session.claim(model, Model, replace)
    source = open_text(session, text, loading)
    census = with_lexicon(census, source, counting)
    held_out = None if dev is None else dev_text(session, dev, loading, source.tokenizing)
    folder = session.new_folder()
    trained = fit(model, count(source, census, folder), recipe, held_out)
    if recipe.prune and any(recipe.prune):
        trained = pruned(session, trained, recipe.prune, folder)
    session.commit(lambda manifest: manifest.holding(trained, replace=replace))
    announce_fallbacks(trained)
    return order_table(trained)


def with_lexicon(census: Census, text: Text, options: CensusOptions) -> Census:
    """Add the options that are read with the text's own tokenizer."""
    vocabulary, unknown_token = options.vocabulary, options.unknown_token
    if vocabulary is not None:
        listed = listed_words(text.session, vocabulary, text.tokenizing, census.reading)
        census = changed(census, listed=listed)
    if unknown_token is not None:
        words = typed_words(
            unknown_token, text.tokenizing, Reading(census.reading.unit, Punctuation.KEEP)
        )
        require(
            len(words) == 1,
            f"--unknown-token '{unknown_token}' is not one token to the "
            f"{text.tokenizing.tokenizer} tokenizer. Add the text with --tokenizer whitespace.",
        )
        census = changed(census, unknown_token=words[0])
    return census


def order_table(model: Model) -> pl.DataFrame:
    kinds = {bool: "boolean", int: "bigint", list: "double[]"}
    shown = {key: kinds.get(type(value), "double") for key, value in model.parameters[0].items()}
    rows = [
        [n, ngrams, *(parameters[key] for key in shown)]
        for n, (ngrams, parameters) in enumerate(
            zip(model.ngrams, model.parameters, strict=True), 1
        )
    ]
    return known_frame({"n": "bigint", "ngrams": "bigint", **shown}, rows)
