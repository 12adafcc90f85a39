"""How a document is cited: by its heading or its own name, and not by its number in the corpus."""

from dataclasses import replace

from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, identifier, relation, values

_BUILT_IN = ("corpus", "document", "id", "source", "title", "chapter", "text", "heading")
# A row without a name is cited by the first short values among this many columns.
_COLUMNS_TRIED = 8


def citations(text: Text, wanted: Source) -> Relation:
    """`document` and `citation` for each document in `wanted`, the same in every part.

    A corpus of one document, with no heading, needs no citation.
    """
    documents: Source = text.table("documents")
    columns = []
    if any(name.startswith("metadata") for name in text.corpus.tables):
        documents = replace(text, selection=None).documents()
        columns = text.session.engine.frame(
            relation("common/no_rows", rows=documents)
        ).get_columns()
    volume = None
    if any(each.name == "heading" for each in columns):
        from lmsql.text.documents import headings

        volume = headings.VOLUME_PATTERN
    elif text.corpus.sizes.documents == 1:
        return values("citations", {"document": "bigint", "citation": "varchar"}, [[1, None]])
    details = [
        # A bare number says nothing without its column's name.
        (identifier(each.name), f"{each.name.removeprefix('meta_')} " * each.dtype.is_numeric())
        for each in columns
        if each.name not in _BUILT_IN and not (each.dtype.is_nested() or each.dtype.is_float())
    ]
    return relation(
        "corpus/citations",
        documents=documents,
        sentences=text.table("sentences"),
        wanted=wanted,
        has_headings=volume is not None,
        details=details[:_COLUMNS_TRIED],
        volume=volume,
    )
