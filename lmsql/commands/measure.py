"""Measuring each document of a text, and keeping the measures as metadata."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Annotated, Unpack

from lmsql.analysis.dictionaries import Dictionary
from lmsql.analysis.measures import measures
from lmsql.commands.choosing import Where, chosen, grouped
from lmsql.commands.declaration import command
from lmsql.commands.shared import GroupBy, TextName
from lmsql.core.choices import Punctuation, TokenSelection
from lmsql.core.errors import LmsqlError, invocation, option, require
from lmsql.core.notices import counted, notice, warn
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import DataFrame, Location, Option
from lmsql.corpus.document_columns import MEASURES, columns_of, saved_measures
from lmsql.corpus.opening import open_text
from lmsql.corpus.texts import Text, of_documents
from lmsql.engine.relations import Source, identifier, relation
from lmsql.engine.session import Session
from lmsql.readers.tables.names import column_names
from lmsql.storage.manifest import Manifest

_WORDS = TokenSelection(punctuation=Punctuation.BREAK)
# The measures whose names a dictionary might give a category.
_OWN_WORDS = (
    "words",
    "sentences",
    "language",
    "lines",
    "types",
    "label",
    "documents",
    "stop_words",
)


@command()
def measure(
    session: Session,
    text: TextName,
    *,
    dictionary: Annotated[
        Location | None,
        Option("Add the rate of each category of a file or saved table.", "FILE"),
    ] = None,
    repeats: Annotated[
        bool, Option("Add Gopher's nine shares of repeated n-grams, which take longer.")
    ] = False,
    save: Annotated[bool, Option("Keep the measures as metadata, for `where`.")] = False,
    where: Where = None,
    group_by: GroupBy = None,
    **options: Unpack[LoadOptions],
) -> DataFrame:
    """Measure each document: size, diversity, readability, speech, language and quality.

    The signals of quality are those behind the Gopher and C4 rules. The metadata come last.

    >>> db.measure("frankenstein")
    """
    require(
        not (save and group_by),
        f"{option('save', True)} keeps each document's measures. Leave {option('group_by')} out.",
    )
    source = chosen(open_text(session, text, options), where)
    if not source.tokenizer.has_plain_forms:
        raise LmsqlError(
            f"'{source.label}' is tokenized into subwords, and the measures are of words. Add it "
            f"with {option('tokenizer', 'words')}."
        )
    if save:
        _require_whole_documents(source)
    groups = grouped(source, group_by)
    listed = None if dictionary is None else Dictionary.read(source, dictionary, _WORDS)
    categories = category_columns(listed.categories if listed else [])
    rows = session.reused(measures(source, groups, listed, categories, repeats=repeats))
    if groups:
        return session.answer(relation("analysis/measures/in_order", measures=rows))
    measured, saved = _columns(session, rows), saved_measures(source)
    given = [name for name in columns_of(source) if name not in ("corpus", "text", *saved)]
    hidden = {"document", "id", *(_saved_as(name, given) for name in measured)}
    metadata = [name for name in (*given, *saved) if name not in hidden]
    described = relation(
        "analysis/measures/described",
        measures=rows,
        documents=source.documents(with_text=False),
        metadata=_renamed(metadata, measured, "meta_"),
    )
    table = session.answer(described)
    if save:
        _save(source, rows, measured, given, saved)
        notice(f"Saved the measures of {counted(table.height, 'document')} in `documents`.")
    return table


def category_columns(categories: Sequence[str]) -> list[str]:
    names = column_names(categories).values()
    return [f"{name}_category" if name in _OWN_WORDS else name for name in names]


def _saved_as(name: str, given: Collection[str]) -> str:
    return f"measured_{name}" if name in given else name


def _renamed(names: Sequence[str], taken: Collection[str], prefix: str) -> list[tuple[str, str]]:
    return [(identifier(name), identifier(prefix * (name in taken) + name)) for name in names]


def _columns(session: Session, rows: Source) -> list[str]:
    columns = session.duckdb.frame(relation("engine/no_rows", rows=rows)).columns
    return [name for name in columns if name != "document"]


def _require_whole_documents(text: Text) -> None:
    save = option("save", True)
    require(
        text.is_stored,
        f"{save} needs a stored corpus. First: {invocation('add', 'NAME', text.label)}",
    )
    if text.subset:
        whole = relation("engine/row_count", rows=of_documents(text.entire.sentences, text.outline))
        require(
            not text.voice and text.session.engine.row(whole)["row_count"] == text.sizes.sentences,
            f"{save} describes whole documents, and '{text.label}' has only part of some. Measure "
            f"'{text.corpus.name}'.",
        )


def _save(
    text: Text, rows: Source, measured: Sequence[str], given: Collection[str], saved: Sequence[str]
) -> None:
    session, earlier = text.session, text.corpus.tables.get(MEASURES)
    merged = relation(
        "analysis/measures/saved",
        measures=rows,
        columns=_renamed(measured, given, "measured_"),
        earlier=earlier and text.table(MEASURES),
        earlier_columns=[identifier(name) for name in saved],
    )
    files = session.write(merged, session.new_folder(), "measures")

    def change(manifest: Manifest) -> Manifest:
        corpus = manifest.require_unchanged(text.corpus)
        if corpus.tables.get(MEASURES) != earlier:
            raise LmsqlError(f"'{corpus.name}' had measures saved meanwhile. Run this again.")
        tables = {**corpus.tables, MEASURES: files}
        return manifest.with_entry(replace(corpus, tables=tables), replace=True)

    session.commit(change)
    for name in measured:
        if name in given:
            warn(
                f"'{text.corpus.name}' has a column '{name}' of its own, so the measure is saved "
                f"as '{_saved_as(name, given)}'."
            )
