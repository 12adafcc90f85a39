"""`export --original`: the rows of the tables that a text was added from, as they came."""

from collections.abc import Iterator

import polars as pl

from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import counted
from lmsql.core.parameters import Location
from lmsql.corpus.export import tell_of_divided_documents
from lmsql.corpus.texts import Text
from lmsql.engine.relations import relation
from lmsql.storage.folders import read_stored
from lmsql.text.records.blocks import Records, unpacked
from lmsql.text.records.writing import format_asked, format_of, record_writer


def write_original(text: Text, file: Location, format: str | None = None) -> None:
    """In the format of the file's suffix. On standard output, `-`, they keep their own."""
    session = text.session
    path = None if str(file) == "-" else session.output(file, "FILE")
    require(
        path is None or format_of(path) is not None,
        f"{option('original', True)} writes a table. End the file's name in .jsonl, .csv, .tsv "
        "or .parquet.",
    )
    asked, engine = format_asked(format, path), session.engine
    documents = relation("corpus/units", sentences=text.sentences, columns="document")
    session.explain(documents)
    wanted = engine.frame(documents)["document"].sort()
    _require_records(text, wanted)
    _require_undivided(text)
    with record_writer(path, asked) as writer:
        for records in _records(text, wanted):
            writer.write(records, f"'{text.label}'")
    tell_of_divided_documents(text, "whose records were written whole")


def _require_records(text: Text, wanted: pl.Series) -> None:
    lacking = len(wanted)
    if "records" in text.corpus.tables:
        query = relation(
            "corpus/without_records", sentences=text.sentences, records=text.table("records")
        )
        lacking = text.session.engine.row(query)["documents"]
    if lacking:
        share = "" if lacking == len(wanted) else f"{lacking:,} of "
        raise LmsqlError(
            f"There are no original records for {share}the {counted(len(wanted), 'document')} of "
            f"'{text.label}': they are not rows of a table, or an earlier lmsql stored them. Add "
            f"the table again, or export without {option('original', True)}."
        )


def _require_undivided(text: Text) -> None:
    if text.part is None or text.part.role is None:
        return
    divided = relation(
        "corpus/divided_documents", sentences=text.table("sentences"), selection=text.selection
    )
    if count := text.session.engine.row(divided)["documents"]:
        raise LmsqlError(
            f"The split divided {counted(count, 'record')} between '{text.label}' and its other "
            "parts, so test text would be in the training records. Split with "
            f"{option('by', 'document')}."
        )


def _records(text: Text, wanted: pl.Series) -> Iterator[Records]:
    """A block's documents may go on into the next file."""
    block: tuple[str, bytes] = ("", b"")
    for path in text.table("records").paths:
        stored = read_stored(path)
        for rows in stored.with_columns(run=pl.col("format").cum_count()).partition_by("run"):
            if rows["format"][0] is not None:
                block = rows["format"][0], rows["block"][0]
            start, end = wanted.search_sorted(rows["document"].gather([0, -1]) + pl.Series([0, 1]))
            if start < end:
                chosen = rows.filter(pl.col("document").is_in(wanted[start:end].implode()))
                yield unpacked(*block).take(chosen["row"].to_list())
