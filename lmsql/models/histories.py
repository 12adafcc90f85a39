"""A typed history, tokenized as the model tokenizes text, and the distribution after it."""

import re
from collections.abc import Sequence

from lmsql.core.notices import notice
from lmsql.core.symbols import BOS, EOS, SYMBOLS, UNK
from lmsql.corpus.query_tokens import typed_words
from lmsql.engine.relations import Relation, relation
from lmsql.models.interface import Contexts, Item, LanguageModel, Word
from lmsql.storage.entries import Model

SYMBOLS_HINT = "A sentence's start and end are <BOS> and <EOS> here; <s> and </s> are plain text."
RANKING = "probability desc, word"


def next_words(model: LanguageModel, after: str) -> Relation:
    """One row per outcome after a typed history, in no order."""
    mention_spacing(after, model.entry)
    history = known_ids(model, typed_items(after, model.entry))
    return distribution(model, model.contexts([history]))


def distribution(model: LanguageModel, context: Contexts) -> Relation:
    """One row per outcome after one context: word, count, history_count and probability."""
    outcomes = model.after(context, counts=True)
    return relation("models/scoring/next_words", outcomes=outcomes, vocabulary=model.vocabulary)


def known_ids(model: LanguageModel, items: Sequence[Item]) -> list[Word]:
    """The model's ids for typed items, with a notice of the words that it does not know."""
    ids = model.ids_of(items)
    unknown = [f"'{item}'" for item, id_ in zip(items, ids, strict=True) if id_ == UNK != item]
    if unknown:
        fate = "read as <UNK>" if model.entry.open_vocabulary else "which is closed"
        notice(f"Not in the vocabulary of '{model.name}', {fate}: {', '.join(unknown)}.")
    if unknown and {"<", "s", ">"} <= set(items):
        notice(SYMBOLS_HINT)
    return ids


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


def words_by_id(items: Sequence[Item], ids: Sequence[Word]) -> dict[Word, str]:
    """The typed items as the model sees them, so that an unknown word is <UNK>."""
    typed = {id_: item for item, id_ in zip(items, ids, strict=True) if isinstance(item, str)}
    return typed | {id_: symbol for symbol, id_ in SYMBOLS.items()}
