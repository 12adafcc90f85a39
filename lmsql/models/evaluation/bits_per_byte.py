"""`perplexity --bits-per-byte`: a text's cost over its length, which no tokenizer changes.

A model has paid for every byte only if its predictions decode to the text, so that is checked.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any
from unicodedata import is_normalized

from lmsql.core.choices import Punctuation, Unit
from lmsql.core.errors import invocation, option
from lmsql.core.notices import counted, warn
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, relation, stacked, values
from lmsql.models.evaluation.intervals import SampledRows, margins
from lmsql.models.interface import LanguageModel
from lmsql.storage.entries import Model
from lmsql.tokenize.spaces import LINE_BREAK

Pairs = Sequence[tuple[LanguageModel, Text]]
_TOKENS_AT_ONCE = 2_000_000
_QUOTED = 15
_ANY_TEXT = f"{option('tokenizer', 'bpe:8000')} can encode any text."
_FOR_UNKNOWN = {
    "word": _ANY_TEXT,
    "character": f"Give a {option('vocabulary')} that lists all, or train on bytes: bpe:256.",
    "subword": "Train it with its whole vocabulary, on a tokenizer of bytes such as bpe:8000.",
}


def with_bits_per_byte(
    rows: Relation,
    pairs: Pairs,
    scores: Sequence[Source],
    texts: int,
    groups: Sequence[SampledRows] | None,
) -> Relation:
    """The rows of `perplexity` with the measure, and with its bounds if they have samples."""
    sizes: dict[int, Relation] = {}
    for place, (model, text) in enumerate(pairs):
        if loss := _first_loss(model.entry, model.vocabulary, text, scores[place]):
            warn(f"'{model.name}' has no bits per byte on {text.label}: {loss}")
        else:
            sizes[place] = relation(
                "models/bytes/sentence_bytes", sentences=text.sentences, line_break=LINE_BREAK
            )
    lengths = {
        place: relation("models/bytes/text_bytes", sentence_bytes=each, place=place)
        for place, each in sizes.items()
    }
    _warn_if_lengths_differ(pairs, lengths, texts)
    none = values("no_lengths", {"place": "bigint", "bytes": "bigint"}, [])
    rows = relation(
        "models/bytes/bits_per_byte",
        rows=rows,
        lengths=stacked("lengths", [none, *lengths.values()]),
    )
    if groups is None:
        return rows

    def costs(place: int, units: Source) -> Relation:
        return relation(
            "models/bytes/unit_byte_costs",
            scored=scores[place],
            sentence_bytes=sizes[place],
            units=units,
            place=place,
        )

    return relation(
        "models/bytes/with_byte_intervals",
        rows=rows,
        margins=margins(groups, sizes, costs),
        several=len(pairs) > texts,
        texts=texts,
    )


def _warn_if_lengths_differ(pairs: Pairs, lengths: Mapping[int, Relation], texts: int) -> None:
    """Models that find other sentences in a file may also leave out other parts of it."""
    for first in range(texts):
        by_corpus = {pairs[at][1].corpus.id: at for at in lengths if at % texts == first}
        if len(by_corpus) < 2:
            continue
        text = pairs[first][1]
        named = {
            text.session.engine.row(lengths[at])["bytes"]: pairs[at][0].name
            for at in by_corpus.values()
        }
        if len(named) > 1:
            listing = " and ".join(f"{size:,} bytes to '{name}'" for size, name in named.items())
            warn(
                f"{text.label} is {listing}, which divide it into other sentences. To give them "
                f"the same, {invocation('add')} it and score the corpus."
            )


def _first_loss(model: Model, vocabulary: Source, text: Text, scores: Source) -> str | None:
    """Why the predictions do not give the text back, with the remedy. None if they do."""
    if model.selection.unit.is_tag:
        return f"it predicts tags, and not the text. Train it with {option('unit', 'form')}."
    if text.voice:
        return f"{text.voice} is only some of each sentence. Leave @{text.voice} out."
    if model.selection.punctuation is Punctuation.BREAK:
        return f"it skips the marks and the ends of sentences. {_remedy(model)}"
    if not model.boundaries:
        return (
            "it does not predict where a sentence ends. Train it without "
            f"{option('no_boundaries', True)}."
        )
    unknown, first_unknown = 0, None
    for sentence, written, words in _predicted(vocabulary, text, scores):
        if None in words:
            unknown, first_unknown = unknown + words.count(None), first_unknown or sentence
        elif (decoded := model.tokenizer.join(words)) != written:
            return f"in sentence {sentence}, {_difference(written, decoded)}. {_remedy(model)}"
    if not unknown:
        return None
    kind = model.tokenizer.token_kind
    return (
        f"it does not know {counted(unknown, kind)}, the first in sentence {first_unknown}, and "
        f"<UNK> does not pay for their bytes. {_FOR_UNKNOWN[kind]}"
    )


def _predicted(vocabulary: Source, text: Text, scores: Source) -> Iterator[tuple[Any, ...]]:
    """Each sentence's number, its text, and the words predicted in it, with None for <UNK>."""
    import polars as pl

    engine = text.session.engine
    span = engine.row(relation("models/bytes/sentence_span", sentences=text.sentences))
    step = (span["last"] - span["first"]) // (text.sizes.tokens // _TOKENS_AT_ONCE + 1) + 1
    for first in range(span["first"], span["last"] + 1, step):
        within = {"first": first, "last": first + step - 1}
        sentences = engine.frame(
            relation("models/bytes/written", sentences=text.sentences, **within)
        )
        words = engine.frame(
            relation("models/bytes/predicted", scored=scores, vocabulary=vocabulary, **within)
        )
        lists = words.group_by("sentence", maintain_order=True).agg("word")
        rows = sentences.join(lists, "sentence", "left", maintain_order="left")
        yield from rows.with_columns(
            pl.col("text").str.replace_all(LINE_BREAK, " "), pl.col("word").fill_null([])
        ).iter_rows()


def _difference(written: str, decoded: str) -> str:
    at = next(at for at, (a, b) in enumerate(zip_longest(written, decoded)) if a != b)
    around = slice(max(at - _QUOTED, 0), at + _QUOTED)
    ours, theirs = written[around], decoded[around]
    # A letter and its accent look the same whether they are one character or two.
    quote = repr if is_normalized("NFC", ours) else ascii
    return f"{quote(ours)} comes back as {quote(theirs)}"


def _remedy(model: Model) -> str:
    if model.tokenizer.token_kind == "word":
        return f"A model of words loses case and spacing. {_ANY_TEXT}"
    if model.selection.punctuation is not Punctuation.KEEP:
        return f"Train it with {option('punctuation', 'keep')}."
    if model.tokenizer.token_kind == "character" and model.selection.unit is not Unit.FORM:
        return f"Train it with {option('unit', 'form')}."
    return _ANY_TEXT
