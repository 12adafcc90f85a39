"""The commands that act on any stored name: `list`, `show` and `drop`."""

from dataclasses import replace

from lmsql.catalog.descriptions import Description, describe_corpus, describe_model, describe_part
from lmsql.core.frames import DataFrame
from lmsql.core.notices import notice
from lmsql.corpus.load.add import SIZE_COLUMNS
from lmsql.engine.session import Session, known_frame
from lmsql.storage.entries import Corpus
from lmsql.storage.manifest import Manifest

_NAME_COLUMNS = {"name": "varchar", "kind": "varchar"}
LIST_COLUMNS = {
    **_NAME_COLUMNS,
    **{size: SIZE_COLUMNS[size] for size in ("documents", "sentences", "tokens")},
    "n": "bigint",
    "smoothing": "varchar",
    "source": "varchar",
}


def list_(session: Session) -> DataFrame:
    """Every corpus, part and model in the warehouse."""
    rows = listed(session.manifest)
    result = session.answer_known(LIST_COLUMNS, rows)
    if not rows:
        notice(f"Nothing is stored in {session.store.root}. Start with `lmsql add NAME FILE`.")
    return result


def listed(manifest: Manifest) -> list[list[object]]:
    described = []
    for corpus in manifest.corpora:
        described += [describe_corpus(corpus), *(describe_part(corpus, p) for p in corpus.parts)]
    described += map(describe_model, manifest.models)
    return [[each.get(column) for column in LIST_COLUMNS] for each in described]


def show(session: Session, name: str) -> DataFrame:
    """One row that describes a corpus, part or model."""
    described = _describe(session.manifest, name)
    kinds = {bool: "boolean", int: "bigint", float: "double"}
    columns = {key: kinds.get(type(value), "varchar") for key, value in described.items()}
    return session.answer_known(columns, [list(described.values())])


def drop(session: Session, name: str) -> DataFrame:
    """Remove a corpus with its parts, a part, or a model. Models trained on a corpus stay."""
    described = _describe(session.manifest, name)
    session.explain_no_sql("drop takes the name out of the manifest")

    def change(manifest: Manifest) -> Manifest:
        if ":" not in name:
            return manifest.without(manifest.entry(name).name)
        corpus, part = manifest.text(name)
        kept = [each for each in corpus.parts if each is not part]
        return manifest.holding(replace(corpus, parts=kept), replace=True)

    session.commit(change)
    return known_frame(_NAME_COLUMNS, [[described["name"], described["kind"]]])


def _describe(manifest: Manifest, name: str) -> Description:
    if ":" in name:
        corpus, part = manifest.text(name)
        assert part is not None
        return describe_part(corpus, part)
    entry = manifest.entry(name)
    return describe_corpus(entry) if isinstance(entry, Corpus) else describe_model(entry)
