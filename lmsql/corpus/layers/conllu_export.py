"""A text with its lemmas and layers as CoNLL-U, a file of tokens at a time."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from lmsql.core.layers import FROM_FILES
from lmsql.corpus.layers.alignment import Passage
from lmsql.corpus.texts import Text
from lmsql.corpus.tokens import annotated_words
from lmsql.engine.base import Row
from lmsql.engine.relations import Files, relation

_RANGE = re.compile(r"^(\d+)-(\d+)\t(.+)", re.MULTILINE)
_LONGEST_RANGE = 5


class _Token(NamedTuple):
    """A token as the text has it, and the words that it stands for, counted from 0."""

    written: str
    words: range


def conllu_lines(text: Text) -> Iterator[bytes]:
    engine, words = text.session.duckdb, annotated_words(text)
    has_own_words = any(layer.source == FROM_FILES for layer in text.corpus.layers)
    for stored in text.table("tokens").paths:
        sentences = relation(
            "layers/conllu",
            sentences=text.table("sentences"),
            selection=text.selection,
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
    if has_own_words and not _spell(tokens, text):
        aligned = list(_aligned_tokens(forms, text))
        tokens = aligned if _spell(aligned, text) else tokens
    (passage,) = Passage.all_of(text, [token.written for token in tokens], len(tokens))
    following = [start for start, _ in passage.spans[1:]]
    following.append(len(passage.text) if sentence["is_joined"] else -1)
    # The format requires that the tokens spell the text.
    lines = [sentence["comments"], f"# text = {text if _spell(tokens, text) else passage.text}"]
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


def _spell(tokens: list[_Token], text: str) -> bool:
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
