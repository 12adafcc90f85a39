"""The `prob` command."""

from lmsql.core.errors import require
from lmsql.core.frames import DataFrame
from lmsql.core.symbols import BOS, SYMBOLS
from lmsql.engine.relations import relation
from lmsql.engine.session import Session
from lmsql.models.histories import mention_spacing, typed_items
from lmsql.models.kinds import open_model
from lmsql.models.predict import SYMBOLS_HINT, distribution, known_ids
from lmsql.models.textbook.answers import prob_in_words


def prob(
    session: Session, model: str, word: str, *, after: str = "", explain: bool = False
) -> DataFrame:
    """The probability of one word after a history. `explain` gives a row per order or component."""
    asked = open_model(session, model)
    history, outcome = typed_items(after, asked.entry), typed_items(word, asked.entry)
    mention_spacing(after, asked.entry)
    if not after.endswith("<BOS>"):
        asked.entry.tokenizer.mention_spacing(word)
    is_cut = len(outcome) > 1 and not asked.entry.tokenizer.has_plain_forms
    require(
        len(outcome) == 1 and outcome != [None],
        f"'{word}' is not one token that '{model}' counts. Give one word, with the words before "
        "it in --after; `lmsql score --text` takes a sentence."
        + (f" Its subwords are {' '.join(map(str, outcome))}." if is_cut else "")
        + (f" {SYMBOLS_HINT}" if "s>" in word else ""),
    )
    require(
        outcome != [BOS], "<BOS> is never predicted. Use it in --after, for a sentence's start."
    )
    *ids, outcome_id = known_ids(asked, history + outcome)
    spelt = word.strip() if word.strip() in SYMBOLS else str(outcome[0])
    session.explain_in_words(
        lambda: prob_in_words(asked, history + outcome, spelt, explain=explain)
    )
    if explain:
        return session.answer(asked.explain(history, outcome[0], spelt))
    outcomes = distribution(asked, asked.contexts([ids]))
    return session.answer(
        relation("scoring/one_word", distribution=outcomes, id=outcome_id, word=spelt)
    )
