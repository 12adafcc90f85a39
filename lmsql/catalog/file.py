"""Writes the catalog file, which gives other DuckDB clients the views and macros.

Its macros must be ready for any call, with no lmsql to prepare it, so each has a branch for every
model or way of counting. A branch's query is the one that `lmsql sql` runs, with slots where the
texts' files and the typed history go.
"""

from __future__ import annotations

import glob
import itertools
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import duckdb

from lmsql.catalog.macros import BOOLEANS, BY_BOUNDARIES, MACROS, Macro
from lmsql.catalog.saved import define_all
from lmsql.catalog.views import commenting, metadata_types, views
from lmsql.core.choices import Punctuation, Unit
from lmsql.core.errors import LmsqlError, option
from lmsql.core.layers import COLUMNS
from lmsql.core.outputs import output_draft
from lmsql.core.symbols import LARGEST_ORDER, SYMBOLS
from lmsql.corpus.lemmas import lemma_table
from lmsql.corpus.load.retokenizing import words_differ
from lmsql.corpus.texts import Text, has_layer, sentences_without
from lmsql.engine.failures import reworded
from lmsql.engine.relations import Files, Relation, Sql, identifier, relation
from lmsql.engine.render import literal, quoted, render, statement
from lmsql.engine.session import Session, ranked
from lmsql.models.histories import RANKING, distribution
from lmsql.models.interface import Contexts, LanguageModel
from lmsql.models.kinds import open_model
from lmsql.models.scoring import needs_retokenizing
from lmsql.storage.entries import Corpus
from lmsql.storage.folders import sha256_of
from lmsql.storage.store import MANIFEST
from lmsql.tokenize.folding import folding_in_sql
from lmsql.tokenize.patterns import PUNCTUATION
from lmsql.tokenize.tokenizer import Words

_TABLES = ("documents", "sentences", "tokens", "vocabulary", "lemmas", "layers", "subset")
_TYPED_SLOT = "lmsql_slot_after"
_TYPED = Sql("chr(39) || replace(after, chr(39), chr(39) || chr(39)) || chr(39)")
_MATCHES_NOTHING = r"[^\s\S]"
_ONLY_IN_LMSQL = {
    "matches": "read a pattern",
    "overlap": "place shared runs in their text",
    "score_text": "split a string into sentences",
}
_INNER_MACROS = ("lmsql_table", "lmsql_query", "lmsql_stale")
_CHANGED = "The warehouse has changed or moved. Write the catalog again with `lmsql catalog`."
# DuckDB opens a view's files before it runs any check, and its error for a missing one quotes the
# glob. So a table's first files end in a class of characters that matches the t of .parquet.
_LAST_LETTER = "[t (the warehouse has changed, so write the catalog again)]"
_IS_CURRENT = "(select if(is_current, true, lmsql_stale()) from catalog_status)"
_OFFLINE: dict[str, Any] = {"autoinstall_known_extensions": False}


def write_catalog(session: Session, path: Path, replace: bool) -> list[str]:
    """Returns the names that the user's own tables, views or macros in the file keep."""
    contents = _contents(path)
    if path.exists() and not contents and not replace:
        raise LmsqlError(
            f"{path} is not a catalog. Name another file, or pass {option('replace', True)}."
        )
    for corpus in session.manifest.corpora:
        lemma_table(session, corpus)  # It changes the manifest.
    session.store.refresh()
    kinds = dict.fromkeys(views(), "view") | {"catalog_status": "view"}
    names = {*kinds.items(), *((name, "macro table") for name in MACROS)}
    dropped = [
        render("catalog/file/drop", kind=kind, name=identifier(name))
        for kind, name, is_ours in contents
        if is_ours and ((name, kind) in names or (kind == "macro" and name in _INNER_MACROS))
    ]
    taken = names & {
        (name.lower(), "view" if kind == "table" else kind)
        for kind, name, is_ours in contents
        if not is_ours
    }
    with session.duckdb.standing_alone():
        commands = _definitions(session, taken)
    session.explain(";\n\n".join(commands))
    with output_draft(path) as draft:
        if contents:
            shutil.copyfile(path, draft)
        else:
            draft.unlink()  # DuckDB will not open an empty file.
        with reworded(""), duckdb.connect(str(draft), config=_OFFLINE) as connection:
            for command in dropped + commands:
                connection.execute(command).fetchall()
            kept = define_all(session, connection, _IS_CURRENT)
    return sorted([*kept, *(name for name, _ in taken)])


def _contents(path: Path) -> list[tuple[str, str, bool]]:
    """The kind and name of all that a catalog file has, and whether lmsql may have written it.

    Empty if the file is no catalog.
    """
    if not path.is_file():
        return []
    # Opening it for writing takes in the log that a client left, which a copy would lose.
    has_log = Path(f"{path.resolve()}.wal").exists()
    try:
        with duckdb.connect(str(path), read_only=not has_log) as connection:
            found = connection.execute(render("catalog/file/contents")).fetchall()
    except duckdb.Error as error:
        if not re.search(r"(?i)\block\b|already open|another process|existing conn", str(error)):
            return []
        raise LmsqlError(f"A program has {path} open. Close it there, and try again.") from error
    return found if ("view", "catalog_status", True) in found else []


def _definitions(session: Session, taken: set[tuple[str, str]]) -> list[str]:
    root, commands = session.store.root, _status(session)
    for name, view in views().items():
        check = _stale(view.columns)
        if name == "documents":
            check = _stale([*view.columns, *metadata_types(session, session.manifest.corpora)])
        elif name == "evaluations":  # The manifest does not list them.
            logs = "evaluations/lmsql-*.json"
            count = len(list(root.glob(logs)))
            check = _stale(view.columns, f"{glob.escape(str(root))}/{logs}", count)
        if (name, "view") not in taken:
            commands += view.definition(session, view.entries(session), [check])
    macros = [macro for name, macro in MACROS.items() if (name, "macro table") not in taken]
    commands += _Macros(session).definitions(macros)
    first_file = re.compile(r"(lmsql-[0-9a-f]{16}[/\\][\w-]+-\d\.parque)t'")
    return [first_file.sub(rf"\1{_LAST_LETTER}'", command) for command in commands]


def _status(session: Session) -> list[str]:
    manifest = session.store.root / MANIFEST
    view = render(
        "catalog/file/status",
        warehouse=str(session.store.root),
        manifest=glob.escape(str(manifest)),
        message=_CHANGED,
        digest=sha256_of(manifest),
    )
    comment = "Whether this catalog still matches its warehouse."
    return [view, commenting("view", "catalog_status", comment)]


class _Slot(Text):
    """Stands for whichever text the macro's parameter `label` will name."""

    @classmethod
    def named(cls, session: Session, parameter: str) -> _Slot:
        """It has every layer that some corpus has, so that one query serves them all."""
        layers = [layer for corpus in session.manifest.corpora for layer in corpus.layers]
        corpus = replace(Corpus.empty(parameter, Words()), layers=layers)
        return cls(session, parameter, corpus, corpus.sizes, None, _slot(parameter, "subset"))

    def table(self, name: str) -> Files:
        return _slot(self.label, name)

    def require_whole(self, layer: str) -> None:
        if not has_layer(self, layer):
            raise LmsqlError(_no_tags(layer))


def _stale(columns: Iterable[str], logs: str = "", log_count: int = 0) -> Relation:
    """Fails once the manifest has changed, or the number of files that match the glob `logs`."""
    names = [identifier(column) for column in columns]
    return relation("catalog/file/stale", columns=names, logs=logs, log_count=log_count)


def _no_tags(unit: str) -> str:
    return f"The text lacks `{unit}`. Run `lmsql annotate`, and write the catalog again."


def _slot(parameter: str, table: str) -> Files:
    return Files([Path(f"lmsql-slot-{parameter}-{table}")])


class _Macros:
    def __init__(self, session: Session) -> None:
        self._session = session
        versions = {entry.tokenizer.rules for entry in session.manifest.entries()}
        # Each corpus's tokenizer, and the versions of the rules that would give it other words.
        self._kinds = {
            corpus.name: (
                corpus.tokenizer,
                frozenset(n for n in versions if words_differ(Text.of(session, corpus), n)),
            )
            for corpus in session.manifest.corpora
        }
        distinct = dict.fromkeys(self._kinds.values())
        self._tokenizers = {each: str(number) for number, each in enumerate(distinct)}
        self._paragraphs: dict[str, int] = {}

    def definitions(self, wanted: Iterable[Macro]) -> list[str]:
        with self._session.duckdb.standing_alone():
            macros = [command for macro in wanted for command in self._definition(macro)]
        return [
            render("catalog/file/tables", scans=list(self._scans())),
            render("catalog/file/queries", paragraphs=[*map(quoted, self._paragraphs)]),
            *macros,
        ]

    def _scans(self) -> Iterator[tuple[str, str, str]]:
        for name in self._session.manifest.text_names():
            text = Text.of(self._session, *self._session.manifest.text(name))
            yield name, "tokenizer", self._tokenizers[self._kinds[text.corpus.name]]
            yield name, "subset", literal(text.subset or text.table("sentences"))
            for table in _TABLES[:-2]:
                yield name, table, literal(text.table(table))
            none = render("catalog/file/no_layers", columns=COLUMNS)
            yield (
                name,
                "layers",
                literal(text.table("layers")) if text.corpus.layers else f"({none})",
            )
            tags = [unit for unit in Unit if unit.is_tag and not sentences_without(text, unit)]
            yield name, "tags", ",".join(tags)

    def _definition(self, macro: Macro) -> Iterator[str]:
        slots = {
            literal(_slot(text, table)): Sql(f"lmsql_table({text}, '{table}')")
            for text, table in itertools.product(macro.texts, _TABLES)
        }
        if "after" in macro.parameters:
            slots[_TYPED_SLOT] = _TYPED
        yield render(
            "catalog/file/macro",
            name=macro.name,
            signature=macro.signature,
            first=next(iter(macro.parameters)),
            stale=statement(_stale(macro.columns)),
            branches=[
                *self._mismatches(macro),
                *(self._branch(macro, c) for c in self._calls(macro)),
            ],
            slots=slots,
            otherwise=f"This catalog has no such call of {macro.name}({macro.signature}). "
            "Check the arguments, or write the catalog again.",
        )
        yield commenting("macro table", macro.name, macro.comment)

    def _calls(self, macro: Macro) -> Iterator[dict[str, str]]:
        """Every combination of the arguments that decide the macro's query."""
        choices: dict[str, list[str]] = {
            "model": [model.name for model in self._session.manifest.models],
            "n": [str(n) for n in range(1, LARGEST_ORDER + 1)],
            "unit": list(Unit),
            "punctuation": [*Punctuation, *[BY_BOUNDARIES] * ("boundaries" in macro.parameters)],
            "boundaries": list(BOOLEANS),
        }
        deciding = {name: choices[name] for name in macro.parameters if name in choices}
        for chosen in itertools.product(*deciding.values()):
            yield dict(zip(deciding, chosen, strict=True))

    def _mismatches(self, macro: Macro) -> Iterator[dict[str, object]]:
        """Refusals of the calls that `lmsql sql` would refuse, or tokenize anew."""
        for text, unit in itertools.product(macro.texts, (Unit.POS, Unit.TAG)):
            calls: list[dict[str, str]] = [{"unit": unit}] if "unit" in macro.parameters else []
            if "model" in macro.parameters:
                of_tags = (m for m in self._session.manifest.models if m.selection.unit is unit)
                calls = [{"model": model.name} for model in of_tags]
            yield from (_refusal(call, {}, _no_tags(unit), lacks={text: unit}) for call in calls)
        if macro.texts == ("a", "b"):
            pairs = itertools.permutations(self._tokenizers.items(), 2)
            for ((a, a_unlike), first), ((b, b_unlike), second) in pairs:
                if not a.can_match(b):
                    message = (
                        f"Tokens of the {a.label} and {b.label} tokenizers cannot be compared."
                    )
                    yield _refusal({}, {"a": first, "b": second}, message)
                elif min(a.rules, b.rules) in a_unlike | b_unlike:
                    message = _only_lmsql("read these texts by the same rules")
                    yield _refusal({}, {"a": first, "b": second}, message)
        if macro.texts and "model" in macro.parameters:
            models, kinds = self._session.manifest.models, self._tokenizers.items()
            for model, ((theirs, unlike), number) in itertools.product(models, kinds):
                call, ours = ({"model": model.name}, {"text": number}), model.tokenizer
                if model.selection.unit.is_tag:
                    continue
                if not (ours.can_match(theirs) or needs_retokenizing(ours, theirs)):
                    yield _refusal(*call, f"'{model.name}' scores only {ours.token_kind}s.")
                elif needs_retokenizing(ours, theirs) or (
                    ours.name == theirs.name and ours.rules in unlike
                ):
                    yield _refusal(*call, _only_lmsql(f"read that text as '{model.name}' does"))

    def _branch(self, macro: Macro, call: Mapping[str, str]) -> dict[str, object]:
        try:
            paragraphs = statement(self._query(macro, call)).split("\n\n")
        except LmsqlError as error:
            return _refusal(call, {}, str(error))
        known = self._paragraphs
        numbers = [known.setdefault(each, len(known) + 1) for each in paragraphs]
        return {**_refusal(call, {}, None), "paragraphs": numbers}

    def _query(self, macro: Macro, call: Mapping[str, str]) -> Relation:
        session = self._session
        if macro.name in _ONLY_IN_LMSQL:
            raise LmsqlError(_only_lmsql(_ONLY_IN_LMSQL[macro.name]))
        if "model" in call and open_model(session, call["model"]).networks:
            raise LmsqlError(_only_lmsql("run a neural model"))
        if "after" in macro.parameters:
            model = open_model(session, call["model"])
            return ranked(distribution(model, _typed_context(model)), RANKING, 0)
        arguments = [call.get(name) or _Slot.named(session, name) for name in macro.parameters]
        return macro.query(session, *arguments)


def _refusal(
    values: Mapping[str, str],
    tokenizers: Mapping[str, str],
    message: str | None,
    lacks: Mapping[str, str] | None = None,
) -> dict[str, object]:
    condition = render(
        "catalog/file/condition", values=values, tokenizers=tokenizers, lacks=lacks or {}
    )
    return {"condition": condition, "refusal": message}


def _only_lmsql(work: str) -> str:
    return f"Only lmsql can {work}. Use `lmsql sql`."


def _typed_context(model: LanguageModel) -> Contexts:
    tokenizer, selection = model.entry.tokenizer, model.entry.selection
    steps = tokenizer.in_sql()
    if steps is None or selection.unit.is_derived or selection.unit.is_tag:
        raise LmsqlError(_only_lmsql(f"read a history as '{model.name}' does"))
    rows = relation(
        "catalog/file/typed_context",
        typed=Sql(_TYPED_SLOT),
        symbol="|".join(SYMBOLS),
        steps={"removed": [], "normalized": False, "replaced": [], "parted": None, **steps},
        separators=tokenizer.separators,
        punctuation_mark=PUNCTUATION,
        never_punctuation=tokenizer.never_punctuation or _MATCHES_NOTHING,
        vocabulary=model.vocabulary,
        **folding_in_sql(tokenizer.language, tokenizer.folding_rules),
        **vars(selection),
    )
    return Contexts(rows, longest=None)
