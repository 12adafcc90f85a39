"""How a document is cited: by its heading or its own name, and not by its number in the corpus."""

from dataclasses import replace
from functools import lru_cache

import xxhash

from lmsql.corpus.document_columns import saved_measures
from lmsql.corpus.texts import Text, of_documents
from lmsql.engine.relations import Files, Relation, Source, identifier, relation, values
from lmsql.storage.entries import Span

_BUILT_IN = ("corpus", "document", "id", "source", "title", "chapter", "text", "heading")
# A row without a name is cited by the first short values among this many columns.
_COLUMNS_TRIED = 8
# A lone document is searched for chapters as it is quoted, if it has no more words than this.
_LONGEST_BOOK = 1_000_000
_SECTION = {"document": "bigint", "id": "varchar", "chapter": "bigint", "heading": "varchar"}


def citations(text: Text, wanted: Source) -> Relation:
    """`document` and `citation` for each document in `wanted`, the same in every part.

    A corpus of one document, with no heading, needs no citation.
    """
    stored = stored_citations(text)
    return of_documents(stored, wanted, "document, citation") if stored else _cited(text, wanted)


def chapters(text: Text) -> Source:
    """One row per document of the corpus, with its `chapter`."""
    return stored_citations(text) or text.table("documents")


def stored_citations(text: Text) -> Files | None:
    """A citation depends on all the other documents, and on the metadata."""

    def rows(_: Span) -> Relation:
        documents = text.table("documents")
        cited = _cited(text, documents)
        return relation("corpus/derived/citations", documents=documents, citations=cited)

    tables = text.corpus.tables
    read = [file.sha256 for name in tables if name.startswith("metadata") for file in tables[name]]
    basis = xxhash.xxh3_64_hexdigest("".join(read).encode())
    return text.derived(text.derivation("citations", "Citing the documents", rows, "corpus", basis))


def _cited(text: Text, wanted: Source) -> Relation:
    documents: Source = text.table("documents")
    columns = []
    if any(name.startswith("metadata") for name in text.corpus.tables):
        documents = replace(text, subset=None).documents(with_text=False)
        columns = text.session.engine.frame(
            relation("engine/no_rows", rows=documents)
        ).get_columns()
    volume = None
    if any(each.name == "heading" for each in columns):
        from lmsql.readers.documents import headings

        volume = headings.VOLUME_PATTERN
    elif text.corpus.sizes.documents == 1:
        return values("citations", {"document": "bigint", "citation": "varchar"}, [[1, None]])
    unfit = {*_BUILT_IN, *saved_measures(text)}
    details = [
        # A bare number says nothing without its column's name.
        (identifier(each.name), f"{each.name.removeprefix('meta_')} " * each.dtype.is_numeric())
        for each in columns
        if each.name not in unfit and not (each.dtype.is_nested() or each.dtype.is_float())
    ]
    return relation(
        "corpus/citations",
        documents=documents,
        sentences=volume and text.table("sentences"),
        wanted=wanted,
        has_headings=volume is not None,
        details=details[:_COLUMNS_TRIED],
        volume=volume,
    )


def sentence_citations(text: Text, wanted: Source) -> Relation:
    """`sentence` and `citation` for each in `wanted`, even in a book that was stored whole."""
    whole = book_sections(text)
    cited = whole or citations(text, wanted)
    return relation("corpus/cited_sentences", wanted=wanted, citations=cited, is_whole=bool(whole))


def book_sections(text: Text) -> Relation | None:
    """Each chapter's `citation` in a book stored whole, with its first sentence as `document`."""
    if not (rows := _sections(text)):
        return None
    from lmsql.readers.documents.headings import VOLUME_PATTERN

    sections = relation("corpus/sections", listed=values("listed", _SECTION, rows))
    return relation(
        "corpus/citations",
        documents=sections,
        sentences=relation(
            "corpus/in_sections", sentences=text.table("sentences"), sections=sections
        ),
        wanted=sections,
        has_headings=True,
        details=[],
        volume=VOLUME_PATTERN,
    )


def _sections(text: Text) -> list[list[object]]:
    """The documents that `chapters` would have made, each numbered as its first sentence is."""
    sizes = text.corpus.sizes
    if sizes.documents != 1 or sizes.words > _LONGEST_BOOK:
        return []
    written = text.session.engine.frame(
        relation("corpus/written_sentences", sentences=text.table("sentences"))
    )
    ends = written["text"].str.len_chars().cum_sum()
    return [
        [written["sentence"][ends.search_sorted(start, "right")], f"#{label}", chapter, heading]
        for start, label, chapter, heading in _starts(written["text"].str.join().item())
    ]


@lru_cache(maxsize=4)
def _starts(book: str) -> list[tuple[int, str, int | None, str | None]]:
    from lmsql.readers.documents.chapters import sections

    found, start = [], 0
    for each in sections(book, []):
        found.append((start, each.label, each.chapter, each.heading))
        start += len(each.text)
    # One heading may be a stray line.
    return found if any(chapter == 2 for _, _, chapter, _ in found) else []
