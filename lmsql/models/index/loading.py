"""Giving a model its index, and opening it to be asked with no engine."""

from typing import TYPE_CHECKING

from lmsql.core.errors import LmsqlError, option
from lmsql.core.forks import require_polars
from lmsql.core.notices import notice
from lmsql.engine.session import Session
from lmsql.models.kinds import model_of
from lmsql.storage.entries import Model
from lmsql.storage.manifest import Manifest

if TYPE_CHECKING:
    from lmsql.models.index.loaded import LoadedModel


def loaded(session: Session, entry: Model) -> "LoadedModel":
    """It builds the index if there is none."""
    from lmsql.models.index.loaded import LoadedModel, opened

    require_only_ngrams(session, entry)
    if not (files := entry.index_files()) or not session.store.has_all(files):
        require_polars()
        if session.store.is_writable:
            notice(f"Building the index of '{entry.name}', once.")
            entry = committed(session, indexed(session, entry))
        else:
            notice("The warehouse is read-only, so this index is temporary, and cannot be pickled.")
            entry = indexed(session, entry, temporary=True)
    is_probability = model_of(session, entry.with_index(None)).is_probability
    return opened(LoadedModel(session.store.root, entry, is_probability), verify=True)


def require_only_ngrams(session: Session, entry: Model) -> None:
    model = model_of(session, entry)
    for network in model.networks:
        raise LmsqlError(
            f"'{network}' is a neural model, so no index can hold it, and `load` and `filter` "
            f"need one. Use `score`, which also scores {option('by', 'document')}."
        )
    for cache in model.caches:
        raise LmsqlError(
            f"'{entry.name}' mixes in {cache}, which learns from the text as it is read, so no "
            f"index can hold it. Use `score`, or mix the models without {option('cache', True)}."
        )


def indexed(session: Session, entry: Model, *, temporary: bool = False) -> Model:
    from lmsql.models.index.building import build_index

    new_folder = session.store.scratch if temporary else session.new_folder
    return entry.with_index(
        lambda each: build_index(model_of(session, each).ngram_estimates(), new_folder())
    )


def committed(session: Session, entry: Model) -> Model:
    def change(manifest: Manifest) -> Manifest:
        current = manifest.find(entry.name)
        if not isinstance(current, Model) or current.with_index(None) != entry.with_index(None):
            raise LmsqlError(
                f"'{entry.name}' was dropped or replaced while this command ran. Run it again."
            )
        return manifest.with_entry(entry, replace=True)

    session.commit(change)
    return entry
