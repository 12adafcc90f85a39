"""Sentences that come with their own words, lemmas and layers: CoNLL-U, vertical files and TEI."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain, pairwise
from operator import itemgetter
from typing import NamedTuple

import polars as pl

from lmsql.core.layers import COLUMNS, UNIVERSAL_TAGS
from lmsql.core.notices import counted, warn
from lmsql.readers.documents.stream import Annotated
from lmsql.tokenize.sentences import segment
from lmsql.tokenize.spaces import BLANK
from lmsql.tokenize.tokenizer import Tokenizer

_GIVEN = ["pos", "tag", "morph", "dep", "head", "entity"]
_MOSTLY = 0.9


class Word(NamedTuple):
    form: str
    lemma: str | None = None
    # The layers, as the file gives them. None holds a tab or a line break.
    pos: str = ""
    tag: str = ""
    morph: str = ""
    dep: str = ""
    head: str = ""
    entity: str = ""


class Token(NamedTuple):
    """A stretch of text, and the words that it stands for: `du` is `de` and `le`."""

    start: int
    end: int
    words: Sequence[Word]


class Name(NamedTuple):
    start: int
    end: int
    kind: str


@dataclass(frozen=True)
class Annotation:
    """What markup says about a text, by offsets in order. It need not cover all of the text.

    A word's `head` counts the marked words of its sentence.
    """

    sentences: list[tuple[int, int]] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)
    names: list[Name] = field(default_factory=list)

    def between(self, first: int, last: int) -> "Annotation":
        """That of a part of the text, with offsets from the part's start."""
        low, high = (bisect_left(self.sentences, at, key=itemgetter(0)) for at in (first, last))
        sentences = [(a - first, min(b, last) - first) for a, b in self.sentences[low:high]]
        low, high = (bisect_left(self.tokens, at, key=itemgetter(0)) for at in (first, last))
        tokens = [Token(a - first, min(b, last) - first, w) for a, b, w in self.tokens[low:high]]
        low, high = (bisect_left(self.names, at, key=itemgetter(0)) for at in (first, last))
        names = [Name(a - first, b - first, kind) for a, b, kind in self.names[low:high]]
        return Annotation(sentences, tokens, names)


def annotated_pieces(
    text: str, first: int, annotation: Annotation, tokenizer: Tokenizer
) -> Generator[Annotated, None, str]:
    """As `pieces`, for the part of a text that starts at offset `first`.

    The tokenizer finds the sentences and tokens that the annotation leaves unmarked.
    """
    annotation = annotation.between(first, first + len(text))
    starts = _sentence_starts(text, annotation, tokenizer)
    # Each sentence as its marked tokens, and those without words, which are still to be divided.
    sentences: list[list[Token]] = []
    waiting = annotation.tokens[::-1]
    for start, end in pairwise(starts):
        parts: list[Token] = []
        while waiting and waiting[-1].start < end:
            token = waiting.pop()
            parts += [Token(start, token.start, ()), token]
            start = token.end
        parts.append(Token(start, end, ()))
        sentences.append([part for part in parts if part.words or _written(text, part)])
    unmarked = [_written(text, part) for parts in sentences for part in parts if not part.words]
    forms = iter(tokenizer.tokenize(pl.Series(unmarked)).to_list() if unmarked else [])

    offset = 0
    for (start, end), parts in zip(pairwise(starts), sentences, strict=True):
        words = _words(text, parts, forms, annotation.names)
        if written := text[start:end].strip(BLANK):
            start = text.index(written, start)
            yield annotated_sentence(offset, text[offset:start], written, words)
            offset = start + len(written)
    return text[offset:]


def _written(text: str, token: Token) -> str:
    return text[token.start : token.end].strip(BLANK)


def _words(
    text: str, parts: list[Token], forms: Iterator[list[str]], names: list[Name]
) -> list[Word]:
    """A sentence's words, each with the name that it lies in and its head's place among them."""
    placed: list[tuple[int, Word]] = []
    places = {"0": "0"}
    for start, end, marked in parts:
        for word in marked:
            placed.append((start, word))
            places[str(len(places))] = str(len(placed))
        for form in () if marked else next(forms):
            found = text.find(form, start, end)
            placed.append((max(found, start), Word(form)))
            start = max(found + len(form), start) if found >= 0 else start
    words, earlier = [], None
    for start, word in placed:
        at = bisect_right(names, start, key=itemgetter(0)) - 1
        name = names[at] if at >= 0 and start < names[at].end else None
        entity = f"{'I' if name is earlier else 'B'}-{name.kind}" if name else ""
        if entity or word.head:
            word = word._replace(head=places.get(word.head, ""), entity=entity)
        words.append(word)
        earlier = name
    return words


def _sentence_starts(text: str, annotation: Annotation, tokenizer: Tokenizer) -> list[int]:
    """With the text's end. None lies inside a token."""
    edges = [0, *chain.from_iterable(annotation.sentences), len(text)]
    between = [
        (text.index(stretch, start), stretch)
        for start, end in zip(edges[::2], edges[1::2], strict=True)
        if (stretch := text[start:end].strip(BLANK))
    ]
    starts = set(edges)
    if between:
        spans = segment(pl.Series([stretch for _, stretch in between]), tokenizer)
        lengths = spans.group_by("row").agg(pl.col("span").str.len_chars())
        for row, each in lengths.iter_rows():
            starts.update(accumulate(each, initial=between[row][0]))
    for start, end, _ in annotation.tokens:
        starts.difference_update(range(start + 1, end))
    return sorted(starts)


def annotated_sentence(
    offset: int, gap: str, text: str, words: Sequence[Word], conllu: str | None = None
) -> Annotated:
    forms = _stored([word.form for word in words])
    lemmas = _stored([word.lemma or "" for word in words])
    layers = "\n".join(["\t".join(word[2:]) for word in words])
    return Annotated(offset, gap, text, forms, [lemma or None for lemma in lemmas], layers, conllu)


def _stored(written: list[str]) -> list[str]:
    """N-grams and ARPA files separate tokens with plain spaces, so none may hold one."""
    return unicodedata.normalize("NFC", "\t".join(written)).replace(" ", "\xa0").split("\t")


def layer_rows(layers: pl.Series, sentences: pl.DataFrame) -> pl.DataFrame | None:
    """A row for each token, from `Annotated.layers`. None if no token has any."""
    if not layers.str.contains(r"[^\t\n]").any():
        return None
    fields = pl.col("line").str.split_exact("\t", len(_GIVEN) - 1).struct.rename_fields(_GIVEN)
    rows = (
        sentences.select("document", "sentence", line=layers.str.split("\n"))
        .with_columns(size=pl.col("line").list.len())
        .explode("line")
        .with_columns(line=fields)
        .unnest("line")
        .with_columns(pl.col(_GIVEN).replace(["", "_"], None))
    )
    head = pl.col("head").cast(pl.Int32, strict=False)
    rows = rows.with_columns(
        given_head="head", head=pl.when(head.is_between(0, "size")).then(head), pos=_universal()
    )
    if lost := rows["head"].null_count() - rows["given_head"].null_count():
        warn(f"Left out the head of {counted(lost, 'token')}: it is no word of the sentence.")
    return rows.with_columns(lemma=pl.lit(None, pl.String), **_entities()).select(list(COLUMNS))


def _universal() -> pl.Expr:
    """TEI and vertical files call any tag `pos`. It is one if a document's tags are universal."""
    tag = pl.col("tag")
    are_universal = (tag.is_in(UNIVERSAL_TAGS).mean() >= _MOSTLY).over("document")
    return pl.coalesce("pos", pl.when(are_universal).then(tag))


def _entities() -> dict[str, pl.Expr]:
    """From B-PER and I-PER, the schemes BIOES and BILOU, or the bare type."""
    label, sentence = pl.col("entity"), pl.col("sentence")
    kind = pl.when(label != "O").then(label.str.replace("^[BIESLU]-", ""))
    is_new = kind.ne_missing(kind.shift()) | sentence.ne_missing(sentence.shift())
    opens = pl.when(kind.is_not_null()).then(is_new | label.str.contains("^[BSU]-"))
    return {"entity": kind, "opens_entity": opens}
