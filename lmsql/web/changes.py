"""The forms that write to the warehouse, each as calls of the library, and what they did."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import entry_points
from typing import Any, cast

from lmsql.commands.stored import LIST_COLUMNS, listed
from lmsql.core.notices import counted
from lmsql.corpus.document_columns import MEASURES
from lmsql.corpus.parts import Role
from lmsql.storage.entries import Corpus
from lmsql.storage.manifest import Manifest, check_name
from lmsql.warehouse import Warehouse
from lmsql.web.fields import FieldError, blaming
from lmsql.web.served import Served
from lmsql.web.studies import contents, pairs
from lmsql.web.studies.study import Study
from lmsql.web.uploads import Sent, corpus_names
from lmsql.web.views import Call, View, address, call, corpus_of, rows_of
from lmsql.web.word_lists import KINDS

_NOUNS = {"corpus": "text", "table": "saved table", "view": "saved view"}


@dataclass(frozen=True)
class Change:
    """What to do, and the stored `names` that it is about. A corpus stands for its parts too."""

    title: str
    names: Sequence[str]
    calls: Sequence[Call]


@dataclass(frozen=True)
class _Step(Call):
    """One whose report shows no rows, but these links by their words."""

    onward: Mapping[str, str]

    @classmethod
    def of(cls, doing: Call, onward: Mapping[str, str]) -> "_Step":
        return cls(doing.command, doing.arguments, doing.options, onward)


class _KeepingList(_Step):
    """It is `sql` that saves the rows, but only once they have been read, so it has no line."""

    def run(self, db: Warehouse) -> Any:
        return cast(Any, db).keep_list(*self.arguments, **self.options)

    def line(self, db: Served) -> str:
        return ""


class UnconfirmedError(Exception):
    """The form would delete something. Sent again with the `answer` as `confirmed`, it does."""

    def __init__(self, verb: str, names: list[str], losses: list[str], answer: str) -> None:
        super().__init__()
        self.verb, self.names, self.losses, self.answer = verb, names, losses, answer


def asked(form: View, sent: Sent) -> Change:
    return WITH_FILES[sent.form](form, sent) if sent.form in WITH_FILES else FORMS[sent.form](form)


def additions(form: View, sent: Sent) -> list[Call]:
    """A call for each text. After a look, each has fields of its own, as in `name.0`."""
    if not (files := sent.files):
        raise FieldError("Choose at least one file to add.", "files")
    shared = form.options("add", "language", "segment", "encoding", "turns", "chapters")
    shared |= {"text_column": form.get("text_column"), "metadata": sent.sheet}
    if longer := form.text("append"):
        texts, shared["append"] = {longer: list(files)}, True
    elif name := form.get("name"):
        texts = {name: list(files)}
    else:
        texts = {name: [file] for name, file in zip(corpus_names(files), files, strict=True)}
    calls = []
    for k, (name, own) in enumerate(texts.items()):
        looked = {"language": form.get(f"language.{k}"), "chapters": f"chapters.{k}" in form.given}
        if f"name.{k}" not in form.given:
            calls.append(call("add", _name(name, "name"), *own, **shared))
        else:
            name = longer or _name(form.get(f"name.{k}"), f"name.{k}")
            calls.append(call("add", name, *own, **shared | looked))
    return calls


def _add(form: View, sent: Sent) -> Change:
    calls = additions(form, sent)
    names = [each.arguments[0] for each in calls]
    for k, name in enumerate(names):
        if name.lower() in map(str.lower, names[:k]):
            raise FieldError(f"Two texts are named '{name}'. Rename one.", f"name.{k}")
    if form.get("append"):
        return Change(f"Adding to {names[0]}", names, calls)
    replaced = _confirmed(form, names, "corpus")
    calls = [each.but(replace=each.arguments[0] in replaced) for each in calls]
    return Change(f"Adding {counted(len(names), 'text') if names[1:] else names[0]}", names, calls)


def _subset(form: View) -> Change:
    text, part = _text(form), _name(form.get("part"), "part")
    chosen, typed = form.where(text), form.get("where")
    where = f"{chosen} and ({typed})" if chosen and typed else chosen or typed
    if where is None:
        raise FieldError("First choose the part's documents under “Documents”, and apply that.")
    names = [f"{corpus_of(text)}:{part}"]
    options = {"by": form.value("subset.by") or "document", "where": where}
    options["replace"] = bool(_confirmed(form, names, "part"))
    return Change(f"Making {names[0]}", names, [call("subset", text, part, **options)])


def _split(form: View) -> Change:
    text = _text(form)
    names = [f"{text}{'-' if ':' in text else ':'}{role}" for role in Role]
    options = form.options("split", "by", "shares")
    options["replace"] = bool(_confirmed(form, names, "part"))
    return Change(f"Splitting {text}", names, [call("split", text, **options)])


def pipelines() -> list[str]:
    """Those of spaCy's that are installed. Any other name could be a folder's."""
    return sorted(entry_points(group="spacy_models").names)


def _annotate(form: View) -> Change:
    text, named = _text(form), form.several("model", pipelines(), "pipeline")
    tagging = call("annotate", text, model=next(iter(named), None))
    if form.get("ask"):
        tagging = _Step.of(tagging, {"See its names": _explored(form, model=None)})
    return Change(f"Tagging {text}", [corpus_of(text)], [tagging])


def _train(form: View) -> Change:
    name, text = _name(form.get("model"), "train.model"), _text(form)
    fitting = ("order", "smoothing", "dev", "lambda_", "discount", "weights")
    options = form.options("train", *fitting, "unit", "min_word_count")
    options["replace"] = bool(_confirmed(form, [name], "model"))
    return Change(f"Training {name}", [name], [call("train", name, text, **options)])


def _tune(form: View) -> Change:
    name, text = _name(form.get("model"), "model"), _text(form)
    options = form.options("tune", "dev", "order", "smoothing", "lambda_", "discount")
    if options["dev"] is None:
        raise FieldError("Choose a text that the models will not be trained on.", "dev")
    options["replace"] = bool(_confirmed(form, [name], "model"))
    return Change(f"Tuning {name}", [name], [call("tune", name, text, **options)])


def _mix(form: View) -> Change:
    name, models = _name(form.get("model"), "model"), form.several("of", form.models, "model")
    options = form.options("mix", "dev", "weights", "cache")
    if len(models) < (1 if options["cache"] else 2):
        raise FieldError("Tick another model to mix it with, or the caches.", "of", "cache")
    options["replace"] = bool(_confirmed(form, [name], "model"))
    return Change(f"Mixing {name}", [name], [call("mix", name, *models, **options)])


def _prune(form: View) -> Change:
    name, options = _name(form.get("model"), "model"), form.options("prune", "size", "threshold")
    if (whole := form.model("of")) is None:
        raise FieldError("Choose a model to make smaller.")
    options["replace"] = bool(_confirmed(form, [name], "model"))
    return Change(f"Pruning {whole}", [name], [call("prune", name, whole, **options)])


def _save(form: View) -> Change:
    name, query = _name(form.get("save"), "save"), form.given.get("q", "").replace("\r\n", "\n")
    options = {"view": form.value("sql.view"), "save": name}
    options["replace"] = bool(_confirmed(form, [name], "table", "view"))
    return Change(f"Saving {name}", [name], [call("sql", query, **options)])


def _list(form: View, sent: Sent) -> Change:
    name, (kind,) = _name(form.get("save"), "save"), form.several("kind", [*KINDS], "list") or [""]
    if not kind or sent.files[1:]:
        raise FieldError("Give one list, of a dictionary's terms or of aliases.", "files")
    if not (sent.files or form.get("typed")):
        raise FieldError("Type or paste the list, or choose a file.", "typed")
    options = {"file": next(iter(sent.files), ""), "typed": form.given.get("typed", "")}
    replaces = bool(_confirmed(form, [name], "table"))
    onward = {f"Use it on {_text(form)}": _explored(form, **{kind: name})}
    keeping = _KeepingList("sql", (name, kind), {**options, "replace": replaces}, onward)
    return Change(f"Saving {name}", [name], [keeping])


def _measure(form: View) -> Change:
    text = _text(form)
    saving = contents.measuring(Study(form, text)).but(save=True)
    onward = {"Choose documents by them": address("texts", text=text)}
    return Change(f"Measuring {text}", [corpus_of(text)], [_Step.of(saving, onward)])


def _topics(form: View) -> Change:
    name = _name(form.get("save"), "save")
    names = [f"{name}_words", f"{name}_documents"]
    finding = contents.finding_topics(Study(form, _text(form)))
    saving = finding.but(save=name, replace=bool(_confirmed(form, names, "table", "view")))
    onward = {f"See {each}": rows_of(each) for each in names}
    return Change(f"Saving {name}", names, [_Step.of(saving, onward)])


def _dedup(form: View) -> Change:
    text, part = _text(form), _name(form.get("save"), "save")
    name, finding = f"{corpus_of(text)}:{part}", pairs.finding_copies(Study(form, text))
    saving = finding.but(save=part, replace=bool(_confirmed(form, [name], "part")))
    onward = {"See its documents": address("texts", text=name)}
    return Change(f"Making {name}", [name], [_Step.of(saving, onward)])


def _explored(form: View, **changes: object) -> str:
    """The address of the question that the form was under."""
    own = dict.fromkeys(("save", "kind", "typed", "confirmed"))
    return address("explore", **{**form.given, **own, "run": 1, **changes})


def _drop(form: View) -> Change:
    (name,) = form.several("name", form.stored["name"].to_list(), "stored thing")[:1] or [""]
    _confirmed(form, [name], verb="Remove")
    return Change(f"Removing {name}", [name], [call("drop", name)])


FORMS: dict[str, Callable[[View], Change]] = {
    "subset": _subset,
    "split": _split,
    "annotate": _annotate,
    "train": _train,
    "tune": _tune,
    "mix": _mix,
    "prune": _prune,
    "save": _save,
    "measure": _measure,
    "topics": _topics,
    "dedup": _dedup,
    "drop": _drop,
}
WITH_FILES: dict[str, Callable[[View, Sent], Change]] = {"add": _add, "list": _list}


def _text(form: View) -> str:
    if (text := form.text()) is None:
        raise FieldError("Choose a text.", "text")
    return text


def _name(typed: str | None, field: str) -> str:
    if typed is None:
        raise FieldError("Give it a name.", field)
    with blaming("", field):
        check_name(typed.strip())
    return typed.strip()


def _confirmed(form: View, wanted: Sequence[str], *kinds: str, verb: str = "Replace") -> set[str]:
    """The wanted names that are stored, once the user has agreed to lose what they hold.

    Only what is of these `kinds` can be replaced.
    """
    stored = {name.lower(): (name, kind) for name, kind in form.stored["name", "kind"].rows()}
    taken = {name: stored[name.lower()] for name in wanted if name.lower() in stored}
    for k, name in enumerate(wanted):
        if kinds and name in taken and (kind := taken[name][1]) not in kinds:
            message = f"A {_NOUNS.get(kind, kind)} is named '{name}'. Choose another name."
            raise FieldError(message, f"name.{k}", "train.model", "model", "save")
    names = [name for name, _ in taken.values()]
    # An answer holds for these names as they were, so a form that is sent again deletes nothing.
    answer = " ".join([form.version, *names])
    if taken and form.get("confirmed") != answer:
        manifest = form.db.manifest()
        raise UnconfirmedError(verb, names, [_loss(manifest, name) for name in names], answer)
    return set(taken)


def _described(manifest: Manifest, name: str, joint: str = ", of ") -> str:
    """What it is, and after the `joint` its size, if it has one."""
    row = next(dict(zip(LIST_COLUMNS, e, strict=True)) for e in listed(manifest) if e[0] == name)
    kind = str(row["kind"])
    units = {"model": (), "view": (), "table": ("row",)}.get(kind, ("document", "token"))
    sizes = " and ".join(counted(cast(int, row[f"{unit}s"]), unit) for unit in units)
    return f"the {_NOUNS.get(kind, kind)} {name}" + f"{joint}{sizes}" * bool(sizes)


def _loss(manifest: Manifest, name: str) -> str:
    parts = [each for each in manifest.text_names() if each.startswith(f"{name}:")]
    corpus = manifest.find(name)
    besides = [f"its parts {', '.join(parts)}"] * bool(parts)
    besides += ["its tags"] * bool(isinstance(corpus, Corpus) and corpus.layers)
    views = [each.name for each in manifest.saved if {name, *parts} & set(each.needs)]
    loss = _described(manifest, name) + f", with {' and '.join(besides)}" * bool(besides)
    return loss + f", which the saved view {' and '.join(views)} reads" * bool(views)


def effects(names: Sequence[str], before: Manifest, after: Manifest) -> list[str]:
    """What became of these names. It is read from the warehouse, so it holds after a cancel."""
    own, was, now, found = {name.lower() for name in names}, before.contents(), after.contents(), []
    earlier = {name.lower(): name for name in was}
    for name in now:
        old = was.get(earlier.pop(name.lower(), ""))
        if own.isdisjoint({name.lower(), corpus_of(name).lower()}) or old == (new := now[name]):
            continue
        resized = _described(after, name, ". It now has ")
        if old is None:
            found.append(f"Stored {_described(after, name)}.")
        elif not (isinstance(old, Corpus) and isinstance(new, Corpus) and old.id == new.id):
            found.append(f"Replaced {resized}.")
        elif more := new.sizes.documents - old.sizes.documents:
            found.append(f"Added {counted(more, 'document')} to {resized}.")
        elif new.layers != old.layers:
            found.append(f"Added tags to the text {name}.")
        elif new.tables.get(MEASURES) != old.tables.get(MEASURES):
            found.append(f"Saved measures as metadata of the text {name}.")
    gone = (each for key, each in earlier.items() if own & {key, corpus_of(key)})
    return found + [f"Removed {_described(before, name)}." for name in gone]
