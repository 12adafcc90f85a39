"""A typed history, read as the model reads text."""

import re
from collections.abc import Sequence

from lmsql.core.symbols import BOS, EOS, SYMBOLS
from lmsql.corpus.query_tokens import typed_words
from lmsql.storage.entries import Model

# An id, or None where `--punctuation break` ends a history.
Word = int | None
# The same, or a word that has not yet been turned into an id.
Item = str | Word


def typed_items(typed: str, model: Model) -> list[Item]:
    """On the command line, <BOS>, <EOS> and <UNK> name the symbols."""
    pieces = re.split(f"({'|'.join(SYMBOLS)})", typed)
    items: list[Item] = []
    for piece in pieces:
        if piece in SYMBOLS:
            items.append(SYMBOLS[piece])
            continue
        if items[-1:] == [BOS]:
            piece = piece.lstrip(model.tokenizer.separators)  # No sentence starts with a space.
        items += typed_words(piece, model.tokenizer, model.selection)
    return items


def mention_spacing(after: str, model: Model) -> None:
    """A history of several words that opens with a capital is taken to start a sentence."""
    if not (after[:1].isupper() and " " in after.strip()) or after.endswith(" "):
        model.tokenizer.mention_spacing(after)


def usable_history(ids: Sequence[Word], model: Model) -> list[int]:
    """The ids that the model conditions on, nearest first: up to a boundary or a break.

    sql/models/scoring/histories.sql does the same for a query.
    """
    history: list[int] = []
    for id_ in reversed(ids):
        if id_ is None or len(history) == model.order - 1:
            break
        if id_ in (BOS, EOS):
            return [*history, BOS] if model.boundaries else history
        history.append(id_)
    return history
