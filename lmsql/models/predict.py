"""The `predict` command: the distribution after one history."""

from collections.abc import Sequence

from lmsql.core.notices import notice
from lmsql.core.symbols import UNK
from lmsql.engine.relations import Relation, relation
from lmsql.engine.session import Session
from lmsql.models.histories import Item, Word, mention_spacing, typed_items
from lmsql.models.interface import Contexts, LanguageModel
from lmsql.models.kinds import open_model

SYMBOLS_HINT = "A sentence's start and end are <BOS> and <EOS> here; <s> and </s> are plain text."
RANKING = "probability desc, word"


def next_words(session: Session, name: str, after: str) -> Relation:
    model = open_model(session, name)
    mention_spacing(after, model.entry)
    history = known_ids(model, typed_items(after, model.entry))
    return relation(
        "models/scoring/next_words", distribution=distribution(model, model.contexts([history]))
    )


def distribution(model: LanguageModel, context: Contexts) -> Relation:
    """One row per outcome after one context: id, word, count, history_count and probability."""
    outcomes = model.after(context, counts=True)
    return relation("models/scoring/distribution", outcomes=outcomes, vocabulary=model.vocabulary)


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
