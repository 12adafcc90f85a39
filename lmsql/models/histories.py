"""A typed history, read as the model reads text."""

import re
from collections.abc import Sequence

from lmsql.core.symbols import BOS, EOS, SYMBOLS, UNK
from lmsql.corpus.query_tokens import typed_words
from lmsql.engine.relations import relation
from lmsql.models.ngram.estimates import Estimates
from lmsql.storage.entries import Model

# A word, a symbol's id, or None where `--punctuation break` cuts the text.
Item = str | int | None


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
        items += typed_words(piece, model.tokenizer, model.reading)
    return items


def ids_of(items: Sequence[Item], estimates: Estimates) -> list[int | None]:
    """The model's id for each item. A word that it does not know is <UNK>."""
    words = [item for item in items if isinstance(item, str)]
    known = {}
    if words:
        found = relation("scoring/word_ids", vocabulary=estimates.vocabulary, typed=words)
        known = {row["word"]: row["id"] for row in estimates.session.engine.rows(found)}
    return [known.get(item, UNK) if isinstance(item, str) else item for item in items]


def usable_history(ids: Sequence[int | None], model: Model) -> list[int]:
    """The ids that the model conditions on, nearest first: up to a boundary or a break."""
    history: list[int] = []
    for id_ in reversed(ids):
        if id_ is None or len(history) == model.order - 1:
            break
        if id_ in (BOS, EOS):
            return [*history, BOS] if model.boundaries else history
        history.append(id_)
    return history
