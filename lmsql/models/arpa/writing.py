"""A model as an ARPA file. Each shard of each order is worked out alone, and written in turn."""

import gzip
import io
from collections.abc import Mapping
from contextlib import closing
from functools import reduce
from pathlib import Path

import polars as pl

from lmsql.core.errors import LmsqlError
from lmsql.core.notices import notice
from lmsql.core.symbols import FIRST_WORD
from lmsql.engine.relations import Files, Source, relation
from lmsql.models.arpa.format import ESCAPE, LOOKALIKE, SPELLINGS, Note
from lmsql.models.ngram.estimates import Estimates
from lmsql.models.ngram.estimators import Family
from lmsql.models.ngram.stored_ngrams import stored_order, stored_unigrams
from lmsql.storage.entries import Model

# An error in the last place moves a probability by 1 part in 10 million.
DECIMALS = 7
KENLM_ORDERS = range(2, 7)
# Higher levels take three times as long for a tenth less.
GZIP_LEVEL = 3

# An order and a shard.
Piece = tuple[int, int]


def write_arpa(estimates: Estimates, path: Path, *, compressed: bool) -> None:
    session, model = estimates.session, estimates.model
    _check_expressible(estimates)
    stored, weights = _probabilities(estimates)
    backoffs = _backoffs(estimates, weights)
    spellings = _spellings(estimates)

    def packed(text: bytes) -> bytes:
        # Gzip members that follow one another are one gzip file.
        return gzip.compress(text, GZIP_LEVEL, mtime=0) if compressed else text

    def spell(piece: Piece) -> bytes:
        n, shard = piece
        entries = relation(
            "arpa/entries",
            stored=stored[piece],
            backoffs=backoffs.get(piece),
            is_top=n == model.order,
            decimals=DECIMALS,
            n=n,
        )
        opening = f"\n\\{n}-grams:\n".encode() if shard == 0 else b""
        return packed(opening + _lines(session.engine.frame(entries), spellings, n))

    texts = session.duckdb.in_turn(spell, sorted(stored), "Writing")
    with path.open("wb") as file, closing(texts):
        file.write(packed(_header(model).encode()))
        file.writelines(texts)
        file.write(packed(b"\n\\end\\\n"))
    _mention_limits(model)


def _check_expressible(estimates: Estimates) -> None:
    model = estimates.model
    if not estimates.estimator.is_probability:
        raise _refusal(model, f"{model.smoothing} gives scores, and ARPA holds probabilities")
    if estimates.estimator.family is Family.SINGLE_ORDER and model.order > 1:
        raise _refusal(
            model,
            f"{model.smoothing} never backs off, and ARPA gives every unseen n-gram a share of "
            "the order below",
        )


def _refusal(model: Model, reason: str) -> LmsqlError:
    return LmsqlError(
        f"ARPA cannot hold '{model.name}' exactly: {reason}. "
        "Train with another --smoothing, such as modified-kneser-ney or katz."
    )


def _probabilities(estimates: Estimates) -> tuple[dict[Piece, Files], dict[Piece, Path]]:
    """Each shard's n-grams with their probabilities, and its histories with their weights."""
    engine, scratch = estimates.session.duckdb, estimates.session.store.scratch()
    unigrams = scratch.file("stored_1")
    engine.write(stored_unigrams(estimates), unigrams)
    stored, weights = {(1, 0): Files([unigrams])}, {}

    def compute(shard: int) -> None:
        lower = stored[1, 0]
        for n in range(2, estimates.model.order + 1):
            path = scratch.file(f"stored_{n}", shard)
            engine.write(stored_order(estimates, estimates.order(n, shard), lower), path)
            lower = stored[n, shard] = Files([path])
            weights[n, shard] = scratch.file(f"weights_{n}", shard)
            engine.write(relation("arpa/backoffs", stored=lower, n=n), weights[n, shard])

    engine.each(compute, range(estimates.shards), "Estimating")
    return stored, weights


def _backoffs(estimates: Estimates, weights: Mapping[Piece, Path]) -> dict[Piece, Source]:
    """A weight is found in the shard of its n-gram's last word, and moves to the n-gram's own."""
    engine, model, shards = estimates.session.duckdb, estimates.model, estimates.shards
    workers = min(engine.workers, shards)
    backoffs: dict[Piece, Source] = {}
    for n in range(1, model.order):
        rows = Files([weights[n + 1, shard] for shard in range(shards)])
        if engine.rows(relation("arpa/zero_backoffs", backoffs=rows, outcomes=model.outcomes)):
            raise _refusal(model, "a history's backoff weight is 0, which has no logarithm")
        if n == 1 or shards == 1:
            backoffs[n, 0] = rows
        else:
            marked = [
                relation("counts/with_shard", rows=Files(rows.paths[first::workers]), shards=shards)
                for first in range(workers)
            ]
            dealt = engine.scatter(marked, "Sharding")
            backoffs |= {(n, shard): files for shard, files in dealt.items()}
    return backoffs


def _spellings(estimates: Estimates) -> pl.Series:
    """The spelling of each id, at that index."""
    word = pl.col("word")
    lexicon = (
        estimates.session.duckdb.frame(estimates.vocabulary)
        .filter(pl.col("id") >= FIRST_WORD)
        .sort("id")
        .select(word=pl.when(word.str.contains(LOOKALIKE)).then(ESCAPE + word).otherwise(word))
    )
    symbols = pl.Series("word", [SPELLINGS[id_] for id_ in range(FIRST_WORD)])
    return pl.concat([symbols, lexicon["word"]], rechunk=True)


def _lines(rows: pl.DataFrame, spellings: pl.Series, n: int) -> bytes:
    rows = rows.sort(_sort_keys(n, len(spellings)))
    words = [pl.lit(spellings[rows[f"w{k}"]]) for k in range(1, n + 1)]
    fields = rows.select(
        "log_probability",
        pl.concat_str(words, separator=" "),
        *(["log_backoff"] if "log_backoff" in rows else []),
    )
    lines = io.BytesIO()
    fields.write_csv(lines, include_header=False, separator="\t", quote_style="never")
    return lines.getvalue()


def _sort_keys(n: int, ids: int) -> list[pl.Expr]:
    """An n-gram's ids as the digits of a few long numbers, which sort in half the time."""
    digits = 127 // ids.bit_length()
    columns = [pl.col(f"w{k}").cast(pl.Int128) for k in range(1, n + 1)]
    return [
        reduce(lambda key, digit: key * ids + digit, columns[first : first + digits])
        for first in range(0, n, digits)
    ]


def _header(model: Model) -> str:
    note = Note(model.tokenizer, model.reading).line()
    return f"{note}\n\\data\\\n" + "".join(
        f"ngram {n}={size}\n" for n, size in enumerate(model.ngrams, 1)
    )


def _mention_limits(model: Model) -> None:
    if model.order not in KENLM_ORDERS:
        notice("KenLM, as it is usually built, reads only orders 2 to 6. lmsql reads this file.")
    if not model.boundaries:
        notice("The model has no <s> or </s>, which most toolkits require. lmsql reads this file.")
