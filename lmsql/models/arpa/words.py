"""An ARPA file's unigrams as a model's vocabulary."""

from dataclasses import dataclass

import polars as pl

from lmsql.core.errors import option, require
from lmsql.core.notices import counted, notice, warn
from lmsql.core.settings import Unit
from lmsql.core.symbols import BOS, EOS, ESCAPE, FIRST_WORD, LOOKALIKE, SYMBOLS
from lmsql.models.arpa.format import SPELLINGS, Note
from lmsql.models.arpa.layout import Layout, excerpt
from lmsql.text.tokenize.subwords.tokenizer import Subwords
from lmsql.text.tokenize.tokenizer import Tokenizer
from lmsql.text.tokenize.vocabulary import describe

_ID, _WORD, _SPELLING = pl.col("id"), pl.col("word"), pl.col("spelling")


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
        if settings.reading.unit is Unit.WORD and not (note and note.reading.unit is Unit.WORD):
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
