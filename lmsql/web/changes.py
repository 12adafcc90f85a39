"""The forms that write to the warehouse, each as calls of the library."""

from collections.abc import Callable, Sequence

from lmsql.core.errors import UsageError, require
from lmsql.web.calls import Call, call
from lmsql.web.uploads import corpus_names
from lmsql.web.views import View

# A title for the page that shows its progress, and what to do.
Change = tuple[str, list[Call]]


def add(form: View, files: Sequence[str], sheet: str | None) -> Change:
    require(bool(files), "Choose at least one file to add.")
    named = ("language", "segment", "text_column", "encoding")
    options = {**{each: form.get(each) for each in named}, "metadata": sheet}
    switches = {each: bool(form.get(each)) for each in ("chapters", "replace")}
    if name := form.get("name"):
        texts = {name.strip(): list(files)}
    else:
        texts = {name: [file] for name, file in zip(corpus_names(files), files, strict=True)}
    title = f"Adding {next(iter(texts)) if len(texts) == 1 else f'{len(texts):,} texts'}"
    return title, [call("add", name, *own, **options, **switches) for name, own in texts.items()]


def _subset(form: View) -> Change:
    text, part = _filled(form.text(), "text"), _filled(form.get("part"), "part's name").strip()
    where, by = _filled(form.get("where"), "filter"), form.get("by") or "document"
    return f"Making {text}:{part}", [call("subset", text, part, where=where, by=by)]


def _split(form: View) -> Change:
    text = _filled(form.text(), "text")
    return f"Splitting {text}", [call("split", text, by=form.get("by"))]


def _train(form: View) -> Change:
    name, text = _filled(form.get("name"), "model's name").strip(), _filled(form.text(), "text")
    options = {
        "order": form.number("order"),
        "smoothing": form.get("smoothing"),
        "dev": form.text("dev"),
        "replace": bool(form.get("replace")),
    }
    return f"Training {name}", [call("train", name, text, **options)]


def _drop(form: View) -> Change:
    name = _filled(form.get("name"), "name")
    return f"Removing {name}", [call("drop", name)]


def _filled(value: str | None, field: str) -> str:
    if value is None:
        raise UsageError(f"Fill in the {field}.")
    return value


FORMS: dict[str, Callable[[View], Change]] = {
    "subset": _subset,
    "split": _split,
    "train": _train,
    "drop": _drop,
}
