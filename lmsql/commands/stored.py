"""Listing, describing, removing and checking what is stored."""

from collections.abc import Iterator
from dataclasses import replace

from lmsql.catalog.descriptions import (
    Description,
    describe_corpus,
    describe_model,
    describe_part,
    describe_saved,
)
from lmsql.commands.declaration import command
from lmsql.commands.shared import AnyName
from lmsql.core.errors import DamageError, invocation
from lmsql.core.notices import counted, notice
from lmsql.core.parameters import DataFrame
from lmsql.core.progress import progress
from lmsql.core.threads import in_threads
from lmsql.engine.session import Session, known_frame
from lmsql.storage.entries import Corpus, DataFile
from lmsql.storage.evaluations import recorded
from lmsql.storage.manifest import Manifest
from lmsql.storage.store import BACKUP

_NAME_COLUMNS = {"name": "varchar", "kind": "varchar"}
LIST_COLUMNS = {
    **_NAME_COLUMNS,
    **dict.fromkeys(("documents", "sentences", "tokens", "n"), "bigint"),
    "smoothing": "varchar",
    "source": "varchar",
    "rows": "bigint",
}

OK, DAMAGED = "ok", "damaged"
_CHECK_COLUMNS = {"name": "varchar", "status": "varchar", "kind": "varchar", "problem": "varchar"}


@command()
def list_(session: Session) -> DataFrame:
    """List the corpora, parts, models, and saved tables and views.

    >>> db.list()
    """
    rows = listed(session.manifest)
    result = session.answer_known(LIST_COLUMNS, rows)
    if not rows:
        notice(
            f"Nothing is stored in {session.store.root}. Start with "
            f"{invocation('add', 'NAME', 'FILE')}."
        )
    return result


@command()
def show(session: Session, name: AnyName) -> DataFrame:
    """Describe a corpus, part, model, or saved table or view.

    >>> db.show("frankenstein")
    """
    described = _describe(session.manifest, name)
    kinds = {bool: "boolean", int: "bigint", float: "double"}
    columns = {key: kinds.get(type(value), "varchar") for key, value in described.items()}
    return session.answer_known(columns, [list(described.values())])


@command()
def drop(session: Session, name: AnyName) -> DataFrame:
    """Remove a corpus, part, model, or saved table or view.

    A corpus takes its parts with it. Models that were trained on it stay whole.

    >>> db.drop("frankenstein:dev")
    """
    described = _describe(session.manifest, name)
    session.explain_no_sql("drop takes the name out of the manifest")

    def change(manifest: Manifest) -> Manifest:
        if ":" not in name:
            return manifest.without((manifest.find_saved(name) or manifest.entry(name)).name)
        corpus, part = manifest.text(name)
        kept = [each for each in corpus.parts if each is not part]
        return manifest.with_entry(replace(corpus, parts=kept), replace=True)

    before = session.manifest
    session.commit(change)
    if before.saved:
        from lmsql.catalog.saved import warn_of_views

        warn_of_views(before, session.manifest)
    return known_frame(_NAME_COLUMNS, [[described["name"], described["kind"]]])


@command()
def check(session: Session) -> DataFrame:
    """Verify every file of the warehouse, and name what is damaged.

    Each file is read whole and compared with its checksum. A name's status is ok or damaged, and
    the command line exits with 1 if any is damaged.

    >>> db.check()
    """
    session.explain_no_sql("check reads each file and compares its checksum with the manifest's")
    store, files = session.store, list(dict.fromkeys(session.manifest.files()))
    faults = {}
    checked = in_threads(store.fault_in, files, session.limits.threads, ahead=len(files))
    with progress("Checking", len(files)) as advance:
        for file, fault in zip(files, checked, strict=True):
            faults[file] = fault and f"{file.path} {fault}"
            advance(1)

    rows = []
    for name, kind, own in _owners(session.manifest):
        found = [fault for file in own if (fault := faults[file])]
        more = f", and {counted(len(found) - 1, 'more file')}" if len(found) > 1 else ""
        rows.append([name, DAMAGED if found else OK, kind, found[0] + more if found else None])
    # Derived tables come and go unasked, so they have a row only when it matters.
    for corpus in session.manifest.corpora:
        if fault := next(filter(None, map(faults.get, corpus.index_files())), None):
            rows.append([corpus.name, DAMAGED, "index", fault])
    for listing in (step.sources_file for step in session.manifest.history):
        if listing and faults[listing]:
            rows.append(["history", DAMAGED, "history", faults[listing]])
    if not rows:
        notice(f"Nothing is stored in {store.root}.")
    if not store.has_sound_backup():
        rows.append([BACKUP, DAMAGED, "backup", "no data is lost, and the next write renews it"])
    try:
        recorded(store.root)
    except DamageError as error:
        rows.append(["evaluations", DAMAGED, "log", str(error)])
    return known_frame(_CHECK_COLUMNS, rows)


def damage_in(checked: DataFrame) -> str:
    """What `check` found damaged, and the remedy. It is empty if all is sound."""
    damaged = checked.filter(status=DAMAGED)
    if damaged.is_empty():
        return ""
    remedies = {
        "index": f"Only indexes are, and {invocation('index', 'MODEL')} builds one again.",
        "backup": "No data is lost, and the next command that stores or drops something renews it.",
        "history": f"No data is lost, but {invocation('history')} lacks the checksums of some "
        "sources.",
        "log": "No corpus or model is. Restore the file that is named, or delete it.",
    }
    remedy = remedies.get(" ".join(set(damaged["kind"]))) or (
        f"Restore the files from a copy, or {invocation('drop')} what is damaged and make it again."
    )
    return f"Damaged: {', '.join(damaged['name'])}. {remedy}"


def listed(manifest: Manifest) -> list[list[object]]:
    described = []
    for corpus in manifest.corpora:
        described += [describe_corpus(corpus), *(describe_part(corpus, p) for p in corpus.parts)]
    described += map(describe_model, manifest.models)
    described += map(describe_saved, manifest.saved)
    return [[each.get(column) for column in LIST_COLUMNS] for each in described]


def _describe(manifest: Manifest, name: str) -> Description:
    if ":" in name:
        corpus, part = manifest.text(name)
        assert part is not None
        return describe_part(corpus, part)
    if saved := manifest.find_saved(name):
        return describe_saved(saved)
    entry = manifest.entry(name)
    return describe_corpus(entry) if isinstance(entry, Corpus) else describe_model(entry)


def _owners(manifest: Manifest) -> Iterator[tuple[str, str, list[DataFile]]]:
    """A part or an index can be dropped alone, so its damage is not its owner's."""
    for corpus in manifest.corpora:
        own = [file for files in corpus.tables.values() for file in files]
        yield corpus.name, "corpus", own
        for part in corpus.parts:
            yield f"{corpus.name}:{part.name}", "part", [*part.files(), *own]
    for model in manifest.models:
        yield model.name, "model", list(model.with_index(None).files())
        if files := model.index_files():
            yield model.name, "index", files
    for saved in manifest.saved:
        yield saved.name, saved.kind, list(saved.files())
