"""Building a model's lookup index or a corpus's derived tables, and loading a model."""

from typing import TYPE_CHECKING, Annotated

from lmsql.commands.declaration import command
from lmsql.commands.shared import ModelName
from lmsql.core.notices import notice
from lmsql.core.parameters import Argument, DataFrame, Option, Stored
from lmsql.engine.session import Session, known_frame
from lmsql.models.index.loading import committed, indexed, loaded, require_only_ngrams
from lmsql.storage.entries import Corpus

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
        from lmsql.corpus.derived.indexing import index_corpus

        size = index_corpus(session, session.manifest.text(model)[0], drop)
        return known_frame(_COLUMNS, [[entry.name, size, None]])
    files = entry.index_files()
    # One from format 1 or 2 is far slower to verify, so it is built again.
    may_stay = files and all(file.xxh3 for file in files) and not session.is_dry_run
    if drop:
        session.explain_no_sql("the index's files are taken out of the manifest")
        if files:
            entry = committed(session, entry.with_index(None))
        else:
            notice(f"'{entry.name}' has no index.")
    elif may_stay and not any(map(session.store.fault_in, files)):
        notice(f"'{entry.name}' already has an index, and it is whole.")
    else:
        require_only_ngrams(session, entry)
        entry = committed(session, indexed(session, entry))
    size = sum(file.size for file in entry.index_files())
    return known_frame(_COLUMNS, [[entry.name, size, sum(entry.ngrams) if size else 0]])


@command(after_fork=True)
def load(session: Session, model: ModelName) -> "LoadedModel":
    """Open a model to ask in a loop, a decoder or a server.

    It builds the index if there is none.

    >>> db.load("kn3").score("I beheld the wretch.")
    """
    session.explain_no_sql("a loaded model answers from its index")
    return loaded(session, session.manifest.model(model))
