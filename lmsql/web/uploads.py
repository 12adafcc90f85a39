"""A form as it was posted, with its files saved under safe names."""

import hashlib
import os
import re
import shutil
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path

from starlette.datastructures import FormData, UploadFile

from lmsql.core.errors import require
from lmsql.storage.manifest import LONGEST_NAME
from lmsql.web.fields import blaming
from lmsql.web.views import fields_of

MOST_BYTES, MOST_FILES = 500_000_000, 1000
TOO_LARGE = (
    f"An upload holds up to {MOST_BYTES // 10**6} MB in {MOST_FILES:,} files. "
    "Add more than that from the command line."
)
_LONGEST_FILE_NAME = 200
# What some system forbids in a name, and what lmsql would read as an address or a pattern.
_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f\x7f<>:"|?*\ud800-\udfff]|^[-.~]')
_DEVICE_OF_WINDOWS = re.compile(r"(?i)(con(in\$|out\$)?|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)")


@dataclass(frozen=True)
class Sent:
    """`said` tells of files that were renamed. Two forms with one `key` ask for the same."""

    form: str
    fields: dict[str, str]
    folder: Path
    files: list[str]
    sheet: str | None
    said: list[str]
    key: Hashable

    @classmethod
    def of(cls, name: str, form: FormData, folder: Path) -> "Sent":
        fields = fields_of((k, v) for k, v in form.multi_items() if isinstance(v, str))
        said: list[str] = []

        def saved(field: str) -> list[str]:
            chosen = [e for e in form.getlist(field) if isinstance(e, UploadFile) and e.filename]
            with blaming("add", field):
                return [_save(each, folder, said) for each in chosen]

        files, sheets = saved("files"), saved("metadata")
        digests = tuple((each, _digest(folder / each)) for each in files + sheets)
        key = name, frozenset(fields.items()), digests
        return cls(name, fields, folder, files, next(iter(sheets), None), said, key)


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _save(upload: UploadFile, folder: Path, said: list[str]) -> str:
    """Write it in the folder, whatever folders its name has. Returns the name that it gets."""
    given = upload.filename or ""
    name = _NOT_IN_A_NAME.sub("_", re.split(r"[/\\]", given)[-1]) or "_"
    if os.name == "nt" and _DEVICE_OF_WINDOWS.match(name):
        name = f"_{name}"
    require(
        len(name.encode()) <= _LONGEST_FILE_NAME,
        f"A file's name may have up to {_LONGEST_FILE_NAME} bytes. Rename '{name[:40]}…'.",
    )
    require(not (folder / name).exists(), f"Two files are named '{name}'. Rename one.")
    if name != given:
        said.append(f"The file '{given}' is read under the name '{name}'.")
    with (folder / name).open("xb") as file:
        shutil.copyfileobj(upload.file, file)
    return name


def corpus_names(sources: Sequence[str]) -> list[str]:
    """Each one's file name without its suffixes, numbered where two would be the same."""
    names: list[str] = []
    for source in sources:
        stem = re.sub(r"(?:\.[A-Za-z]\w{0,5}){1,2}$", "", Path(source).absolute().name)
        stem = re.sub(r"\W+", "-", stem).strip("-")[: LONGEST_NAME - 5] or "text"
        taken = {"gutenberg", *map(str.lower, names)}
        numbered = (stem, *(f"{stem}-{k}" for k in range(2, len(taken) + 2)))
        names.append(next(each for each in numbered if each.lower() not in taken))
    return names
