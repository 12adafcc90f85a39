"""The forms that write to the warehouse, each as calls of the library, and the files they send."""

import re
import shutil
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from starlette.datastructures import UploadFile

from lmsql.core.errors import UsageError, require
from lmsql.core.notices import counted
from lmsql.storage.manifest import LONGEST_NAME
from lmsql.web.fields import label
from lmsql.web.views import Call, View, call, corpus_of

MOST_BYTES, MOST_FILES = 500_000_000, 1000
TOO_LARGE = (
    f"An upload holds up to {MOST_BYTES // 10**6} MB in {MOST_FILES:,} files. "
    "For more, use `lmsql add`."
)
_LONGEST_FILE_NAME = 200
# What some system forbids in a name, and what lmsql would read as an address or a pattern.
_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f\x7f<>:"|?*\ud800-\udfff]|^[-.~]')

# A title for the page that shows its progress, and what to do.
Change = tuple[str, list[Call]]


class UnconfirmedError(Exception):
    """The form would replace what is stored. Sent again with these `fields`, it does."""

    def __init__(self, names: list[str], losses: list[str], fields: dict[str, str]) -> None:
        super().__init__()
        self.names, self.losses, self.fields = names, losses, fields


def add(form: View, files: Sequence[str], sheet: str | None) -> Change:
    require(bool(files), "Choose at least one file to add.")
    named = ("language", "segment", "text_column", "encoding")
    turns = bool(form.get("turns")) or None
    options = {**{each: form.get(each) for each in named}, "metadata": sheet, "turns": turns}
    chapters = bool(form.get("chapters"))
    if name := form.get("name"):
        texts = {name.strip(): list(files)}
    else:
        texts = {name: [file] for name, file in zip(corpus_names(files), files, strict=True)}
    title = f"Adding {next(iter(texts)) if len(texts) == 1 else f'{len(texts):,} texts'}"
    replaced = _confirmed(form, "corpus", texts)
    return title, [
        call("add", name, *own, **options, chapters=chapters, replace=name in replaced)
        for name, own in texts.items()
    ]


def _subset(form: View) -> Change:
    text, part = (
        _filled(form.text(), "subset.corpus"),
        _filled(form.get("part"), "subset.part").strip(),
    )
    where, by = _filled(form.get("where"), "subset.where"), form.get("by") or "document"
    return f"Making {text}:{part}", [call("subset", text, part, where=where, by=by)]


def _split(form: View) -> Change:
    text = _filled(form.text(), "split.text")
    return f"Splitting {text}", [call("split", text, by=form.get("by"))]


def _train(form: View) -> Change:
    name, text = (
        _filled(form.get("name"), "train.model").strip(),
        _filled(form.text(), "train.text"),
    )
    options = {
        "order": form.value("train.order"),
        "smoothing": form.get("smoothing"),
        "dev": form.text("dev"),
        "replace": name in _confirmed(form, "model", [name]),
    }
    return f"Training {name}", [call("train", name, text, **options)]


def _drop(form: View) -> Change:
    name = _filled(form.get("name"), "drop.name")
    return f"Removing {name}", [call("drop", name)]


def _confirmed(form: View, kind: str, wanted: Iterable[str]) -> set[str]:
    """The wanted names that are stored, once the user has agreed to replace them."""
    stored = {name.lower(): name for name in form.names(kind)}
    taken = {name: stored[name.lower()] for name in wanted if name.lower() in stored}
    # An answer holds for these names as they were, so a form that is sent again replaces nothing.
    answer = " ".join([str(form.version), *taken.values()])
    if taken and form.get("replace") != answer:
        losses = [_loss(form, kind, name) for name in taken.values()]
        raise UnconfirmedError([*taken.values()], losses, {**form.given, "replace": answer})
    return set(taken)


def _loss(form: View, kind: str, name: str) -> str:
    if kind == "model":
        return f"the model {name}"
    sizes = " and ".join(counted(form.size(name, f"{of}s"), of) for of in ("document", "token"))
    parts = [each for each in form.names("part") if corpus_of(each) == name]
    return f"the text {name}, of {sizes}" + f", with its parts {', '.join(parts)}" * bool(parts)


def _filled(value: str | None, field: str) -> str:
    if value is None:
        raise UsageError(f"Fill in “{label(field) or field.partition('.')[2]}”.")
    return value


FORMS: dict[str, Callable[[View], Change]] = {
    "subset": _subset,
    "split": _split,
    "train": _train,
    "drop": _drop,
}


def save(upload: UploadFile, folder: Path, said: list[str]) -> str:
    """Write it in the folder, whatever folders its name has. Returns the name that it gets."""
    given = upload.filename or ""
    name = _NOT_IN_A_NAME.sub("_", re.split(r"[/\\]", given)[-1]) or "_"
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
