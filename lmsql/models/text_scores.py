"""The probability of every prediction in a text."""

from collections.abc import Callable
from functools import partial

from lmsql.core.notices import warn
from lmsql.corpus.load.opening import Input, open_text
from lmsql.corpus.shift import Shift, shards_for
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation
from lmsql.engine.session import Session
from lmsql.models.mixture.model import members
from lmsql.models.mixture.text_scores import MixedText
from lmsql.models.ngram.estimates import Estimates
from lmsql.models.scoring_checks import scorable
from lmsql.storage.entries import Model, Origin
from lmsql.text.options import LoadOptions


def text_for(session: Session, model: Model, name: Input, options: LoadOptions) -> Text:
    """A text to score. A file is cut as the model's own text was."""
    return scorable(model, open_text(session, name, options, model.tokenizer))


def scored_query(model: Model, text: Text) -> Relation:
    """One row per prediction: sentence, position, word (an id), matched and probability."""
    if model.origin is Origin.MIXED:
        mixed = MixedText.of(model, text, [scored_query(each, text) for each in members(model)])
        return mixed.scored(mixed.whole())
    estimates = Estimates(text.session, model, detailed=False)
    predictions = _shift(estimates, text).rows()
    return _scored(estimates, predictions, None, None)


def scored(model: Model, text: Text) -> Source:
    """The rows of `scored_query`, computed once and a shard at a time."""
    session = text.session
    if session.explaining:
        return scored_query(model, text)
    if model.origin is Origin.MIXED:
        mixed = mixed_text(model, text)
        return session.engine.gather([*map(mixed.scored, mixed.blocks())], f"Mixing {model.name}")
    estimates = Estimates(session, model, detailed=False)
    return by_shard(estimates, text, partial(_scored, estimates))


def by_shard(
    estimates: Estimates, text: Text, query: Callable[[Source, int | None, Source], Relation]
) -> Source:
    """The rows of a query on predictions, a shard of the model, and the model's unigrams."""
    session, shift = text.session, _shift(estimates, text)
    count = max(estimates.shards, shards_for(text.sizes.tokens))
    if count == 1 or session.explaining or session.is_distributed:
        return session.reused(query(shift.rows(), None, estimates.unigrams))
    shards = shift.shards(count, placed=True)
    unigrams = session.engine.stage(estimates.unigrams)
    pieces = [query(rows, shard, unigrams) for shard, rows in shards.items()]
    return session.engine.gather(pieces, f"Scoring {text.label}")


def mixed_text(mixture: Model, text: Text) -> MixedText:
    """A text once each model of a mixture has scored it."""
    return MixedText.of(mixture, text, [scored(each, text) for each in members(mixture)])


def in_words(predictions: Source, model: Model, text: Text) -> Relation:
    return relation(
        "scoring/scored_words",
        scored=predictions,
        tokens=text.table("tokens"),
        spellings=text.spellings(model.reading.unit),
        sentences=text.sentences,
    )


def totals(predictions: Source, *keys: str) -> Relation:
    return relation("scoring/totals", scored=predictions, keys=keys)


def explain_zeros(predictions: Source, model: Model, text: Text, zeros: int) -> None:
    impossible = relation(
        "scoring/impossible",
        scored=predictions,
        tokens=text.table("tokens"),
        spellings=text.spellings(model.reading.unit),
        boundaries=model.boundaries,
        n=model.order,
        top=3,
    )
    first = ", ".join(f'"{row["ngram"]}"' for row in text.session.engine.rows(impossible))
    warn(
        f"'{model.name}' gives probability 0 to {zeros:,} of the predictions in {text.label}, "
        f"so the perplexity is infinite. First: {first}. {_remedy_for_zeros(model)}"
    )


def _remedy_for_zeros(model: Model) -> str:
    if model.smoothing == "mle":
        return "Smooth the model, for one with --smoothing modified-kneser-ney."
    if not model.open_vocabulary and model.origin is not Origin.MIXED:
        return "The model has no <UNK>; perplexity_known leaves unknown words out."
    return "Mix it with a smoothed model that has <UNK>, and give that some weight."


def _shift(estimates: Estimates, text: Text) -> Shift:
    model = estimates.model
    return Shift.of(text, model.reading, estimates.vocabulary, model.order, model.boundaries)


def _scored(
    estimates: Estimates, predictions: Source, shard: int | None, unigrams: Source | None
) -> Relation:
    steps = estimates.steps(predictions, estimates.orders(shard, predictions), unigrams)
    return relation("scoring/scored", steps=steps, n=estimates.model.order)
