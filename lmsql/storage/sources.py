"""Finds the corpus or model that was made from a file, so that no output replaces that file.

A source is stored as it was typed, so a relative path may be from any working folder.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path, PurePath

from lmsql.core.hub import PREFIX
from lmsql.core.outputs import identity
from lmsql.storage.entries import Corpus, Model, Origin
from lmsql.storage.folders import sha256_of
from lmsql.storage.manifest import without_part
from lmsql.storage.store import Store

# A member of an archive is stored as books.zip/a.txt.
_IN_AN_ARCHIVE = r"(?i)(\.zip)/.*"
_NEURAL_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")


@dataclass(frozen=True)
class _Source:
    path: str
    checksum: str | None
    # When the warehouse's file that records it was written.
    stored_at: float

    def is_unchanged(self, file: Path) -> bool:
        is_older = file.stat().st_mtime <= self.stored_at
        return is_older and (self.checksum is None or sha256_of(file) == self.checksum)


@dataclass(frozen=True)
class _Target:
    path: Path
    # Where relative sources are looked for.
    folders: list[str]

    @cached_property
    def checksum(self) -> str | None:
        return sha256_of(self.path) if os.access(self.path, os.R_OK) else None

    @cached_property
    def _identity(self) -> tuple[int, int] | None:
        return identity(self.path)

    @cached_property
    def _spellings(self) -> set[tuple[str, ...]]:
        return {
            PurePath(str(x).casefold()).parts for x in (self.path.absolute(), self.path.resolve())
        }

    def is_(self, source: _Source) -> bool:
        """In doubt it is: only the source found unchanged in another place clears the target."""
        places = (os.path.join(folder, source.path) for folder in self.folders)  # noqa: PTH118
        found = {key: place for place in places if (key := identity(place))}
        if self._identity not in found and not self._ends_with(source.path):
            # A source that was moved, or read through a link or a pipe, is known by its bytes.
            return not found and source.checksum is not None and source.checksum == self.checksum
        others = [Path(place) for key, place in found.items() if key != self._identity]
        is_elsewhere = any(each.is_file() and source.is_unchanged(each) for each in others)
        return not is_elsewhere or source.is_unchanged(self.path)

    def _ends_with(self, typed: str) -> bool:
        if not any(typed.casefold().endswith(each[-1]) for each in self._spellings):
            return False
        tail = tuple(x for x in PurePath(os.path.normpath(typed.casefold())).parts if x != "..")
        return any(each[-len(tail) :] == tail for each in self._spellings)


def made_from(store: Store, files: list[Path]) -> tuple[Path, str] | None:
    """One of these files that is a source, and the name of its corpus or model."""
    folders = list({os.getcwd(), str(store.root.parent)})  # noqa: PTH109
    targets = [_Target(file, folders) for file in files]
    for entry in store.manifest.entries() if targets else ():
        sources = _of_corpus(store, entry) if isinstance(entry, Corpus) else _of_model(store, entry)
        of_options = (_Source(path, None, _stored_at(store, entry)) for path in entry.option_files)
        for source, target in product([*sources, *of_options], targets):
            if target.is_(source):
                return target.path, entry.name
    return None


def paths_among(*given: object) -> list[str]:
    """For `option_files`: each once, and without the options that were unset or given a table."""
    paths = (os.path.expanduser(x) for x in given if isinstance(x, str | os.PathLike))  # noqa: PTH111
    return sorted(set(paths))


def document_sources(store: Store, corpus: Corpus) -> tuple[dict[str, str | None], bool]:
    """The checksum of each source, in reading order; and whether it has chapters."""
    import polars as pl

    paths = store.paths(corpus.name, corpus.tables["documents"])
    documents = pl.scan_parquet(paths, glob=False, hive_partitioning=False).sort("document")
    archive = pl.col("source").str.replace(_IN_AN_ARCHIVE, "$1")
    found = documents.group_by(archive.alias("file"), maintain_order=True).agg(
        pl.when(archive == pl.col("source")).then("checksum").drop_nulls().first(),
        pl.col("chapter").count(),
    )
    rows = found.collect()
    return dict(rows["file", "checksum"].rows()), bool(rows["chapter"].sum())


def _of_corpus(store: Store, corpus: Corpus) -> Iterator[_Source]:
    import polars as pl

    for path in store.paths(corpus.name, corpus.tables.get("documents", [])):
        documents = pl.scan_parquet(path, glob=False, hive_partitioning=False)
        source = pl.col("source").str.replace(_IN_AN_ARCHIVE, "$1")
        rows = documents.select(pl.concat_list("source", source).alias("source"), "checksum")
        stored_at = path.stat().st_mtime
        for name, checksum in rows.explode("source").unique().collect().iter_rows():
            yield _Source(name, checksum, stored_at)


def _of_model(store: Store, model: Model) -> Iterator[_Source]:
    """The file that it was imported from, or those that it was trained on without `add`."""
    names = [each.get("text") for each in model.source.get("texts") or [model.source]]
    if model.origin is Origin.NEURAL:
        folder = Path(os.path.expanduser(names[0].removeprefix(PREFIX)))  # noqa: PTH111
        names = [str(folder / name) for name in _NEURAL_FILES]
    for name in names:
        if name and not store.manifest.find(without_part(name)):
            yield _Source(name, None, _stored_at(store, model))


def _stored_at(store: Store, entry: Corpus | Model) -> float:
    files = [store.root / file.path for file in entry.tables.get("vocabulary", [])]
    return max((file.stat().st_mtime for file in files if file.exists()), default=0)
