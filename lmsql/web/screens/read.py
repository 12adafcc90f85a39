"""Read: a page of a text with its contents, and a search's matches marked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import polars as pl

from lmsql.core.notices import counted, recording
from lmsql.output.cells import cells
from lmsql.web.fields import FieldError, blaming, with_labels
from lmsql.web.reading import Leaf, Surroundings
from lmsql.web.seeking import sought
from lmsql.web.typesetting import Line, Paragraph, wrapped_at
from lmsql.web.views import Page, Panel, View, address, call, corpus_of

# What an address says of the pattern that is marked, as Search has it.
_MARKING = ("q", "cql", "reading", "across", "unit", "punctuation")
_LONGEST_HEADING, _LONGEST_IN_BRIEF = 200, 60


@dataclass(frozen=True)
class Block:
    """A paragraph, with its speaker if that is a new one."""

    lines: Sequence[Line]
    speaker: str | None
    follows_omission: bool


@dataclass(frozen=True)
class Section:
    """As much of one as a page has. The text's own `heading`, if any, stands for its name."""

    name: str
    heading: Sequence[Line]
    is_continued: bool
    facts: dict[str, str]
    in_brief: list[str]
    blocks: Sequence[Block]


def page(view: View) -> Page:
    text = view.text() or next(iter(view.texts), None)
    if text is None:
        return Page("Read")
    # Speech is sought alone, but read with the narration around it.
    whole, where = text.partition("@")[0], view.where(text)
    at = view.value("read.sentence", "at")
    sentence = view.value("read.sentence") or at
    document = None if sentence else view.value("read.document")
    leaf = Leaf(1, 1, 1, 1)
    if view.may_search:
        with blaming("read"):
            leaf = view.db.leaf(whole, where, sentence or 1, document)

    def details(table: pl.DataFrame) -> dict[str, object]:
        words = (view.get("find") or "").split()
        around = view.db.surroundings(whole, where, leaf, words)
        found, marks = _matches(view, text, leaf, at) if view.get("q") else (None, [])
        last = view.size(corpus_of(text), "sentences")
        about = {
            "text": text,
            "at": at,
            "leaf": leaf,
            "around": around,
            "sections": list(_sections(table, around, marks, corpus_of(text))),
            "found": found,
            "extent": f"Sentences {leaf.first:,} to {leaf.last:,} of {last:,}",
            "language": view.features(text).language,
            "entire": (where or whole != corpus_of(text)) and corpus_of(text),
            "to": lambda **place: view.but(
                **{**dict.fromkeys(("sentence", "at", "document")), **place}
            ),
        }
        if sentence and sentence != leaf.place:
            lacks = f"Sentence {sentence:,} is not in {view.subject(whole)}"
            about["caveat"] = f"{lacks}, so this opens at sentence {leaf.place:,}."
        return about

    passage = Panel(
        "passage",
        view.subject(whole),
        call("read", whole, sentence=leaf.first, top=leaf.sentences, where=where),
        template="passage",
        details=details,
    )
    return Page(f"Reading {text}", [passage], {"text": text})


def _matches(
    view: View, text: str, leaf: Leaf, at: int | None
) -> tuple[dict[str, object], Sequence[Sequence[int]]]:
    """A pattern that is refused still leaves the text to read."""
    options = view.options("concordance", "across", "unit", "punctuation")
    given, typed = {name: each for name, each in options.items() if each}, sought(view, text)
    try:
        with blaming("read", "read.mark"), recording() as said:
            place = (text, view.where(text), leaf, at or leaf.place)
            around, marks = view.db.matches(*place, typed.pattern, cql=typed.cql, **given)
    except FieldError as refusal:
        return {"refusal": refusal}, []
    first, here = around["before"] + 1, around["here"] if at else 0
    marking = {name: view.get(name) for name in _MARKING}
    return {
        "refusal": None,
        "said": [with_labels(each, "read") for each in (*said.warnings, *said.notices)],
        "which": {0: "", 1: f"{first:,} of"}.get(here, f"{first:,} to {first + here - 1:,} of"),
        "count": counted(around["total"], "match", "matches"),
        "lines": around["total"] and address("search", text=text, **marking, **view.chosen()),
        "previous": around["previous"],
        "next": leaf.place if around["here"] and not at else around["next"],
    }, marks


def _sections(
    table: pl.DataFrame, around: Surroundings, marks: Sequence[Sequence[int]], corpus: str
) -> Iterator[Section]:
    rows = table.join(around.layout, "sentence", maintain_order="left")
    if around.has_turns:
        speakers = around.documents.select("document", own=pl.col("speaker").cast(pl.String))
        rows = rows.join(speakers, "document", maintain_order="left")
        rows = rows.with_columns(speaker=pl.coalesce("own", "speaker"))
    rows = rows.with_columns(omitted=pl.col("sentence") - pl.int_range(pl.len()))
    keys = itemgetter("section", "document", "paragraph", "omitted", "speaker")
    groups = [list(group) for _, group in groupby(rows.iter_rows(named=True), keys)]
    paragraphs = [(group[0], Paragraph.of(group)) for group in groups]
    width = wrapped_at([each for _, each in paragraphs])
    for start, group in groupby(paragraphs, lambda each: each[0]["section"]):
        own, blocks = list(group), []
        (opening, first), before = own[0], None
        for row, paragraph in own:
            turn = itemgetter("document", "speaker")
            speaker = None if before and turn(before) == turn(row) else row["speaker"]
            has_gap = before is not None and before["omitted"] != row["omitted"]
            blocks.append(Block(paragraph.lines(width, marks), speaker, has_gap))
            before = row
        facts = _facts(around, {row["document"] for row, _ in own})
        name = opening["name"] or facts.get("title") or corpus
        is_headed = len(first.text) <= _LONGEST_HEADING and _plain(first.text) == _plain(name)
        heading = blocks.pop(0).lines if is_headed else []
        in_brief = [
            value if key in ("title", "author") else f"{key} {value}"
            for key, value in facts.items()
            if key not in ("id", "source") and value not in name and len(value) <= _LONGEST_IN_BRIEF
        ]
        yield Section(name, heading, opening["sentence"] > start, facts, in_brief, blocks)


def _facts(around: Surroundings, documents: set[int]) -> dict[str, str]:
    """The metadata that these documents share, less our own numbers and a turn's."""
    table = around.documents.filter(pl.col("document").is_in(documents))
    hidden = ["corpus", "document", "chapter", *["id"] * ("heading" in table.columns)]
    hidden += ["speaker", "act", "scene"] * around.has_turns
    shared = (each for each in table if each.name not in hidden and each.n_unique() == 1)
    return {each.name: cells(each[:1])[0] for each in shared if each.count()}


def _plain(words: str) -> list[str]:
    return re.findall(r"[^\W_]+", words.casefold())
