"""Building a model's lookup index or a corpus's derived tables, and loading a model."""

from typing import TYPE_CHECKING, Annotated

from lmsql.commands.declaration import command
from lmsql.commands.shared import ModelName
from lmsql.core.errors import LmsqlError, option
from lmsql.core.forks import require_polars
from lmsql.core.notices import notice
from lmsql.core.parameters import Argument, DataFrame, Option, Stored
from lmsql.engine.session import Session, known_frame
from lmsql.models.kinds import model_of, open_model
from lmsql.storage.entries import Corpus, Model
from lmsql.storage.manifest import Manifest

if TYPE_CHECKING:
    from lmsql.models.index.loaded import LoadedModel


_COLUMNS = {"name": "varchar", "bytes": "bigint", "ngrams": "bigint"}


@command()
def index(
    session: Session,
    model: Annotated[
        str, Argument("A model or a corpus.", "NAME", stored=Stored.MODEL | Stored.TEXT)
    ],
    *,
    drop: Annotated[bool, Option("Remove the index.")] = False,
) -> DataFrame:
    """Index a model for fast scoring, or a corpus for fast searching.

    score, perplexity, rerank and generate use a model's index. A corpus's is the derived tables
    that its first searches would build. Neither changes an answer.

    >>> db.index("kn3")
    """
    entry = session.manifest.entry(model.partition(":")[0])
    if isinstance(entry, Corpus):
        from lmsql.corpus.indexing import index_corpus

        size = index_corpus(session, session.manifest.text(model)[0], drop)
        return known_frame(_COLUMNS, [[entry.name, size, None]])
    files = entry.index_files()
    # One from format 1 or 2 is far slower to verify, so it is built again.
    may_stay = files and all(file.xxh3 for file in files) and not session.is_dry_run
    if drop:
        session.explain_no_sql("the index's files are taken out of the manifest")
        if files:
            entry = _committed(session, entry.with_index(None))
        else:
            notice(f"'{entry.name}' has no index.")
    elif may_stay and not any(map(session.store.fault_in, files)):
        notice(f"'{entry.name}' already has an index, and it is whole.")
    else:
        _require_only_ngrams(session, entry)
        entry = _committed(session, _indexed(session, entry))
    size = sum(file.size for file in entry.index_files())
    return known_frame(_COLUMNS, [[entry.name, size, sum(entry.ngrams) if size else 0]])


@command(after_fork=True)
def load(session: Session, model: ModelName) -> "LoadedModel":
    """Open a model to ask in a loop, a decoder or a server.

    It builds the index if there is none.

    >>> db.load("kn3").score("I beheld the wretch.")
    """
    from lmsql.models.index.loaded import LoadedModel, opened

    session.explain_no_sql("a loaded model answers from its index")
    entry = session.manifest.model(model)
    _require_only_ngrams(session, entry)
    if not (files := entry.index_files()) or not session.store.has_all(files):
        require_polars()
        if session.store.is_writable:
            notice(f"Building the index of '{entry.name}', once.")
            entry = _committed(session, _indexed(session, entry))
        else:
            notice("The warehouse is read-only, so this index is temporary, and cannot be pickled.")
            entry = _indexed(session, entry, temporary=True)
    loaded = LoadedModel(session.store.root, entry, open_model(session, model).is_probability)
    return opened(loaded, verify=True)


def _require_only_ngrams(session: Session, entry: Model) -> None:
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


def _indexed(session: Session, entry: Model, *, temporary: bool = False) -> Model:
    from lmsql.models.index.building import build_index

    new_folder = session.store.scratch if temporary else session.new_folder
    return entry.with_index(
        lambda each: build_index(model_of(session, each).ngram_estimates(), new_folder())
    )


def _committed(session: Session, entry: Model) -> Model:
    def change(manifest: Manifest) -> Manifest:
        current = manifest.find(entry.name)
        if not isinstance(current, Model) or current.with_index(None) != entry.with_index(None):
            raise LmsqlError(
                f"'{entry.name}' was dropped or replaced while this command ran. Run it again."
            )
        return manifest.with_entry(entry, replace=True)

    session.commit(change)
    return entry
