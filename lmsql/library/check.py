"""The `check` command."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from lmsql.core.errors import DamageError
from lmsql.core.frames import DataFrame
from lmsql.core.notices import counted, notice
from lmsql.core.progress import progress
from lmsql.engine.session import Session, known_frame
from lmsql.storage.entries import DataFile
from lmsql.storage.evaluations import recorded
from lmsql.storage.manifest import Manifest
from lmsql.storage.store import BACKUP

OK, DAMAGED = "ok", "damaged"
_COLUMNS = {"name": "varchar", "status": "varchar", "kind": "varchar", "problem": "varchar"}


def check(session: Session) -> DataFrame:
    """Verify every file against its checksum. Each name's `status` is ok or damaged."""
    session.explain_no_sql("check reads each file and compares its checksum with the manifest's")
    store, files = session.store, list(dict.fromkeys(session.manifest.files()))
    faults = {}
    pool = ThreadPoolExecutor(session.limits.threads)
    try:
        with progress("Checking", len(files)) as advance:
            for file, fault in zip(files, pool.map(store.fault_in, files), strict=True):
                faults[file] = fault and f"{file.path} {fault}"
                advance(1)
    finally:
        pool.shutdown(cancel_futures=True)

    rows = []
    for name, kind, own in _owners(session.manifest):
        found = [fault for file in own if (fault := faults[file])]
        more = f", and {counted(len(found) - 1, 'more file')}" if len(found) > 1 else ""
        rows.append([name, DAMAGED if found else OK, kind, found[0] + more if found else None])
    if not rows:
        notice(f"Nothing is stored in {store.root}.")
    if not store.has_sound_backup():
        rows.append([BACKUP, DAMAGED, "backup", "no data is lost, and the next write renews it"])
    try:
        recorded(store.root)
    except DamageError as error:
        rows.append(["evaluations", DAMAGED, "log", str(error)])
    return known_frame(_COLUMNS, rows)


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
