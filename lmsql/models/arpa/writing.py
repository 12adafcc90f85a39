"""A model as an ARPA file. Each shard of each order is worked out alone, and written in turn."""

import io
from collections.abc import Callable, Generator
from functools import reduce

import polars as pl

from lmsql.core.choices import TokenizerName, TokenSelection, Unit
from lmsql.core.errors import LmsqlError, option
from lmsql.core.notices import notice
from lmsql.core.symbols import ESCAPE, FIRST_WORD, LOOKALIKE
from lmsql.engine.relations import relation
from lmsql.models.arpa.format import ARPA_SYMBOLS, Note
from lmsql.models.interface import LanguageModel
from lmsql.models.ngram.estimates import Estimates
from lmsql.models.ngram.stored_ngrams import Sharded, Shards, stored_shards, together
from lmsql.storage.entries import Model

# An error in the last place moves a probability by 1 part in 10 million.
_DECIMALS = 7
_KENLM_ORDERS = range(2, 7)


def arpa_blocks(
    source: LanguageModel, packed: Callable[[bytes], bytes]
) -> Generator[bytes, None, None]:
    """The file, with each block passed through `packed`. Any refusal comes before the first."""
    estimates = source.ngram_estimates()
    session, model = estimates.session, estimates.model
    _check_expressible(estimates)
    shards = Shards(session, estimates.shards, "Estimating")
    stored = stored_shards(estimates, shards)
    backoffs = {n: _backoffs(model, shards, stored[n + 1], n) for n in range(1, model.order)}
    vocabulary = _vocabulary(estimates)

    def block(piece: tuple[int, int]) -> bytes:
        n, shard = piece
        entries = relation(
            "models/arpa/entries",
            stored=stored[n][shard],
            backoffs=backoffs[n][shard] if n < model.order else None,
            decimals=_DECIMALS,
            n=n,
        )
        opening = f"\n\\{n}-grams:\n".encode() if shard == 0 else b""
        return packed(opening + _lines(session.engine.frame(entries), vocabulary, n))

    # The unigrams have a line for <s> even where an imported file had none.
    yield packed(_header(model, [shards.size(stored[1]), *model.ngrams[1:]]).encode())
    pieces = [(n, shard) for n, table in stored.items() for shard in range(len(table))]
    yield from session.duckdb.in_turn(block, pieces, "Writing")
    yield packed(b"\n\\end\\\n")
    _mention_limits(model)


def _check_expressible(estimates: Estimates) -> None:
    model = estimates.model
    if not estimates.estimator.is_probability:
        raise _refusal(model, f"{model.smoothing} gives scores, and ARPA holds probabilities")
    if estimates.never_backs_off:
        raise _refusal(
            model,
            f"{model.smoothing} never backs off, and ARPA gives every unseen n-gram a share of "
            "the order below",
        )


def _refusal(model: Model, reason: str) -> LmsqlError:
    return LmsqlError(
        f"ARPA cannot hold '{model.name}' exactly: {reason}. Train with another "
        f"{option('smoothing')}, such as modified-kneser-ney or katz."
    )


def _backoffs(model: Model, shards: Shards, above: Sharded, n: int) -> Sharded:
    """A weight is found in the shard of its n-gram's last word, and moves to the n-gram's own."""
    weights = shards.written(
        [relation("models/arpa/backoffs", stored=rows, n=n + 1) for rows in above]
    )
    zeros = relation(
        "models/arpa/zero_backoffs", backoffs=together(weights), outcomes=model.outcomes
    )
    if shards.session.duckdb.rows(zeros):
        raise _refusal(model, "a history's backoff weight is 0, which has no logarithm")
    return shards.repartition(weights) if n > 1 else [together(weights)]


def _vocabulary(estimates: Estimates) -> pl.Series:
    """Each word as the file has it, at the index of its id."""
    word = pl.col("word")
    lexicon = (
        estimates.session.duckdb.frame(estimates.vocabulary)
        .filter(pl.col("id") >= FIRST_WORD)
        .sort("id")
        .select(word=pl.when(word.str.contains(LOOKALIKE)).then(ESCAPE + word).otherwise(word))
    )
    symbols = pl.Series("word", [ARPA_SYMBOLS[id_] for id_ in range(FIRST_WORD)])
    return pl.concat([symbols, lexicon["word"]], rechunk=True)


def _lines(rows: pl.DataFrame, vocabulary: pl.Series, n: int) -> bytes:
    rows = rows.sort(_sort_keys(n, len(vocabulary)))
    words = [pl.lit(vocabulary[rows[f"w{k}"]]) for k in range(1, n + 1)]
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


def _header(model: Model, sizes: list[int]) -> str:
    note = Note(model.tokenizer, model.selection).lines()
    return f"{note}\n\\data\\\n" + "".join(f"ngram {n}={size}\n" for n, size in enumerate(sizes, 1))


def _mention_limits(model: Model) -> None:
    if (
        model.selection != TokenSelection(Unit.FORM)
        or model.tokenizer.name != TokenizerName.WHITESPACE
    ):
        notice(
            "Other toolkits need text with this model's tokens: "
            f"lmsql export TEXT FILE.txt --like {model.name}"
        )
    if model.order not in _KENLM_ORDERS:
        notice("KenLM, as it is usually built, reads only orders 2 to 6. lmsql reads this file.")
    if not model.boundaries:
        notice("The model has no <s> or </s>, which most toolkits require. lmsql reads this file.")
