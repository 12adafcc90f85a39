"""The short forms of `prob`, `predict` and `perplexity`."""

from collections.abc import Callable, Sequence

from lmsql.core.errors import option
from lmsql.core.symbols import EOS, SYMBOLS, UNK
from lmsql.corpus.textbook import FEW_LINES, TextInWords, columns, no_short_form
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Sql, relation
from lmsql.engine.short_form import short_form, stacked_forms
from lmsql.models.histories import Item, Word, typed_items, usable_history
from lmsql.models.interface import LanguageModel
from lmsql.models.ngram.estimators import Family, estimator_of
from lmsql.models.textbook.formulas import Formulas, Training, borrowed, symbols_of
from lmsql.storage.entries import Model

# What a page holds.
MANY_LINES = 70


def prob_in_words(model: LanguageModel, items: Sequence[Item], shown: str, *, explain: bool) -> str:
    """The last item is the outcome, and the others are its history."""
    _refuse_options(explain=explain)
    training, entry, estimator = Training.of(model), model.entry, estimator_of(model.entry)
    ids = model.ids_of(items)
    history, word = _history(entry, items[:-1], ids[:-1]), _spellings(items, ids)[ids[-1]]
    is_outcome = {UNK: entry.open_vocabulary, EOS: entry.boundaries}.get(ids[-1] or 0, True)
    formulas = Formulas(training, _orders(entry, len(history) + 1))
    query = None
    for n in formulas.orders:
        query = relation(
            "models/textbook/one_word",
            f"order_{n}",
            lower=query,
            floor=f"1 / {entry.outcomes}" if is_outcome else "0",
            estimates=formulas.estimates[n],
            history=history[len(history) + 1 - n :],
            word=word,
            shown=shown if n > len(history) else None,
            in_turn=len(formulas.orders) > 1,
            family=estimator.family,
            unseen_weight=estimator.unseen_weight,
        )
    assert query is not None
    return short_form(query, FEW_LINES if _uses_one_order(entry) else MANY_LINES)


def predict_in_words(model: LanguageModel, after: str, top: int) -> str:
    training, entry, items = Training.of(model), model.entry, typed_items(after, model.entry)
    history = _history(entry, items, model.ids_of(items))
    n, adjusted = len(history) + 1, estimator_of(entry).adjusted
    formulas = Formulas(training, _orders(entry, n), keeps_occurrences=adjusted)
    counted = ["occurrences", "history_occurrences"] if adjusted else ["count", "history_count"]
    floor = relation(
        "models/textbook/floor",
        "order_0",
        rows=training.vocabulary,
        outcomes=entry.outcomes,
        is_closed=False,
    )
    steps = _steps(formulas, floor, lambda k: history[n - k :], counted=counted)
    return short_form(relation("models/textbook/next_words", steps=steps, n=n, top=top), MANY_LINES)


def perplexity_in_words(pairs: Sequence[tuple[LanguageModel, Text]], **further: bool) -> str:
    """`further` are the options that add columns."""
    _refuse_options(**further)
    return stacked_forms([short_form(_perplexity(model, text)) for model, text in pairs])


def _refuse_options(**options: bool) -> None:
    for name in filter(options.get, options):
        named = option(name, True)
        raise no_short_form(f"{named} takes a longer query", f"Leave {named} out")


def _perplexity(model: LanguageModel, text: Text) -> Relation:
    training, entry, n = Training.of(model), model.entry, model.entry.order
    tested = TextInWords(text, entry.selection, entry.boundaries)
    tested.check(symbols_of(entry))
    words = tested.words("tested_", vocabulary=training.vocabulary)
    floor = relation(
        "models/textbook/floor",
        "order_0",
        rows=tested.shifted(words, n, "predictions"),
        outcomes=entry.outcomes,
        is_closed=not entry.open_vocabulary,
    )
    # With no <BOS> to pad it, a sentence's first words have shorter histories.
    formulas = Formulas(training, _orders(entry, n) if entry.boundaries else range(1, n + 1))
    steps = _steps(formulas, floor, lambda k: columns(k)[:-1], is_whole=tested.is_whole)
    totals = borrowed(
        "models/scoring/totals",
        "totals",
        "The product of the probabilities, as a sum of logarithms, and its root.",
        scored=relation("models/textbook/scored", steps=steps, n=n),
        keys=[],
        UNK="<UNK>",
    )
    return relation("models/textbook/perplexity", totals=totals, model=entry.name, text=text.label)


def _steps(
    formulas: Formulas,
    floor: Relation,
    history: Callable[[int], Sequence[str]],
    *,
    counted: Sequence[str] = (),
    is_whole: Callable[[int], Sql | None] | None = None,
) -> Relation:
    """The rows of `floor`, with a column of probabilities for each order."""
    estimator, orders, rows = formulas.estimator, formulas.orders, floor
    is_single = estimator.family is Family.SINGLE_ORDER
    for n in orders:
        rows = relation(
            "models/textbook/step",
            f"order_{n}",
            below=rows,
            estimates=formulas.estimates[n],
            weights=formulas.weights[n],
            history=list(history(n)),
            n=n,
            lower_order=0 if is_single else n - 1,
            only_if=is_whole(n) if is_whole and is_single and len(orders) > 1 else None,
            counted=[*map(Sql, counted)] if n == orders[-1] else None,
            family=estimator.family,
            unseen_weight=estimator.unseen_weight,
        )
    return rows


def _uses_one_order(model: Model) -> bool:
    return estimator_of(model).family is Family.SINGLE_ORDER


def _orders(model: Model, top: int) -> range:
    return range(top if _uses_one_order(model) else 1, top + 1)


def _spellings(items: Sequence[Item], ids: Sequence[Word]) -> dict[Word, str]:
    typed = {id_: item for item, id_ in zip(items, ids, strict=True) if isinstance(item, str)}
    return typed | {id_: symbol for symbol, id_ in SYMBOLS.items()}


def _history(model: Model, items: Sequence[Item], ids: Sequence[Word]) -> list[str]:
    """The words that the model conditions on, in reading order."""
    spellings = _spellings(items, ids)
    return [spellings[id_] for id_ in reversed(usable_history(ids, model))]
