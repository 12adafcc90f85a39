"""Opens a model as its kind. A kind's code is imported only when a model of that kind is used."""

from lmsql.engine.session import Session
from lmsql.models.interface import LanguageModel
from lmsql.models.ngram.model import NgramModel
from lmsql.storage.entries import Model, Origin


def open_model(session: Session, name: str) -> LanguageModel:
    return model_of(session, session.manifest.model(name))


def model_of(session: Session, entry: Model) -> LanguageModel:
    if entry.index_files():
        from lmsql.models.index.model import IndexedModel

        return IndexedModel(session, entry, model_of(session, entry.with_index(None)))
    if entry.origin is Origin.MIXED:
        from lmsql.models.mixture.model import Mixture

        members = [model_of(session, each.model) for each in entry.components if each.model]
        return Mixture(session, entry, members)
    if entry.origin is Origin.NEURAL:
        from lmsql.models.neural.model import NeuralModel

        return NeuralModel(session, entry)
    return NgramModel(session, entry)
