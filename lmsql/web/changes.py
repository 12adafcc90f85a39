"""The forms that write to the warehouse, each as calls of the library."""

from collections.abc import Callable, Iterable, Sequence

from lmsql.core.errors import UsageError, require
from lmsql.core.notices import counted
from lmsql.web.calls import Call, call
from lmsql.web.uploads import corpus_names
from lmsql.web.views import View, corpus_of

# A title for the page that shows its progress, and what to do.
Change = tuple[str, list[Call]]


class UnconfirmedError(Exception):
    """The form would replace what is stored. Sent again with these `fields`, it does."""

    def __init__(self, names: list[str], losses: list[str], fields: dict[str, str]) -> None:
        super().__init__()
        self.names, self.losses, self.fields = names, losses, fields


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


def add(form: View, files: Sequence[str], sheet: str | None) -> Change:
    require(bool(files), "Choose at least one file to add.")
    named = ("language", "segment", "text_column", "encoding")
    options = {**{each: form.get(each) for each in named}, "metadata": sheet}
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
        "replace": name in _confirmed(form, "model", [name]),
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
