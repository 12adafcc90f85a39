"""`predict` for a client with no lmsql: the history is cut into tokens in SQL."""

from lmsql.core.errors import LmsqlError
from lmsql.core.settings import TokenizerName
from lmsql.core.symbols import SYMBOLS
from lmsql.engine.relations import Relation, Sql, relation
from lmsql.engine.session import Session
from lmsql.models.mixture.model import sharers
from lmsql.models.ngram.estimates import Estimates
from lmsql.storage.entries import Model, Origin


def distribution_in_sql(session: Session, model: Model, typed: Sql) -> Relation:
    """One row per outcome after the string that the expression `typed` gives."""
    estimates = Estimates(session, model)
    if model.origin is Origin.MIXED:
        return _mixed(estimates, typed)
    _check_cut_in_sql(model)
    tokenizer = model.tokenizer.name
    history = relation(
        "portable/typed_history",
        typed=typed,
        pattern="|".join([*SYMBOLS, _token_pattern(model)]),
        normalized=tokenizer is not TokenizerName.WHITESPACE,
        spaces=r"\s+",
        vocabulary=estimates.vocabulary,
        boundaries=model.boundaries,
        n=model.order,
        **vars(model.reading),
    )
    outcomes = relation("portable/outcomes", typed=history, vocabulary=estimates.vocabulary)
    return relation(
        "portable/distribution",
        steps=estimates.steps(outcomes, estimates.orders(None, history)),
        vocabulary=estimates.vocabulary,
        counted=model.origin is Origin.TRAINED,
        n=model.order,
    )


def _check_cut_in_sql(model: Model) -> None:
    from lmsql.text.language.codes import DOTLESS_LANGUAGES, UNSPACED_LANGUAGES

    tokenizer = model.tokenizer
    if (
        tokenizer.phrases
        or model.reading.unit.is_derived
        or tokenizer.language in DOTLESS_LANGUAGES
        or (tokenizer.language in UNSPACED_LANGUAGES and tokenizer.name is TokenizerName.WORDS)
    ):
        raise LmsqlError(f"Only lmsql can read a history as '{model.name}' does. Use `lmsql sql`.")


def _mixed(estimates: Estimates, typed: Sql) -> Relation:
    mixture, members = estimates.model, []
    for component in mixture.components:
        if component.model is None:
            raise LmsqlError(f"'{mixture.name}' has caches, so predict it with `lmsql sql`.")
        rows = distribution_in_sql(estimates.session, component.model, typed)
        shared_by = sharers(mixture, component.model)
        members.append({"rows": rows, "weight": component.weight, "sharers": shared_by})
    return relation("portable/mixed_distribution", vocabulary=estimates.vocabulary, members=members)


def _token_pattern(model: Model) -> str:
    from lmsql.text.language.codes import base_language
    from lmsql.text.tokenize.patterns import token

    match model.tokenizer.name:
        case TokenizerName.WORDS:
            return token(base_language(model.tokenizer.language))
        case TokenizerName.WHITESPACE:
            return r"\S+"
        case TokenizerName.CHARACTERS:
            return r"\s+|\S"
