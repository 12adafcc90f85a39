"""Training an n-gram model."""

from collections.abc import Sequence
from typing import Annotated, Unpack

from lmsql.commands.declaration import command
from lmsql.commands.shared import (
    TEXT_HELP,
    Discount,
    Lambda,
    ModelName,
    Order,
    OrderWeights,
    Replace,
)
from lmsql.core.choices import Smoothing, choose
from lmsql.core.errors import LmsqlError, invocation, option, require
from lmsql.core.notices import counted, warn
from lmsql.core.options import LoadOptions, TrainOptions
from lmsql.core.parameters import Argument, DataFrame, Input, Option, Stored, flattened
from lmsql.corpus.opening import label_of, open_text, stored_tokenizers, warn_of_languages
from lmsql.corpus.texts import Text
from lmsql.engine.session import Session
from lmsql.models.ngram.counting import count, with_lexicon
from lmsql.models.ngram.fitting import announce_fallbacks, fit, order_table
from lmsql.models.ngram.pruning import pruned_by_count
from lmsql.models.ngram.settings import (
    CountSettings,
    SmoothingSettings,
    file_options,
    parse_thresholds,
    parse_weights,
)
from lmsql.models.ngram.training_texts import TrainingText, sentences_among
from lmsql.models.scoring import as_read_by, dev_text
from lmsql.storage.entries import Model
from lmsql.tokenize.tokenizer import Subwords


@command(on_spark=True)
def train(
    session: Session,
    model: ModelName,
    text: Annotated[Input | Sequence[Input], Argument(TEXT_HELP, stored=Stored.TEXT)],
    *more: Annotated[Input, Argument("More texts to train on.", stored=Stored.TEXT, unset="none")],
    order: Order = 3,
    smoothing: Annotated[
        str, Option("The estimator. Add-one is add-lambda.", choices=Smoothing)
    ] = "modified-kneser-ney",
    lambda_: Lambda = None,
    weights: OrderWeights = None,
    discount: Discount = None,
    dev: Annotated[
        Input | None, Option("Held-out text to fit jelinek-mercer on.", "TEXT", stored=Stored.TEXT)
    ] = None,
    prune: Annotated[
        str | Sequence[int] | None,
        Option("Drop n-grams seen at most this often, from order 1 up.", "N,..."),
    ] = None,
    replace: Replace = False,
    **options: Unpack[TrainOptions],
) -> DataFrame:
    """Train an n-gram model, on one text or on several together.

    The result has a row for each order, with its parameters.

    >>> db.train("kn3", "frankenstein:train", order=3, replace=True)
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
        trained = pruned_by_count(session, trained, smoother.prune, folder)
    session.commit(lambda manifest: manifest.with_entry(trained, replace=replace))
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
    is_subwords = isinstance(first.tokenizer, Subwords)
    for text in opened:
        if text.tokenizer.name != first.tokenizer.name and not is_subwords:
            raise LmsqlError(
                f"'{first.label}' has the {first.tokenizer.name} tokenizer, and '{text.label}' "
                f"the {text.tokenizer.name} tokenizer. Add them with the same "
                f"{option('tokenizer')}."
            )
        if differing := [e for e in text.tokenizer.differences(first.tokenizer) if e != "language"]:
            warn(
                f"'{text.label}' has another {option(differing[0])} than '{first.label}'. It "
                f"keeps its sentences, and gets the tokens that '{first.label}' would."
            )
        if repeated := sentences_among(text, [*map(TrainingText.of, texts)]):
            warn(
                f"{counted(repeated, 'sentence')} of '{text.label}' also came in an earlier text. "
                "Counting twice upsets the discounts; to weight a text, use "
                f"{invocation('mix')}."
            )
        texts.append(as_read_by(first.tokenizer, text))
    return texts
