"""The one place that knows which class serves an entry of the manifest."""

from lmsql.engine.session import Session
from lmsql.models.index.model import IndexedModel
from lmsql.models.interface import LanguageModel
from lmsql.models.mixture.model import Mixture
from lmsql.models.neural.model import NeuralModel
from lmsql.models.ngram.model import NgramModel
from lmsql.storage.entries import Model, Origin


def open_model(session: Session, name: str) -> LanguageModel:
    return model_of(session, session.manifest.model(name))


def model_of(session: Session, entry: Model) -> LanguageModel:
    if entry.index_files():
        return IndexedModel(session, entry, model_of(session, entry.with_index(None)))
    if entry.origin is Origin.MIXED:
        return mixture_of(session, entry)
    if entry.origin is Origin.NEURAL:
        return NeuralModel(session, entry)
    return NgramModel(session, entry)


def mixture_of(session: Session, entry: Model) -> Mixture:
    members = [model_of(session, each.model) for each in entry.components if each.model]
    return Mixture(session, entry, members)
