"""The table macros in the form that is ready for any call, with no lmsql to prepare it.

Each has a query for every model or way of counting. It is the one that `lmsql sql` runs, with slots
where the texts' files and the typed arguments go.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lmsql.catalog.macros import (
    BOOLEANS,
    BY_BOUNDARIES,
    Macro,
    punctuation_for,
    spelled_as_sql,
)
from lmsql.catalog.views import commenting
from lmsql.core.choices import Punctuation, TokenSelection, Unit
from lmsql.core.errors import LmsqlError
from lmsql.core.layers import COLUMNS
from lmsql.core.symbols import LARGEST_ORDER, SYMBOLS
from lmsql.corpus.derived.segments import Derivation
from lmsql.corpus.layers.annotated import has_layer
from lmsql.corpus.load.retokenizing import words_differ
from lmsql.corpus.ngrams import pairs
from lmsql.corpus.texts import Text, sentences_without
from lmsql.engine.relations import Files, Relation, Sql, identifier, relation
from lmsql.engine.render import literal, quoted, render, statement
from lmsql.engine.session import Session, ranked
from lmsql.models.histories import RANKING, distribution
from lmsql.models.interface import Contexts, LanguageModel
from lmsql.models.kinds import open_model
from lmsql.models.scoring import needs_retokenizing
from lmsql.storage.entries import Corpus
from lmsql.tokenize.folding import folding_in_sql
from lmsql.tokenize.patterns import PUNCTUATION
from lmsql.tokenize.tokenizer import Words

_STORED = ("documents", "sentences", "tokens", "vocabulary", "lemmas")
_DERIVED = ("counts", "pairs")
_TABLES = (*_STORED, *_DERIVED, "layers", "subset", "described")
_TYPED_SLOT, _GROUP_SLOT, _EXPRESSION_SLOT = (
    f"lmsql_slot_{name}" for name in ("after", "group", "is_expression")
)
_IS_A_NAME = r"regexp_full_match(group_by, '\w*')"
_GROUP = Sql(f"""if({_IS_A_NAME}, '"' || group_by || '"', '(' || group_by || ')')""")
# What decides a query of `ngrams` besides its arguments' values.
_IS_GROUPED, _IS_COUNTED = "group_by <> ''", "lmsql_table(text, 'pairs') <> ''"
_TYPED = Sql("chr(39) || replace(after, chr(39), chr(39) || chr(39)) || chr(39)")
_MATCHES_NOTHING = r"[^\s\S]"
_ONLY_IN_LMSQL = {
    "matches": "read a pattern",
    "overlap": "place shared runs in their text",
    "score_text": "split a string into sentences",
}


class _Slot(Text):
    """Stands for whichever text the macro's parameter `label` will name."""

    @classmethod
    def named(cls, session: Session, parameter: str, is_counted: bool = False) -> _Slot:
        """It has every layer that some corpus has, so that one query serves them all.

        One that `is_counted` is a whole corpus, whose words and pairs are in derived tables.
        """
        layers = [layer for corpus in session.manifest.corpora for layer in corpus.layers]
        corpus = replace(Corpus.empty(_name_slot(parameter), Words()), layers=layers)
        subset = None if is_counted else _slot(parameter, "subset")
        return cls(session, parameter, corpus, corpus.sizes, None, subset)

    def derived(self, derivation: Derivation, *, build: bool = True) -> Files | None:
        is_there = not self.subset and derivation.name in _DERIVED
        return self.table(derivation.name) if is_there else None

    @property
    def labels(self) -> Relation:
        """As `document_labels`, for whatever `group_by` will be."""
        values = relation(
            "corpus/document_values",
            documents=self.table("described"),
            outline=self.table("documents"),
            value=Sql(_GROUP_SLOT),
            dates=[],
        )
        return relation(
            "analysis/sides/document_labels", values=values, is_expression=Sql(_EXPRESSION_SLOT)
        )

    def table(self, name: str) -> Files:
        return _slot(self.label, name)

    def require_whole(self, layer: str) -> None:
        if not has_layer(self, layer):
            raise LmsqlError(_no_tags(layer))


def stale(columns: Iterable[str], logs: str = "", log_count: int = 0) -> Relation:
    """Fails once the manifest has changed, or the number of files that match the glob `logs`."""
    names = [identifier(column) for column in columns]
    return relation("catalog/file/stale", columns=names, logs=logs, log_count=log_count)


def _no_tags(unit: str) -> str:
    return f"The text lacks `{unit}`. Run `lmsql annotate`, and write the catalog again."


def _slot(parameter: str, table: str) -> Files:
    return Files([Path(f"lmsql-slot-{parameter}-{table}")])


def _name_slot(parameter: str) -> str:
    return f"lmsql-slot-{parameter}"


def _entries(values: Mapping[str, str]) -> Sql:
    """A string for lmsql_entry to look keys up in."""
    lines = (f"{key.lower()}\n" + re.sub("\n+", "\n", value) for key, value in values.items())
    return quoted("".join(f"\n\n{each}" for each in lines))


class ReadyMacros:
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
        self._queries: dict[tuple[str, ...], str] = {}

    def definitions(self, wanted: Iterable[Macro]) -> list[str]:
        with self._session.duckdb.standing_alone():
            macros = [command for macro in wanted for command in self._definition(macro)]
        names = self._session.manifest.text_names()
        scans = {f"{name} {table}": scan for name in names for table, scan in self._scans(name)}
        lookups = render(
            "catalog/file/lookups",
            paragraphs=quoted("\n\n".join(self._paragraphs)),
            texts=_entries(dict.fromkeys(names, "stored")),
            scans=_entries(scans),
        )
        return [lookups, *macros]

    def _scans(self, name: str) -> Iterator[tuple[str, str]]:
        text = Text.of(self._session, *self._session.manifest.text(name))
        yield "name", literal(text.corpus.name)
        yield "tokenizer", self._tokenizers[self._kinds[text.corpus.name]]
        yield "subset", literal(text.subset or text.table("sentences"))
        yield "described", f"({statement(text.documents())})"
        yield from ((table, literal(text.table(table))) for table in _STORED)
        none = f"({render('catalog/file/no_layers', columns=COLUMNS)})"
        yield "layers", literal(text.table("layers")) if text.corpus.layers else none
        tags = [unit for unit in Unit if unit.is_tag and not sentences_without(text, unit)]
        yield "tags", ",".join(tags)
        if not text.subset and (counts := text.tokens().stored_counts(build=True)):
            yield "counts", literal(counts)
            if stored := pairs(text, TokenSelection()):
                yield "pairs", literal(stored)

    def _definition(self, macro: Macro) -> Iterator[str]:
        choices = self._choices(macro)
        queries: dict[str, str] = {}
        refusals: dict[str, dict[str, str]] = {}
        for chosen in itertools.product(*choices.values()):
            call = " ".join(["", *chosen])
            try:
                queries[call] = self._numbered(macro, dict(zip(choices, chosen, strict=True)))
            except LmsqlError as error:
                refusals.setdefault(str(error), {})[call] = "refused"
        yield render(
            "catalog/file/macro",
            name=macro.name,
            signature=macro.signature,
            first=next(iter(macro.parameters)),
            stale=statement(stale(name for name in macro.columns if name != "label")),
            deciding=[*map(Sql, choices)],
            mismatches=list(self._mismatches(macro)),
            refusals={message: _entries(calls) for message, calls in refusals.items()},
            queries=_entries(queries),
            slots=_slots(macro),
            otherwise=f"This catalog has no such call of {macro.name}({macro.signature}). "
            "Check the arguments, or write the catalog again.",
        )
        yield commenting("macro table", macro.name, macro.comment)

    def _choices(self, macro: Macro) -> dict[str, Sequence[str]]:
        """The values of each argument or condition that decides the macro's query."""
        choices: dict[str, Sequence[str]] = {
            "model": [model.name for model in self._session.manifest.models],
            "n": [str(n) for n in range(1, LARGEST_ORDER + 1)],
            "unit": list(Unit),
            "punctuation": [*Punctuation, *[BY_BOUNDARIES] * ("boundaries" in macro.parameters)],
            "boundaries": BOOLEANS,
        }
        deciding = {name: choices[name] for name in macro.parameters if name in choices}
        if "group_by" in macro.parameters:
            deciding |= {_IS_GROUPED: BOOLEANS, _IS_COUNTED: BOOLEANS}
        return deciding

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
                    message = only_lmsql("read these texts by the same rules")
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
                    yield _refusal(*call, only_lmsql(f"read that text as '{model.name}' does"))

    def _numbered(self, macro: Macro, call: dict[str, str]) -> str:
        """A call's query, as a list of the numbers of its paragraphs."""
        if call.get("punctuation") == BY_BOUNDARIES:
            call["punctuation"] = punctuation_for(call["boundaries"])
        if _IS_COUNTED in call and (call["n"] not in ("1", "2") or call["boundaries"] == "true"):
            call[_IS_COUNTED] = "false"
        if (key := (macro.name, *call.values())) not in self._queries:
            with spelled_as_sql(macro.parameters):
                paragraphs = statement(self._query(macro, call)).split("\n\n")
            known = self._paragraphs
            self._queries[key] = str([known.setdefault(x, len(known) + 1) for x in paragraphs])
        return self._queries[key]

    def _query(self, macro: Macro, call: Mapping[str, str]) -> Relation:
        session = self._session
        if macro.name in _ONLY_IN_LMSQL:
            raise LmsqlError(only_lmsql(_ONLY_IN_LMSQL[macro.name]))
        if "model" in call and open_model(session, call["model"]).networks:
            raise LmsqlError(only_lmsql("run a neural model"))
        if "after" in macro.parameters:
            model = open_model(session, call["model"])
            return ranked(distribution(model, _typed_context(model)), RANKING, 0)
        if _IS_GROUPED in call:
            text = _Slot.named(session, "text", call[_IS_COUNTED] == "true")
            labels = text.labels if call[_IS_GROUPED] == "true" else None
            settings = [call[name] for name in macro.parameters if name in call]
            return macro.query(session, text, *settings, labels)
        arguments = [call.get(name) or _Slot.named(session, name) for name in macro.parameters]
        return macro.query(session, *arguments)


def _slots(macro: Macro) -> dict[str, Sql]:
    """What stands for the arguments in its queries, and the SQL that fills each in."""
    slots = {
        literal(_slot(text, table)): Sql(f"lmsql_table({text}, '{table}')")
        for text, table in itertools.product(macro.texts, _TABLES)
    }
    slots |= {literal(_name_slot(x)): Sql(f"lmsql_table({x}, 'name')") for x in macro.texts}
    if "after" in macro.parameters:
        slots[_TYPED_SLOT] = _TYPED
    if "group_by" in macro.parameters:
        slots[_EXPRESSION_SLOT] = Sql(f"cast(not {_IS_A_NAME} as varchar)")
        slots[_GROUP_SLOT] = _GROUP
    return slots


def _refusal(
    values: Mapping[str, str],
    tokenizers: Mapping[str, str],
    message: str,
    lacks: Mapping[str, str] | None = None,
) -> dict[str, object]:
    condition = render(
        "catalog/file/condition", values=values, tokenizers=tokenizers, lacks=lacks or {}
    )
    return {"condition": condition, "refusal": message}


def only_lmsql(work: str) -> str:
    return f"Only lmsql can {work}. Use `lmsql sql`."


def _typed_context(model: LanguageModel) -> Contexts:
    tokenizer, selection = model.entry.tokenizer, model.entry.selection
    steps = tokenizer.in_sql()
    if steps is None or selection.unit.is_derived or selection.unit.is_tag:
        raise LmsqlError(only_lmsql(f"read a history as '{model.name}' does"))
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
