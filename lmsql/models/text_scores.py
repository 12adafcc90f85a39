"""A model's scores of a text: in words, in total, and where they are 0."""

from lmsql.core.notices import warn
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import Input
from lmsql.corpus.load.opening import open_text
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation
from lmsql.engine.session import Session
from lmsql.models.interface import LanguageModel
from lmsql.models.scoring_checks import scorable


def text_for(session: Session, model: LanguageModel, name: Input, options: LoadOptions) -> Text:
    """A text to score. A file is tokenized as the model's own text was."""
    return scorable(model, open_text(session, name, options, model.entry.tokenizer))


def in_words(predictions: Source, model: LanguageModel, text: Text) -> Relation:
    return relation(
        "scoring/scored_words",
        scored=predictions,
        tokens=text.tokens(model.entry.reading.unit).stream,
        spellings=text.spellings(model.entry.reading.unit),
        sentences=text.sentences,
    )


def totals(predictions: Source, *keys: str) -> Relation:
    return relation("scoring/totals", scored=predictions, keys=keys)


def explain_zeros(predictions: Source, model: LanguageModel, text: Text, zeros: int) -> None:
    impossible = relation(
        "scoring/impossible",
        scored=predictions,
        tokens=text.tokens(model.entry.reading.unit).stream,
        spellings=text.spellings(model.entry.reading.unit),
        boundaries=model.entry.boundaries,
        n=max(model.entry.order, 1),
        top=3,
    )
    first = ", ".join(f'"{row["ngram"]}"' for row in text.session.engine.rows(impossible))
    warn(
        f"'{model.name}' gives probability 0 to {zeros:,} of the predictions in {text.label}, "
        f"so the perplexity is infinite. First: {first}. {model.remedy_for_zeros}"
    )
