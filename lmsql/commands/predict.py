"""Asking a model what follows a history."""

from typing import Annotated

from lmsql.commands.declaration import command
from lmsql.commands.shared import ModelName, Top
from lmsql.core.errors import invocation, option, require
from lmsql.core.parameters import Argument, DataFrame, Option
from lmsql.core.symbols import BOS, SYMBOLS
from lmsql.engine.relations import relation
from lmsql.engine.session import Session
from lmsql.models.histories import (
    RANKING,
    SYMBOLS_HINT,
    known_ids,
    mention_spacing,
    next_words,
    typed_items,
)
from lmsql.models.kinds import open_model

_History = Annotated[str, Option('The words before. "<BOS>" is a sentence\'s start.', "WORDS")]


@command(has_textbook=True)
def prob(
    session: Session,
    model: ModelName,
    word: Annotated[str, Argument("A word, <EOS> or <UNK>.")],
    *,
    after: _History = "",
    explain: Annotated[bool, Option("Show the arithmetic of each order or component.")] = False,
) -> DataFrame:
    """Give the probability of a word.

    >>> db.prob("kn3", "man", after="the old")
    """
    asked = open_model(session, model)
    history, outcome = typed_items(after, asked.entry), typed_items(word, asked.entry)
    mention_spacing(after, asked.entry)
    if not after.endswith("<BOS>"):
        asked.entry.tokenizer.mention_spacing(word)
    is_subwords = len(outcome) > 1 and not asked.entry.tokenizer.has_plain_forms
    require(
        len(outcome) == 1 and outcome != [None],
        f"'{word}' is not one token that '{model}' counts. Give one word, with the words before "
        f"it in {option('after')}; {invocation('score', text=None)} takes a sentence."
        + (f" Its subwords are {' '.join(map(str, outcome))}." if is_subwords else "")
        + (f" {SYMBOLS_HINT}" if "s>" in word else ""),
    )
    require(
        outcome != [BOS],
        f"<BOS> is never predicted. Use it in {option('after')}, for a sentence's start.",
    )
    *ids, outcome_id = known_ids(asked, history + outcome)
    shown = word.strip() if word.strip() in SYMBOLS else str(outcome[0])

    def textbook() -> str:
        from lmsql.models.textbook import prob_in_words

        return prob_in_words(asked, history + outcome, shown, explain=explain)

    session.explain_in_words(textbook)
    if explain:
        return session.answer(asked.explain(history, outcome[0], shown))
    outcomes = asked.after(asked.contexts([ids]), counts=True)
    return session.answer(
        relation("models/scoring/one_word", outcomes=outcomes, id=outcome_id, word=shown)
    )


@command(has_textbook=True)
def predict(
    session: Session, model: ModelName, *, after: _History = "", top: Top = 10
) -> DataFrame:
    """List the likeliest next words.

    >>> db.predict("kn3", after="of the")
    """
    asked = open_model(session, model)

    def textbook() -> str:
        from lmsql.models.textbook import predict_in_words

        return predict_in_words(asked, after, top)

    session.explain_in_words(textbook)
    return session.answer_ranked(next_words(asked, after), RANKING, top)
