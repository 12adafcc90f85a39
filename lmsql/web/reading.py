"""A text as a book: its sections and pages, and what stands on and around a page."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from lmsql.analysis.search.concordance import in_lines, written_spans
from lmsql.analysis.search.queries import Query
from lmsql.commands.choosing import chosen
from lmsql.core.choices import TokenSelection
from lmsql.corpus.citations import book_sections, citations
from lmsql.corpus.document_columns import columns_of
from lmsql.corpus.opening import open_text
from lmsql.corpus.texts import Text, of_documents
from lmsql.engine.base import Row
from lmsql.engine.relations import Files, Relation, Source, relation
from lmsql.engine.session import Session

MOST_LISTED = 300
# In sentences: a full page, a page of short sections, and a section that has a page to itself.
_PAGE, _GATHERED, _LONG = 250, 100, 30
# A paragraph may be broken after so many, and a section is paged so many at a time.
_UNBROKEN, _AT_A_TIME = 50, 20_000


@dataclass(frozen=True)
class Leaf:
    """A page of a text. A sentence is on the same one however it is reached."""

    first: int
    last: int
    sentences: int
    # The sentence that was asked for, or the nearest that the text has.
    place: int


@dataclass(frozen=True)
class Surroundings:
    # One row per sentence of the page: sentence, gap, section, name and speaker.
    layout: pl.DataFrame
    # Its documents, with their metadata.
    documents: pl.DataFrame
    contents: pl.DataFrame
    has_turns: bool
    # The first sentences of the pages before and after it.
    earlier: int | None
    later: int | None


def leaf(
    session: Session, text: str, where: str | None, sentence: int, document: int | None
) -> Leaf:
    """The page that has a sentence, or a document's first. Past the end, the last page."""
    source = _opened(session, text, where)
    place = _onward(source, *(("document", document) if document else ("sentence", sentence)))
    place = place or _preceding(source, source.corpus.sizes.sentences + 1)
    assert place is not None
    return _leaf(source, _sections(source), place)


def surroundings(
    session: Session, text: str, where: str | None, page: Leaf, words: Sequence[str]
) -> Surroundings:
    """Its contents list the sections whose names have all the `words`."""
    source, frame = _opened(session, text, where), session.duckdb.frame
    sections = session.reused(_sections(source))
    named = session.reused(
        relation("analysis/reading/named", sections=sections, citations=citations(source, sections))
    )
    layout = relation(
        "analysis/reading/layout",
        sentences=source.table("sentences"),
        spoken=_speakers(source),
        sections=named,
        first=page.first,
        last=page.last,
    )
    own = _from(source, "sentence", page.first, page.sentences)
    listed = {"sentence": page.place, "words": words, "most": MOST_LISTED}
    before = _preceding(source, page.first)
    return Surroundings(
        frame(layout),
        frame(of_documents(source.entire.documents(with_text=False), own)),
        frame(relation("analysis/reading/contents", sections=named, **listed)),
        _has_turns(source),
        _leaf(source, sections, before).first if before else None,
        _onward(source, "sentence", page.last + 1),
    )


def matches(
    session: Session,
    text: str,
    where: str | None,
    page: Leaf,
    at: int,
    pattern: str,
    *,
    cql: bool = False,
    across: bool = False,
    unit: str = "word",
    punctuation: str = "break",
) -> tuple[Row, list[tuple[int, int, int, int]]]:
    """How a pattern's matches lie around the sentence `at`, and those on the page.

    Each of those is its start and its end, both as a sentence and a count of its characters.
    """
    source = _opened(session, text, where)
    query = Query.of(source, pattern, TokenSelection.of(unit, punctuation), cql=cql, across=across)
    found = session.reused(query.search.matches())
    query.report(found)
    around = relation("analysis/reading/neighbours", matches=found, sentence=at)
    shown = relation("analysis/reading/touching", matches=found, first=page.first, last=page.last)
    spans = session.duckdb.frame(written_spans(source, in_lines(shown))[0])
    return session.duckdb.row(around), spans["sentence", "starts", "last_sentence", "ends"].rows()


def _opened(session: Session, text: str, where: str | None) -> Text:
    return chosen(open_text(session, text, {}), where)


def _leaf(text: Text, sections: Source, place: int) -> Leaf:
    row = text.session.duckdb.row
    sizes = {"gathered": _GATHERED, "long": _LONG}
    stretch = row(relation("analysis/reading/stretch", sections=sections, sentence=place, **sizes))
    opens = place - (place - stretch["opens"]) % _AT_A_TIME
    page = relation(
        "analysis/reading/page",
        sentences=text.sentences,
        sentence=place,
        opens=opens,
        closes=min(stretch["closes"] or text.corpus.sizes.sentences, opens + _AT_A_TIME - 1),
        most=_PAGE,
        unbroken=_UNBROKEN,
    )
    return Leaf(**row(page), place=place)


def _sections(text: Text) -> Relation:
    is_lone = text.corpus.sizes.documents == 1
    headings = (_scenes(text) or book_sections(text)) if is_lone else None
    turns = None
    if _has_turns(text):
        documents = text.entire.documents(with_text=False)
        turns = _in_scenes(documents, "document, id, source, title, speaker", columns_of(text))
    sources = {"sentences": text.sentences, "outline": text.outline}
    return relation("analysis/reading/sections", headings=headings, turns=turns, **sources)


def _has_turns(text: Text) -> bool:
    """Whether some documents are turns. A table of whole speeches may name speakers too."""
    return "spoken" in text.corpus.tables and "speaker" in columns_of(text)


def _speakers(text: Text) -> Files | None:
    if "spoken" not in text.corpus.tables:
        return None
    paths = text.table("spoken").paths
    is_kept = any("speaker" in pl.read_parquet_schema(each) for each in paths)
    return Files(paths, ragged=True) if is_kept else None


def _scenes(text: Text) -> Relation | None:
    if not (spoken := _speakers(text)):
        return None
    placed = _in_scenes(spoken, "sentence", ("act", "scene"))
    scenes = relation("analysis/reading/scenes", spoken=placed)
    return scenes if text.session.duckdb.rows(scenes) else None


def _in_scenes(rows: Source, columns: str, known: Sequence[str]) -> Relation:
    place = {name: name if name in known else "null" for name in ("act", "scene")}
    return relation("analysis/reading/in_scenes", rows=rows, columns=columns, **place)


def _from(text: Text, column: str, start: int, top: int) -> Relation:
    return relation(
        "analysis/search/onward", sentences=text.sentences, column=column, start=start, top=top
    )


def _onward(text: Text, column: str, start: int) -> int | None:
    return _sentence_of(text, _from(text, column, start, 1))


def _preceding(text: Text, sentence: int) -> int | None:
    last = relation("analysis/reading/preceding", sentences=text.sentences, sentence=sentence)
    return _sentence_of(text, last)


def _sentence_of(text: Text, rows: Relation) -> int | None:
    return next((row["sentence"] for row in text.session.duckdb.rows(rows)), None)
