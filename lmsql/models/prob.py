"""The `prob` command."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lmsql.core.errors import require
from lmsql.core.symbols import BOS, SYMBOLS
from lmsql.engine.relations import relation
from lmsql.engine.session import Session
from lmsql.models.histories import ids_of, typed_items
from lmsql.models.ngram.estimates import Estimates
from lmsql.models.ngram.explanation import explanation
from lmsql.models.predict import SYMBOLS_HINT, distribution, mention_unknown

if TYPE_CHECKING:
    import polars as pl


def prob(
    session: Session, model: str, word: str, *, after: str = "", explain: bool = False
) -> pl.DataFrame:
    """The probability of one word after a history. `explain` gives a row per order or component."""
    estimates = Estimates(session, session.manifest.model(model))
    history, outcome = typed_items(after, estimates.model), typed_items(word, estimates.model)
    require(
        len(outcome) == 1 and outcome != [None],
        f"'{word}' is not one token that '{model}' counts. Give one word, with the words before "
        "it in --after; `lmsql score --text` takes a sentence."
        + (f" {SYMBOLS_HINT}" if "s>" in word else ""),
    )
    require(
        outcome != [BOS], "<BOS> is never predicted. Use it in --after, for a sentence's start."
    )
    mention_unknown(history + outcome, estimates)
    spelt = word.strip() if word.strip() in SYMBOLS else str(outcome[0])
    if explain:
        return session.answer(explanation(estimates, history, outcome[0], spelt))
    return session.answer(
        relation(
            "scoring/one_word",
            distribution=distribution(estimates, history),
            id=ids_of(outcome, estimates)[0],
            word=spelt,
        )
    )
