"""From an ARPA file to a model's tables."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import polars as pl

from lmsql.core.choices import Unit
from lmsql.core.errors import option, require
from lmsql.core.notices import counted, notice, warn
from lmsql.core.progress import progress
from lmsql.core.symbols import BOS, EOS, ESCAPE, FIRST_WORD, LOOKALIKE, SYMBOLS
from lmsql.corpus.shift import shards_for
from lmsql.engine.relations import Files, Relation, Source, relation
from lmsql.engine.session import Session
from lmsql.models.arpa.format import SPELLINGS, Note
from lmsql.models.arpa.layout import Layout, excerpt
from lmsql.storage.entries import DataFile
from lmsql.storage.folders import Folder
from lmsql.tokenize.subwords.tokenizer import Subwords
from lmsql.tokenize.tokenizer import Tokenizer
from lmsql.tokenize.vocabulary import describe

# Toolkits round a probability of 1 to a logarithm slightly above 0.
LARGEST_LOG_PROBABILITY = 1e-4
# Beyond this a weight overflows a double.
LARGEST_LOG_BACKOFF = 300

_ID, _WORD, _SPELLING = pl.col("id"), pl.col("word"), pl.col("spelling")


def entries(layout: Layout, n: int, lines: pl.DataFrame) -> pl.DataFrame:
    """A row a line: `line`, `log_probability`, `log_backoff` (0 if none), and `w1` to `wn`."""
    words = [f"w{k}" for k in range(1, n + 1)]
    names = ["probability", *words, "backoff", "surplus"]
    fields = pl.col("text").str.splitn(" ", len(names)).struct.rename_fields(names)
    rows = (
        _single_spaced(lines)
        .lazy()
        .with_columns(fields=fields)
        .unnest("fields")
        .with_columns(
            log_probability=_number(pl.col("probability")),
            log_backoff=_number(pl.col("backoff").fill_null("0")),
        )
        .with_columns(fault=_fault(n, is_top=n == len(layout.counts)))
        .collect(engine="streaming")
    )
    for line, text, fault in rows.drop_nulls("fault").select("line", "text", "fault").iter_rows():
        raise layout.fault(line, f"{excerpt(text)} {fault}")
    return rows.select("line", "log_probability", "log_backoff", *words)


def _single_spaced(lines: pl.DataFrame) -> pl.DataFrame:
    text = lines["text"].str.replace_all("\t", " ", literal=True)
    if text.str.contains("  ", literal=True).any():
        text = text.str.replace_all("  +", " ")
    return lines.with_columns(text=text)


def _number(text: pl.Expr) -> pl.Expr:
    return text.cast(pl.Float64, strict=False).fill_nan(None)


def _fault(n: int, is_top: bool) -> pl.Expr:
    """What is wrong with each line, or null."""
    probability, backoff = pl.col("log_probability"), pl.col("log_backoff")
    faults = {
        "does not start with a log probability": probability.is_null(),
        "has a log probability above 0": probability > LARGEST_LOG_PROBABILITY,
        f"has too few words for a {n}-gram, or was cut short": pl.col(f"w{n}").is_null(),
        f"has too many fields for a {n}-gram": pl.col("surplus").is_not_null(),
        f"has more than a {n}-gram of the highest order can": (backoff != 0) & is_top,
        f"has too many words for a {n}-gram, or a backoff weight that is no number": (
            backoff.is_null() | (backoff > LARGEST_LOG_BACKOFF)
        ),
    }
    return pl.coalesce(pl.when(found).then(pl.lit(fault)) for fault, found in faults.items())


@dataclass(frozen=True)
class Words:
    layout: Layout
    # A row per unigram: its `id`, and its `spelling` in the file.
    table: pl.DataFrame
    spellings: pl.Enum

    @classmethod
    def of(cls, layout: Layout, unigrams: pl.DataFrame) -> "Words":
        repeats = unigrams.filter(~pl.col("w1").is_first_distinct())
        for line, word in repeats.select("line", "w1").iter_rows():
            raise layout.fault(line, f"the 1-gram {excerpt(word)} is listed twice")
        # Ids go by probability, which evens out the shards.
        ranked = unigrams.sort("log_probability", "w1", descending=[True, False])["w1"]
        symbols = _symbols(ranked)
        lexicon = ranked.filter(~ranked.is_in(list(symbols))).to_frame("spelling")
        schema = pl.Schema({"id": pl.Int32, "spelling": pl.String})
        table = pl.concat(
            [
                pl.DataFrame({"id": symbols.values(), "spelling": symbols.keys()}, schema),
                lexicon.with_row_index("id", FIRST_WORD).cast(schema),
            ]
        ).rechunk()
        return cls(layout, table, pl.Enum(table["spelling"]))

    def has(self, symbol: int) -> bool:
        return symbol in self.table["id"]

    def numbered(self, n: int, entries: pl.DataFrame) -> pl.DataFrame:
        """The entries with ids for words: `word`, and its history from `h1`, the nearest."""
        columns = {}
        for k in range(1, n + 1):
            places = entries[f"w{k}"].cast(self.spellings, strict=False)
            if places.has_nulls():
                line, word = entries.filter(places.is_null()).select("line", f"w{k}").row(0)
                raise self.layout.fault(line, f"{excerpt(word)} is not among the 1-grams")
            columns["word" if k == n else f"h{n - k}"] = self.table["id"][places.to_physical()]
        return entries.select("line", "log_probability", "log_backoff", **columns)

    def check_made_by(self, tokenizer: Tokenizer) -> None:
        """Subwords mean nothing under another tokenizer than their own."""
        if not isinstance(tokenizer, Subwords):
            return
        require(
            tokenizer.definition is not None,
            f"{option('tokenizer', tokenizer.name)} learns from a text, and an ARPA file is "
            "none. Give the tokenizer that cut the model's text: "
            f"{option('tokenizer', 'hf:tokenizer.json')}.",
        )
        spellings = self.table.filter(_ID >= FIRST_WORD, ~_SPELLING.str.contains(LOOKALIKE))
        foreign = spellings.join(tokenizer.codec.by_id.to_frame("spelling"), "spelling", "anti")
        if foreign.height:
            warn(
                f"{tokenizer.name} never gives {counted(foreign.height, 'word')} of the file, such "
                f"as {excerpt(foreign.sort('id')['spelling'][0])}. Check that it is the tokenizer "
                "that cut the model's text."
            )

    def vocabulary(self, settings: Note) -> pl.DataFrame:
        """`id` and `word`, in the form that the model's tokenizer gives them."""
        note = self.layout.note
        lexicon = self.table.filter(_ID >= FIRST_WORD).select("id", word=_SPELLING)
        if note:
            unescaped = _WORD.str.strip_prefix(ESCAPE)
            lexicon = lexicon.with_columns(
                word=pl.when(_WORD.str.contains(LOOKALIKE)).then(unescaped).otherwise(_WORD)
            )
        if settings.selection.unit is Unit.WORD and not (note and note.selection.unit is Unit.WORD):
            lexicon = _folded(lexicon, settings)
        elif not note and _is_upper_case(lexicon["word"]):
            notice(
                "The file's words are in upper case. To score ordinary text, use "
                f"{option('unit', 'word')}."
            )
        # A file may leave out <s>, which is never predicted.
        symbols = [
            (id_, word)
            for word, id_ in SYMBOLS.items()
            if self.has(id_) or (id_ == BOS and self.has(EOS))
        ]
        return pl.concat([pl.DataFrame(symbols, lexicon.schema, orient="row"), lexicon])


def _symbols(spellings: pl.Series) -> dict[str, int]:
    """Some toolkits write <UNK> or <S>. Beside the usual spelling, that is an ordinary word."""
    found = {}
    for id_, usual in SPELLINGS.items():
        for spelling in (usual, usual.upper()):
            if spelling in spellings:
                found[spelling] = id_
                break
    return found


def _is_upper_case(words: pl.Series) -> bool:
    return words.str.contains(r"\p{Lu}").any() and not words.str.contains(r"\p{Ll}").any()


def _folded(lexicon: pl.DataFrame, settings: Note) -> pl.DataFrame:
    """Case-fold the words, as the text will be. If two become alike, only one can match."""
    folded = pl.col("folded")
    words = (
        lexicon.with_columns(folded=describe(lexicon["word"], settings.tokenizer)["word"])
        .sort(folded != _WORD, _ID)
        .with_columns(chosen=folded.is_first_distinct())
    )
    if changed := words.filter("chosen", folded != _WORD).height:
        notice(
            f"For {option('unit', 'word')}, {counted(changed, 'word')} of the file went into "
            "lower case."
        )
    if (shadowed := words.filter(~pl.col("chosen"))).height:
        word, other = shadowed.select("word", "folded").row(0)
        warn(
            f"With {option('unit', 'word')} no text will match "
            f"{counted(shadowed.height, 'word')} of the file: {excerpt(word)} is read as "
            f"{excerpt(other)}, which it also has. Use {option('unit', 'form')}."
        )
    return words.select("id", word=pl.when("chosen").then(folded).otherwise(_WORD)).sort("id")


def parse(session: Session, layout: Layout) -> tuple[Words, list[Files]]:
    """The file's words, and each order's lines as ids in scratch files."""
    scratch = session.store.scratch()
    paths: dict[int, list[Path]] = {}

    def keep(n: int, rows: pl.DataFrame) -> None:
        path = scratch.file(f"entries_{n}", len(paths.setdefault(n, [])))
        words.numbered(n, rows).write_parquet(path, compression="lz4", statistics=False)
        paths[n].append(path)

    for n, blocks in groupby(_parsed(layout), itemgetter(0)):
        if n == 1:
            unigrams = pl.concat(rows for _, rows in blocks)
            words = Words.of(layout, unigrams)
            keep(1, unigrams)
        else:
            for _, rows in blocks:
                keep(n, rows)
    orders = range(1, len(layout.counts) + 1)
    no_lines = pl.DataFrame(schema={"line": pl.UInt32, "text": pl.String})
    for n in orders:
        if n not in paths:
            keep(n, entries(layout, n, no_lines))
    return words, [Files(paths[n]) for n in orders]


def _parsed(layout: Layout) -> Iterator[tuple[int, pl.DataFrame]]:
    with progress(f"Reading {layout.path.name}") as advance:
        for n, lines in layout.sections():
            yield n, entries(layout, n, lines)
            advance(lines.height)


def write_vocabulary(session: Session, words: pl.DataFrame, folder: Folder) -> list[DataFile]:
    path = session.store.scratch().file("vocabulary")
    words.write_parquet(path)
    return session.write(relation("engine/stored", files=Files([path])), folder, "vocabulary")


def write_estimates(
    session: Session, layout: Layout, orders: list[Files], folder: Folder
) -> dict[str, list[DataFile]]:
    unigrams = relation("models/arpa/unigram_estimates", entries=orders[0])
    tables = {"estimates_1": session.write(unigrams, folder, "estimates_1")}
    for n in range(2, len(orders) + 1):
        tables[f"estimates_{n}"] = _write_order(session, layout, orders, n, folder)
    return tables


def _write_order(
    session: Session, layout: Layout, orders: list[Files], n: int, folder: Folder
) -> list[DataFile]:
    count = shards_for(max(layout.counts))
    followers = _dealt(session, relation("engine/stored", files=orders[n - 1]), count)
    weights = _dealt(
        session, relation("models/arpa/read_weights", entries=orders[n - 2], n=n), count
    )

    def write(shard: int) -> list[DataFile]:
        repeats = relation("models/arpa/first_repeat", entries=followers[shard], n=n)
        for repeat in session.engine.rows(repeats):
            raise layout.fault(repeat["line"], f"it repeats the {n}-gram of line {repeat['first']}")
        rows = relation(
            "models/arpa/estimates", entries=followers[shard], weights=weights[shard], n=n
        )
        return session.write(rows, folder, f"estimates_{n}", shard)

    shards = session.duckdb.each(write, range(count), f"Storing {n}-grams")
    return [file for files in shards for file in files]


def _dealt(session: Session, rows: Relation, count: int) -> Mapping[int, Source]:
    """Every shard's rows, empty shards too."""
    if count == 1:
        return {0: rows}
    return session.duckdb.every_shard(
        relation("corpus/counts/with_shard", rows=rows, shards=count), count
    )
