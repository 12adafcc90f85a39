"""From an ARPA file to a stored model."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from dataclasses import replace as changed
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import polars as pl

from lmsql.core.choices import Punctuation, TokenizerName, TokenSelection, Unit, choose
from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.notices import counted, notice, warn
from lmsql.core.options import LoadOptions
from lmsql.core.parameters import DataFrame, Location
from lmsql.core.progress import progress
from lmsql.core.symbols import BOS, EOS, ESCAPE, FIRST_WORD, LOOKALIKE, SYMBOLS, UNK
from lmsql.corpus.shift import shards_for
from lmsql.engine.relations import Files, Relation, Source, relation
from lmsql.engine.session import Session
from lmsql.models.arpa.format import ARPA_SYMBOLS, Layout, Note, entries, excerpt
from lmsql.models.ngram.estimates import Estimates
from lmsql.models.ngram.fitting import order_table
from lmsql.readers.options import Loading
from lmsql.storage.entries import DataFile, Model, Origin
from lmsql.storage.folders import Folder
from lmsql.tokenize.tokenizer import Subwords, Tokenizer
from lmsql.tokenize.vocabulary import describe

_ID, _WORD, _TEXT = pl.col("id"), pl.col("word"), pl.col("text")

# Files round their logarithms, and some toolkits give a little of the mass to <s>.
_TOLERANCE = 0.01


def import_arpa(
    session: Session,
    model: str,
    file: Location,
    unit: str | None,
    punctuation: str | None,
    replace: bool,
    options: LoadOptions,
) -> DataFrame:
    # A wrong option is refused before a long file is read.
    _settings(None, unit, punctuation, options)
    session.claim(model, Model, replace)
    layout = Layout(Path(file), Loading.of(options).encoding)
    words, orders = _parse(session, layout)
    outcomes = layout.counts[0] - words.has(BOS)
    if not outcomes:
        raise LmsqlError(f"Cannot import {file}: its only 1-gram is <s>. Check how it was made.")
    settings = _settings(layout.note, unit, punctuation, options)
    words.check_made_by(settings.tokenizer)
    folder = session.new_folder()
    tables = _write_estimates(session, layout, orders, folder)
    tables["vocabulary"] = _write_vocabulary(session, words.vocabulary(settings), folder)
    imported = Model(
        name=model,
        origin=Origin.IMPORTED,
        tokenizer=settings.tokenizer,
        selection=settings.selection,
        order=len(orders),
        smoothing=None,
        boundaries=words.has(EOS),
        open_vocabulary=words.has(UNK),
        outcomes=outcomes,
        source={"text": layout.path.name},
        options={},
        ngrams=layout.counts,
        parameters=[{} for _ in orders],
        tables=tables,
    )
    _warn_of_sums(Estimates(session, imported, detailed=False))
    session.commit(lambda manifest: manifest.with_entry(imported, replace=replace))
    if not imported.open_vocabulary:
        notice("The file has no <unk>, so an unknown word has probability 0.")
    if not imported.boundaries:
        notice("The file has no </s>, so sentences are scored without boundaries.")
    return order_table(imported)


def _settings(
    note: Note | None, unit: str | None, punctuation: str | None, options: LoadOptions
) -> Note:
    if note is None and options.get("tokenizer") is None:
        options = {**options, "tokenizer": TokenizerName.WHITESPACE}
    selection = note.selection if note else TokenSelection(Unit.FORM)
    if unit is not None:
        selection = changed(selection, unit=choose(Unit, unit))
    if punctuation is not None:
        selection = changed(selection, punctuation=choose(Punctuation, punctuation))
    tokenizer = Loading.of(options, note.tokenizer if note else None).tokenizer
    return Note(tokenizer, tokenizer.selection(selection))


@dataclass(frozen=True)
class Words:
    layout: Layout
    # A row per unigram: its `id`, and its `text` in the file.
    table: pl.DataFrame
    enum: pl.Enum

    @classmethod
    def of(cls, layout: Layout, unigrams: pl.DataFrame) -> "Words":
        repeats = unigrams.filter(~pl.col("w1").is_first_distinct())
        for line, word in repeats.select("line", "w1").iter_rows():
            raise layout.fault(line, f"the 1-gram {excerpt(word)} is listed twice")
        # Ids go by probability, which evens out the shards.
        ranked = unigrams.sort("log_probability", "w1", descending=[True, False])["w1"]
        symbols = _symbols(ranked)
        lexicon = ranked.filter(~ranked.is_in(list(symbols))).to_frame("text")
        schema = pl.Schema({"id": pl.Int32, "text": pl.String})
        table = pl.concat(
            [
                pl.DataFrame({"id": symbols.values(), "text": symbols.keys()}, schema),
                lexicon.with_row_index("id", FIRST_WORD).cast(schema),
            ]
        ).rechunk()
        return cls(layout, table, pl.Enum(table["text"]))

    def has(self, symbol: int) -> bool:
        return symbol in self.table["id"]

    def numbered(self, n: int, entries: pl.DataFrame) -> pl.DataFrame:
        """The entries with ids for words: `word`, and its history from `h1`, the nearest."""
        columns = {}
        for k in range(1, n + 1):
            places = entries[f"w{k}"].cast(self.enum, strict=False)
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
            "none. Give the tokenizer of the model's text: "
            f"{option('tokenizer', 'hf:tokenizer.json')}.",
        )
        words = self.table.filter(_ID >= FIRST_WORD, ~_TEXT.str.contains(LOOKALIKE))
        foreign = words.join(tokenizer.codec.by_id.to_frame("text"), "text", "anti")
        if foreign.height:
            warn(
                f"{tokenizer.name} never gives {counted(foreign.height, 'word')} of the file, such "
                f"as {excerpt(foreign.sort('id')['text'][0])}. Check that it is the tokenizer "
                "of the model's text."
            )

    def vocabulary(self, settings: Note) -> pl.DataFrame:
        """`id` and `word`, in the form that the model's tokenizer gives them."""
        note = self.layout.note
        lexicon = self.table.filter(_ID >= FIRST_WORD).select("id", word=_TEXT)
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


def _symbols(words: pl.Series) -> dict[str, int]:
    """Some toolkits write <UNK> or <S>. Beside the usual form, that is an ordinary word."""
    found = {}
    for id_, usual in ARPA_SYMBOLS.items():
        for written in (usual, usual.upper()):
            if written in words:
                found[written] = id_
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


def _parse(session: Session, layout: Layout) -> tuple[Words, list[Files]]:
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


def _write_vocabulary(session: Session, words: pl.DataFrame, folder: Folder) -> list[DataFile]:
    path = session.store.scratch().file("vocabulary")
    words.write_parquet(path)
    return session.write(relation("engine/stored", files=Files([path])), folder, "vocabulary")


def _write_estimates(
    session: Session, layout: Layout, orders: list[Files], folder: Folder
) -> dict[str, list[DataFile]]:
    unigrams = relation("models/arpa/estimates", entries=orders[0], n=1)
    tables = {"estimates_1": session.write(unigrams, folder, "estimates_1")}
    for n in range(2, len(orders) + 1):
        tables[f"estimates_{n}"] = _write_order(session, layout, orders, n, folder)
    return tables


def _write_order(
    session: Session, layout: Layout, orders: list[Files], n: int, folder: Folder
) -> list[DataFile]:
    count = shards_for(max(layout.counts))
    followers = _by_shard(session, relation("engine/stored", files=orders[n - 1]), count)
    weights = _by_shard(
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


def _by_shard(session: Session, rows: Relation, count: int) -> Mapping[int, Source]:
    """Every shard's rows, empty shards too."""
    if count == 1:
        return {0: rows}
    return session.duckdb.every_shard(
        relation("corpus/counts/with_shard", rows=rows, shards=count), count
    )


def _warn_of_sums(estimates: Estimates) -> None:
    """Report the lowest order that is off: an order's sums rest on those below being 1."""
    engine = estimates.session.duckdb
    unigrams = engine.stage(estimates.unigrams)

    def farthest(task: tuple[int, int]) -> float:
        n, shard = task
        order = estimates.order(n, shard)
        followers = relation("models/arpa/followers", estimates=order.estimates, n=n)
        lower = [estimates.order(k, shard) for k in range(2, n)]
        steps = estimates.steps(followers, lower, unigrams)
        sums = relation("models/arpa/farthest_sum", steps=steps, n=n)
        return max((row["total"] for row in engine.rows(sums)), default=1.0)

    for n in range(1, estimates.model.order + 1):
        if n == 1:
            totals = [engine.row(relation("models/arpa/unigram_sum", unigrams=unigrams))["total"]]
        else:
            tasks = [(n, shard) for shard in range(estimates.shards)]
            totals = engine.each(farthest, tasks, f"Checking {n}-grams")
        total = max(totals, key=lambda each: abs(each - 1))
        if abs(total - 1) > _TOLERANCE:
            which = "its 1-grams" if n == 1 else f"the {n}-grams after one history"
            warn(
                f"The file's probabilities do not sum to 1: {which} come to {total:.4g}. They are "
                "kept as they are, so its perplexities are not comparable with other models'."
            )
            return
