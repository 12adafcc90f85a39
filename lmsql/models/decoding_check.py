"""Whether a model's predictions spell a text exactly. Only then has it paid for every byte."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any
from unicodedata import is_normalized

from lmsql.core.choices import Punctuation, Unit
from lmsql.core.errors import option
from lmsql.core.notices import counted
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Source, relation
from lmsql.storage.entries import Model
from lmsql.tokenize.spaces import LINE_BREAK

_TOKENS_AT_ONCE = 2_000_000
_QUOTED = 15
_ANY_TEXT = f"{option('tokenizer', 'bpe:8000')} can spell any text."
_FOR_UNKNOWN = {
    "word": _ANY_TEXT,
    "character": f"Give a {option('vocabulary')} that lists all, or train on bytes: bpe:256.",
    "subword": "Train it with its whole vocabulary, on a tokenizer of bytes such as bpe:8000.",
}


def first_loss(model: Model, vocabulary: Source, text: Text, scores: Source) -> str | None:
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
        f"<UNK> pays for no spelling. {_FOR_UNKNOWN[kind]}"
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
