"""Exporting a stored text in batches: as tokens, documents, CoNLL-U or its original records."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack
from io import BytesIO
from typing import BinaryIO, NamedTuple

import polars as pl

from lmsql.core.choices import TokenSelection
from lmsql.core.errors import LmsqlError, invocation, option, require
from lmsql.core.layers import FROM_FILES
from lmsql.core.notices import counted, notice, warn
from lmsql.core.parameters import DataFrame, Location
from lmsql.corpus.layers.alignment import Passage
from lmsql.corpus.texts import Text, annotated_words
from lmsql.engine.base import Row
from lmsql.engine.relations import Files, relation
from lmsql.readers.formats.exported_tokens import OPENING, Export, Exports, key_of
from lmsql.readers.tables.records import Records, unpacked
from lmsql.readers.tables.writing import format_asked, format_of, record_writer
from lmsql.storage.folders import read_stored

_RANGE = re.compile(r"^(\d+)-(\d+)\t(.+)", re.MULTILINE)
_LONGEST_RANGE = 5


def token_lines(
    text: Text, selection: TokenSelection, escape: tuple[str, str] | None = None
) -> Iterator[bytes]:
    """A sentence a line, with spaces between its words.

    `escape` is a pattern, and a mark to put before each word that matches it. The warehouse
    records the export, before a reader of a pipe can look for it.
    """
    exports = Exports(text.session.store.root)
    export = None if text.session.is_dry_run else _described(text, selection, exports)
    opening, digest = "", hashlib.sha256()
    for block in _token_blocks(text, selection, escape):
        if export and len(opening) < OPENING:
            opening += block.decode()[:OPENING]
            if len(opening) >= OPENING:
                exports.record(key_of(opening), export)
        digest.update(block)
        yield block
    if export:
        exports.record(digest.hexdigest(), export)


def _described(text: Text, selection: TokenSelection, exports: Exports) -> Export | None:
    """None if the warehouse cannot be written to."""
    if text.export and not text.subset:
        origin = text.export.origin
        listed = BytesIO(exports.attachment(origin["sentences"]).read_bytes())
    else:
        role = text.part and text.part.role
        origin = {**text.provenance(), "role": role, "exported_sentences": text.sizes.sentences}
        sentences = relation("corpus/units", sentences=text.sentences, columns="sentence")
        text.session.engine.frame(sentences).sort("sentence").write_parquet(listed := BytesIO())
    try:
        attached = exports.attach(listed.getvalue())
    except (LmsqlError, OSError) as error:
        warn(
            "The warehouse has no record of this export, so give "
            f"{option('input_format', 'tokens')} to read it back. {error}"
        )
        return None
    return Export(text.tokenizer, selection, {**origin, "sentences": attached})


def _token_blocks(
    text: Text, selection: TokenSelection, escape: tuple[str, str] | None
) -> Iterator[bytes]:
    numbered = text.tokens(selection.unit)
    spellings, stream = numbered.spellings, numbered.stream
    if escape:
        pattern, mark = escape
        spellings = relation(
            "corpus/escaped_spellings", spellings=spellings, pattern=pattern, mark=mark
        )
    pieces = [Files([path]) for path in stream.paths] if isinstance(stream, Files) else [stream]
    for piece in pieces:
        lines = relation(
            "corpus/tokenized_lines",
            tokens=piece,
            subset=text.subset,
            spellings=spellings,
            punctuation=selection.punctuation,
        )
        yield (text.session.engine.frame(lines)["line"] + "\n").str.join().item().encode()


def json_lines(text: Text) -> Iterator[bytes]:
    for frame in _documents(text):
        yield frame.write_ndjson().encode()


def write_parquet(text: Text, file: BinaryIO) -> None:
    import pyarrow.parquet

    with ExitStack() as stack:
        writer = None
        for frame in _documents(text):
            table = frame.to_arrow()
            writer = writer or stack.enter_context(
                pyarrow.parquet.ParquetWriter(file, table.schema, compression="zstd")
            )
            writer.write_table(table)


def _documents(text: Text) -> Iterator[DataFrame]:
    """The documents with their metadata, less the built-in columns that none of them uses."""
    engine = text.session.engine
    stored = text.table("documents")
    used = engine.row(relation("corpus/document_span", documents=stored))
    left_out = ["corpus", *(column for column in ("title", "chapter") if not used[column])]
    for path in stored.paths:
        span = engine.row(relation("corpus/document_span", documents=Files([path])))
        documents = text.documents((span["first"], span["last"]))
        yield engine.frame(
            relation("corpus/exported_documents", documents=documents, left_out=left_out)
        )
    _mention_divided(text, "and only those were written")


def _divided_documents(text: Text) -> int:
    """How many documents the text has only some sentences of."""
    if not text.subset:
        return 0
    query = relation(
        "corpus/divided_documents", sentences=text.table("sentences"), subset=text.subset
    )
    return int(text.session.engine.row(query)["documents"])


def _mention_divided(text: Text, outcome: str) -> None:
    if count := _divided_documents(text):
        documents = counted(count, "document")
        notice(f"'{text.label}' has only some sentences of {documents}, {outcome}.")


class _Token(NamedTuple):
    """A token as the text has it, and the words that it stands for, counted from 0."""

    written: str
    words: range


def conllu_lines(text: Text) -> Iterator[bytes]:
    engine, words = text.session.duckdb, annotated_words(text)
    has_own_words = any(layer.source == FROM_FILES for layer in text.corpus.layers)
    for stored in text.table("tokens").paths:
        sentences = relation(
            "corpus/layers/conllu",
            sentences=text.table("sentences"),
            subset=text.subset,
            documents=text.table("documents"),
            given=text.table("conllu") if "conllu" in text.corpus.tables else None,
            words=words,
            **engine.row(relation("corpus/sentence_span", rows=Files([stored]))),
        )
        rows = engine.frame(sentences).iter_rows(named=True)
        yield "".join(_lines(row, has_own_words) for row in rows).encode()


def _lines(sentence: Row, has_own_words: bool) -> str:
    text, forms = sentence["text"], sentence["forms"]
    tokens = _given_tokens(forms, unicodedata.normalize("NFC", sentence["given"] or ""))
    if has_own_words and not _make_up(tokens, text):
        aligned = list(_aligned_tokens(forms, text))
        tokens = aligned if _make_up(aligned, text) else tokens
    (passage,) = Passage.all_of(text, [token.written for token in tokens], len(tokens))
    following = [start for start, _ in passage.spans[1:]]
    following.append(len(passage.text) if sentence["is_joined"] else -1)
    # The format requires that the tokens make up the text.
    lines = [sentence["comments"], f"# text = {text if _make_up(tokens, text) else passage.text}"]
    for (written, words), (_, end), start in zip(tokens, passage.spans, following, strict=True):
        spacing = "SpaceAfter=No" * (start == end)
        if len(words) > 1:
            place = f"{words.start + 1}-{words.stop}"
            lines.append("\t".join([place, written, *"_" * 7, spacing or "_"]))
            spacing = ""
        for word in words:
            others = "|".join(filter(None, [sentence["names"][word], spacing]))
            lines.append(f"{sentence['fields'][word]}\t{others or '_'}")
    return "\n".join(lines) + "\n\n"


def _make_up(tokens: list[_Token], text: str) -> bool:
    return "".join(token.written for token in tokens).replace(" ", "") == text.replace(" ", "")


def _given_tokens(forms: list[str], given: str) -> list[_Token]:
    """Each word is a token, except in the ranges that its file had."""
    ranges = {int(a) - 1: _Token(w, range(int(a) - 1, int(b))) for a, b, w in _RANGE.findall(given)}
    tokens, first = [], 0
    while first < len(forms):
        token = ranges.get(first)
        if not (token and first + 1 < token.words.stop <= len(forms)):
            token = _Token(forms[first], range(first, first + 1))
        tokens.append(token)
        first = token.words.stop
    return tokens


def _aligned_tokens(forms: list[str], text: str) -> Iterator[_Token]:
    """Where no range is stored, a word of the text that is no form stands for several."""
    first, rest = 0, text
    while first < len(forms):
        written, stop = forms[first], first + 1
        whole = re.split(r"\W", rest, maxsplit=1)[0]
        # The "de" of "del" is no token, but the "can" of "cannot" is.
        joined = "".join(forms[first : first + _LONGEST_RANGE])
        if not (rest.startswith(written) and joined.startswith(whole)):
            written, after = whole, rest[len(whole) :].lstrip()
            stops = range(first + 2, min(first + _LONGEST_RANGE, len(forms)) + 1)
            fitting = (n for n in stops if (after.startswith(forms[n]) if forms[n:] else not after))
            if not (stop := next(fitting, stops.start)) <= len(forms) or not whole:
                return
        yield _Token(written, range(first, stop))
        first, rest = stop, rest[len(written) :].lstrip()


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
    _mention_divided(text, "whose records were written whole")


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
    if text.part and text.part.role and (count := _divided_documents(text)):
        raise LmsqlError(
            f"The split divided {counted(count, 'record')} between '{text.label}' and its other "
            "parts, so test text would be in the training records. Split by document: "
            f"{invocation('split', text.corpus.name, by='document')}."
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
