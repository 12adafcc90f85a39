"""From a tagger's tokens to lmsql's, by the characters that they share.

Where the tagger divides a token, as `count's` into `count` and `'s`, the piece that governs the
others speaks for it. Where it joins several, the first word of them does, and heads the rest.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

Span = tuple[int, int]
# The columns of the layers.
Row = tuple[str, str, str, str, str, int | None, str, bool | None]


class Analysis(NamedTuple):
    """A tagger's token. `head` is an index among them, and a root is its own head."""

    start: int
    end: int
    head: int
    lemma: str
    pos: str
    tag: str
    morph: str
    dep: str
    entity: str
    opens_entity: bool


@dataclass(frozen=True)
class Passage:
    """Text for the tagger, where each token lies in it, and how many of its sentence precede."""

    text: str
    spans: list[Span]
    earlier: int

    @classmethod
    def all_of(cls, written: str, forms: Sequence[str], most: int) -> Iterator[Passage]:
        """The tokens themselves, with a space wherever the sentence has any between them."""
        reached = 0
        for first in range(0, len(forms), most):
            text, spans = "", []
            for form in forms[first : first + most]:
                is_joined = written.startswith(form, reached)
                found = (
                    reached if is_joined else written.find(form, reached, reached + len(form) + 80)
                )
                reached = found + len(form) if found >= 0 else reached
                text += form if is_joined or not text else f" {form}"
                spans.append((len(text) - len(form), len(text)))
            yield cls(text, spans, first)


def aligned(passage: Passage, theirs: Sequence[Analysis]) -> list[Row]:
    """A row for each of the passage's tokens."""
    spans = passage.spans
    # Which of their tokens each of ours overlaps, and which of ours stands for each of theirs.
    pieces: list[range] = []
    owners: dict[int, int] = {}
    first = 0
    for ours, (start, end) in enumerate(spans):
        while first < len(theirs) - 1 and theirs[first].end <= start:
            first += 1
        last = first
        while last < len(theirs) - 1 and theirs[last + 1].start < end:
            last += 1
        pieces.append(range(first, last + 1))
        for piece in pieces[-1]:
            if piece not in owners or (
                _is_word(passage, ours) and not _is_word(passage, owners[piece])
            ):
                owners[piece] = ours

    def depth(piece: int) -> int:
        steps = 0
        while theirs[piece].head != piece and steps < len(theirs):
            piece, steps = theirs[piece].head, steps + 1
        return steps

    rows: list[Row] = []
    for ours, own in enumerate(pieces):
        piece = own[0]
        if len(own) > 1:
            # The highest keeps the tree a tree, and the first word among equals gives the tags.
            piece = min(own, key=lambda k: (owners[k] != ours, depth(k), theirs[k].pos == "PUNCT"))
        start, end, head, lemma, pos, tag, morph, dep, *_ = theirs[piece]
        if owners[piece] != ours:
            place, dep = owners[piece] + 1, dep and "goeswith"
            if not _is_word(passage, ours):
                pos, tag, morph, dep = pos and "PUNCT", "", "", dep and "punct"
        else:
            place = 0 if head == piece else owners.get(head, -1) + 1
            dep = "root" if dep == "ROOT" else dep
        if start < spans[ours][0] or end > spans[ours][1] or (len(own) > 1 and piece != own[0]):
            lemma = ""  # It is that of something else, so the dictionary's is used.
        named = next((theirs[k] for k in own if theirs[k].entity), None)
        opens = named and named.opens_entity and named.start >= spans[ours][0]
        position = (place and place + passage.earlier) if dep else None
        rows.append((lemma, pos, tag, morph, dep, position, named.entity if named else "", opens))
    return rows


def _is_word(passage: Passage, token: int) -> bool:
    start, end = passage.spans[token]
    return any(map(str.isalnum, passage.text[start:end]))
