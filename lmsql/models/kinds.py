"""The one place that knows which class serves an entry of the manifest."""

from lmsql.engine.session import Session
from lmsql.models.interface import LanguageModel
from lmsql.models.mixture.model import Mixture
from lmsql.models.ngram.model import NgramModel
from lmsql.storage.entries import Model, Origin


def open_model(session: Session, name: str) -> LanguageModel:
    return model_of(session, session.manifest.model(name))


def model_of(session: Session, entry: Model) -> LanguageModel:
    return (
        mixture_of(session, entry) if entry.origin is Origin.MIXED else NgramModel(session, entry)
    )


def mixture_of(session: Session, entry: Model) -> Mixture:
    members = [model_of(session, each.model) for each in entry.components if each.model]
    return Mixture(session, entry, members)
