"""Strings as streams of a model's ids, read exactly as `score --text` reads them."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
import polars as pl

from lmsql.core.choices import Punctuation, Segment, Unit
from lmsql.core.symbols import EOS, FIRST_WORD, UNK
from lmsql.models.index.hash_table import Ids
from lmsql.models.index.lookup import BREAK, ids_among
from lmsql.readers.formats.exported_tokens import Export
from lmsql.storage.entries import Model
from lmsql.tokenize.sentences import segment
from lmsql.tokenize.tokenizer import check_typed
from lmsql.tokenize.vocabulary import Described, describe_as, short_reader

# Text that no rule of any language divides: the only marks that could end a sentence close it.
_ONE_SENTENCE = r"""[\w ,'’“”"()—{}-]*[.!?]*['’”")]* *"""
_ONE_LINE = re.compile(r"[^\r\n]*")
_MOST_CHUNKS, _LONGEST_CHUNK, _PRIMED_WORDS = 500_000, 100, 100_000
# An id that is taken out of the stream, under `--punctuation drop`.
_DROPPED = -2
# Only so many words are kept in a dict. In a larger vocabulary, any other must be looked for.
_MOST_LISTED, _UNLISTED = 1_000_000, -3


class TypedText:
    def __init__(self, model: Model, vocabulary: pl.Series) -> None:
        self._selection, self._vocabulary = model.selection, vocabulary
        self._tokenizer = model.tokenizer.for_unit(model.selection.unit)
        self._splits_at_spaces = self._tokenizer.splits_at_spaces
        self._end = EOS if model.boundaries else BREAK
        # In some languages, a colon or a semicolon ends a sentence.
        one = re.compile(_ONE_SENTENCE.format(";:" if self._tokenizer.language == "en" else ""))
        self._simple = one if self._tokenizer.segment is Segment.SENTENCE else _ONE_LINE
        marks = {Punctuation.BREAK: BREAK, Punctuation.DROP: _DROPPED}
        self._mark = marks.get(model.selection.punctuation)
        self._unlisted = UNK if len(vocabulary) <= _MOST_LISTED else _UNLISTED
        # The ids of what stands between two spaces, which take longer to find than to score.
        self._chunks: dict[str, Sequence[int]] = {}

    def one(self, text: str) -> list[int]:
        if not (self._splits_at_spaces and self._simple.fullmatch(text)):
            check_typed(text)
            return list(self.many(pl.Series([text]))[0].tolist())
        chunks, known, stream = text.split(" "), self._chunks, [self._end]
        try:
            for chunk in chunks:
                stream += known[chunk]
        except KeyError:
            check_typed(text)
            stream = [self._end, *chain.from_iterable(self._learned(chunks))]
        stream.append(self._end)
        return stream

    def many(self, texts: pl.Series, export: Export | None = None) -> tuple[Ids, Ids]:
        """One stream, and the text that each id after the first is in.

        A blank text is an empty sentence, as it is to KenLM.
        """
        spaces = self._tokenizer.spaces
        rows = texts.str.strip_chars(spaces).to_frame("text").with_row_index("text_row")
        filled = rows.filter(pl.col("text") != "")
        sentences = rows.filter(pl.col("text") == "")
        if export:
            sentences = rows
        elif filled.height:
            spans = segment(filled["text"], self._tokenizer)
            found = spans.select(
                text_row=filled["text_row"].gather(spans["row"]),
                text=pl.col("span").str.strip_chars(spaces),
            )
            sentences = pl.concat([found, sentences]).sort("text_row", maintain_order=True)
        ids, places = self._ids(sentences["text"], export)
        ends = np.searchsorted(places, np.arange(sentences.height), "right")
        owners = sentences["text_row"].to_numpy().astype(np.intp)
        stream = np.insert(ids, np.insert(ends, 0, 0), self._end)
        return stream, np.insert(owners.take(places), ends, owners)

    def _ids(self, sentences: pl.Series, export: Export | None = None) -> tuple[Ids, Ids]:
        """The ids of the sentences' tokens, and the sentence that each is in."""
        filled = (sentences != "").arg_true()
        unit = self._selection.unit
        if export:
            lists = export.sentences(sentences, self._tokenizer)["forms"].gather(filled)
            unit = Unit.FORM if export.gives(unit) else unit
        else:
            lists = self._tokenizer.tokenize(sentences.gather(filled))
        places = np.repeat(filled.to_numpy().astype(np.intp), lists.list.len().to_numpy())
        forms = lists.explode().drop_nulls().cast(pl.String)
        distinct = forms.unique()
        words = describe_as(distinct, self._tokenizer, unit)
        known = ids_among(self._vocabulary, words[unit])
        if self._mark:
            known[words["is_punctuation"].to_numpy()] = self._mark
        # With nothing to replace, Polars ignores the type that is asked for.
        ids = forms.replace_strict(distinct, known, return_dtype=pl.Int64).cast(pl.Int64).to_numpy()
        return ids[ids != _DROPPED], places[ids != _DROPPED]

    def _learned(self, chunks: list[str]) -> list[Sequence[int]]:
        known = self._chunks if len(self._chunks) < _MOST_CHUNKS else {}
        found = {chunk: self._of_short(chunk) for chunk in chunks if chunk not in known}
        if left := [chunk for chunk, ids in found.items() if ids is None]:
            if not known and self._selection.unit.is_derived:
                left += self._vocabulary[FIRST_WORD:_PRIMED_WORDS].to_list()
            ids, places = self._ids(pl.Series(left).str.strip_chars(self._tokenizer.spaces))
            listed, ends = ids.tolist(), np.searchsorted(places, np.arange(len(left) + 1)).tolist()
            found |= {chunk: tuple(listed[ends[k] : ends[k + 1]]) for k, chunk in enumerate(left)}
        known |= {chunk: ids or () for chunk, ids in found.items() if len(chunk) <= _LONGEST_CHUNK}
        self._chunks = known
        return [found[chunk] or () if chunk in found else known[chunk] for chunk in chunks]

    def _of_short(self, chunk: str) -> tuple[int, ...] | None:
        if (words := self._read_short(chunk)) is None:
            return None
        ids = [
            self._mark if is_mark and self._mark else self._listed.get(word, self._unlisted)
            for word, is_mark in words
        ]
        return None if _UNLISTED in ids else tuple(id_ for id_ in ids if id_ != _DROPPED)

    @cached_property
    def _read_short(self) -> Callable[[str], Described | None]:
        return short_reader(self._tokenizer, self._selection.unit)

    @cached_property
    def _listed(self) -> dict[str, int]:
        words = self._vocabulary[FIRST_WORD:_MOST_LISTED].to_list()
        return {word: id_ for id_, word in enumerate(words, FIRST_WORD)}
