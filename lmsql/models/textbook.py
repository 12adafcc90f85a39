"""`--textbook` for `prob`, `predict` and `perplexity`: a model's answer as a short query in words.

The query counts the training text again, and fills the files of sql/models/smoothing in with those
counts. A history is a list of words.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from lmsql.core.choices import Voice
from lmsql.core.errors import invocation, option
from lmsql.core.symbols import EOS, SYMBOLS, UNK
from lmsql.corpus.textbook import FEW_LINES, TextInWords, columns, no_short_form, short_form
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, Sql, relation
from lmsql.engine.render import read_sql_file
from lmsql.models.histories import typed_items, usable_history, words_by_id
from lmsql.models.interface import Item, LanguageModel, Word
from lmsql.models.ngram.estimators import Estimator, Family, estimator_of
from lmsql.storage.entries import Model, Origin

# What fits on a page.
_MANY_LINES = 70
_AGAIN = "Train it again on a stored text"

_SHARES = "each seen n-gram's share, and the weight that its history hands down."


def prob_in_words(model: LanguageModel, items: Sequence[Item], shown: str, *, explain: bool) -> str:
    """The last item is the outcome, and the others are its history."""
    _refuse_options(explain=explain)
    training, entry, ids = _Training.of(model), model.entry, model.ids_of(items)
    history = _history(entry, items[:-1], ids[:-1])
    is_outcome = {UNK: entry.open_vocabulary, EOS: entry.boundaries}.get(ids[-1] or 0, True)
    formulas, query = _Formulas.up_to(training, len(history) + 1), None
    for n in formulas.orders:
        query = relation(
            "models/textbook/one_word",
            f"order_{n}",
            lower=query,
            floor=f"1 / {entry.outcomes}" if is_outcome else "0",
            estimates=formulas.estimates[n],
            history=history[len(history) + 1 - n :],
            word=words_by_id(items, ids)[ids[-1]],
            shown=shown if n > len(history) else None,
            in_turn=len(formulas.orders) > 1,
            estimator=formulas.estimator,
        )
    assert query is not None
    return short_form(query, FEW_LINES if formulas.estimator.is_single_order else _MANY_LINES)


def predict_in_words(model: LanguageModel, after: str, top: int) -> str:
    training, entry, items = _Training.of(model), model.entry, typed_items(after, model.entry)
    history = _history(entry, items, model.ids_of(items))
    n, adjusted = len(history) + 1, estimator_of(entry).adjusted
    formulas = replace(_Formulas.up_to(training, n), keeps_occurrences=adjusted)
    counted = ["occurrences", "history_occurrences"] if adjusted else ["count", "history_count"]
    steps = formulas.steps(training.vocabulary, lambda k: history[n - k :], counted=counted)
    query = relation("models/textbook/next_words", steps=steps, n=n, top=top)
    return short_form(query, _MANY_LINES)


def perplexity_in_words(pairs: Sequence[tuple[LanguageModel, Text]], **further: bool) -> str:
    """`further` are the options that add columns."""
    _refuse_options(**further)
    queries = [short_form(_perplexity(model, text)) for model, text in pairs]
    return queries[0] if len(queries) == 1 else "(\n" + "\n) union all (\n".join(queries) + "\n)"


def _refuse_options(**options: bool) -> None:
    for name in filter(options.get, options):
        named = option(name, True)
        raise no_short_form(f"{named} takes a longer query", f"Leave {named} out")


def _perplexity(model: LanguageModel, text: Text) -> Relation:
    training, entry, n = _Training.of(model), model.entry, model.entry.order
    tested = TextInWords(text, entry.selection, entry.boundaries)
    tested.check(_symbols(entry))
    words = tested.words("tested_", vocabulary=training.vocabulary)
    # With no <BOS> to pad it, a sentence's first words have shorter histories.
    formulas = (
        _Formulas.up_to(training, n) if entry.boundaries else _Formulas(training, range(1, n + 1))
    )
    predictions = tested.shifted(words, n, "predictions")
    steps = formulas.steps(predictions, lambda k: columns(k)[:-1], tested=tested)
    totals = _shared(
        "models/scoring/totals",
        "totals",
        "The product of the probabilities, as a sum of logarithms, and its root.",
        scored=relation("models/textbook/scored", steps=steps, n=n),
        keys=[],
        UNK="<UNK>",
    )
    return relation("models/textbook/perplexity", totals=totals, model=entry.name, text=text.label)


def _history(model: Model, items: Sequence[Item], ids: Sequence[Word]) -> list[str]:
    """The words that the model conditions on, in reading order."""
    words = words_by_id(items, ids)
    return [words[id_] for id_ in reversed(usable_history(ids, model))]


def _symbols(model: Model) -> list[str]:
    """Those that a text must not have as words. One that stands for <UNK> does no harm."""
    return [each for each in SYMBOLS if not each == "<UNK>" == model.options.get("unknown_token")]


def _shared(template: str, name: str, note: str, /, **arguments: object) -> Relation:
    """A file that the commands run too, keyed by the one column `history`."""
    return relation(template, name, note=note, history=lambda n: Sql("history"), **arguments)


@dataclass(frozen=True)
class _Training:
    """A model's training text and vocabulary, over the public views."""

    model: Model
    text: TextInWords
    # The count from which a word is in the vocabulary, unless some other rule chose it.
    min_count: int | None

    @classmethod
    def of(cls, model: LanguageModel) -> "_Training":
        """It refuses a model that the views cannot count again."""
        entry = model.entry
        text = TextInWords(_counted_text(model), entry.selection, entry.boundaries)
        text.check(_symbols(entry))
        estimates, least = model.ngram_estimates(), entry.options.get("min_word_count", 1)
        found = model.session.engine.row(
            relation(
                "models/textbook/training_check",
                vocabulary=model.vocabulary,
                unigrams=estimates.order(1).estimates,
                word_counts=text.text.word_counts(entry.selection),
                min_count=least,
            )
        )
        if found["changed"]:
            raise _changed(entry)
        # The query counts a word over all tokens, and so over any in the gaps.
        is_plain = not found["exceptions"] and (least == 1 or not text.has_gaps)
        return cls(entry, text, least if is_plain else None)

    @cached_property
    def words(self) -> Relation:
        if self.min_count:
            return self.text.words(min_count=self.min_count)
        return self.text.words(vocabulary=self.vocabulary)

    @cached_property
    def vocabulary(self) -> Relation:
        return relation(
            "models/textbook/vocabulary",
            words=self.words if self.min_count else None,
            has_gaps=self.text.has_gaps,
            is_open=self.model.open_vocabulary,
            model=self.model.name,
            outcomes=self.model.outcomes,
        )


def _counted_text(model: LanguageModel) -> Text:
    session, entry, source = model.session, model.entry, model.entry.source
    if entry.origin is not Origin.TRAINED:
        raise no_short_form(
            f"'{entry.name}' is {entry.origin}, and has no one text to count",
            f"Ask a model that {invocation('train')} made",
        )
    if "texts" in source:
        raise no_short_form(
            f"'{entry.name}' was trained on several texts", "Add them as one corpus and train on it"
        )
    corpus = next((c for c in session.manifest.corpora if c.id == source["corpus"]), None)
    if corpus is None:
        raise no_short_form(
            f"the views do not hold '{source['text']}' as '{entry.name}' counted it", _AGAIN
        )
    if not entry.selection.unit.is_tag and not entry.tokenizer.can_match(corpus.tokenizer):
        raise no_short_form(
            f"'{entry.name}' split '{corpus.name}' into other tokens than the views hold",
            f"Add the text with the model's {option('tokenizer')} and train on that",
        )
    part, listed = None, entry.tables.get("sentences")
    if listed:
        part = next((each for each in corpus.parts if each.tables["sentences"] == listed), None)
    is_same = part if listed else corpus.sizes.sentences == source["corpus_sentences"]
    if not is_same:
        raise _changed(entry)
    text = Text.of(session, corpus, part)
    return text.in_voice(Voice(source["voice"])) if "voice" in source else text


def _changed(model: Model) -> Exception:
    text = model.source["text"]
    return no_short_form(f"'{text}' has changed after '{model.name}' was trained on it", _AGAIN)


@dataclass(frozen=True)
class _Formulas:
    """A model's estimator at some `orders`. With `keeps_occurrences`, their raw counts stay too."""

    training: _Training
    orders: Sequence[int]
    keeps_occurrences: bool = False

    @classmethod
    def up_to(cls, training: _Training, top: int) -> "_Formulas":
        """The orders that the estimator reads, given a history for the order `top`."""
        lowest = top if estimator_of(training.model).is_single_order else 1
        return cls(training, range(lowest, top + 1))

    def steps(
        self,
        rows: Relation,
        history: Callable[[int], Sequence[str]],
        *,
        counted: Sequence[str] = (),
        tested: TextInWords | None = None,
    ) -> Relation:
        """The vocabulary, or the predictions in a `tested` text, with each order's probability."""
        model, is_single = self.training.model, self.estimator.is_single_order
        is_closed = tested is not None and not model.open_vocabulary
        rows = relation(
            "models/textbook/floor",
            "order_0",
            rows=rows,
            outcomes=model.outcomes,
            is_closed=is_closed,
        )
        for n in self.orders:
            rows = relation(
                "models/textbook/step",
                f"order_{n}",
                below=rows,
                estimates=self.estimates[n],
                weights=self._weights[self.estimates[n]],
                history=list(history(n)),
                n=n,
                only_if=tested and is_single and len(self.orders) > 1 and tested.is_whole(n),
                counted=[*map(Sql, counted)] if n == self.orders[-1] else None,
                estimator=self.estimator,
            )
        return rows

    @property
    def estimator(self) -> Estimator:
        return estimator_of(self.training.model)

    @cached_property
    def estimates(self) -> dict[int, Relation]:
        """Where no order's formula needs the one below, it is written once for them all."""
        parameters = self.training.model.parameters
        has_lists = any(isinstance(value, list) for each in parameters for value in each.values())
        if len(self.orders) == 1 or not (has_lists or self._reads_lower):
            return dict.fromkeys(self.orders, self._estimates(self.orders, "", None))
        built: dict[int, Relation] = {}
        for n in self.orders:
            built[n] = self._estimates([n], f"_{n}", built.get(n - 1))
        return built

    @cached_property
    def _weights(self) -> dict[Relation, Relation]:
        note = "One row per seen history, with the weight that it hands down."
        names = {
            rows: rows.name.replace("estimates", "weights") for rows in self.estimates.values()
        }
        return {
            rows: _shared("models/scoring/weights", name, note, estimates=rows, n=0)
            for rows, name in names.items()
        }

    @property
    def _file(self) -> str:
        return f"models/smoothing/{self.training.model.smoothing}"

    @property
    def _reads_lower(self) -> bool:
        reads = "lower_probability" in read_sql_file(f"{self._file}.sql")
        return reads or self.estimator.keeps_counts

    def _estimates(self, orders: Sequence[int], suffix: str, lower: Relation | None) -> Relation:
        model, estimator = self.training.model, self.estimator
        each_order = [model.parameters[n - 1] for n in orders]
        # A parameter that differs between the orders becomes a column.
        varying = [
            key
            for key, first in each_order[0].items()
            if key != "fallback" and any(each[key] != first for each in each_order)
        ]
        named = {key: Sql(key.replace("lambda", "weight")) for key in varying}
        given = {"outcomes": model.outcomes, "n": orders[0], **each_order[0], **named}
        is_pruned = any(each.get("threshold") for each in each_order)

        def step(template: str, name: str, note: str, **sources: Source) -> Relation:
            return _shared(template, name + suffix, note, **given, **sources)

        rows = self._counts(orders, suffix, numbered=bool(varying), raw=is_pruned)
        note = "One row per seen history: its total count, and what else the estimator asks of it."
        histories = step("corpus/counts/histories", "histories", note, counts=rows)
        if varying:
            listed = [[n, *map(model.parameters[n - 1].get, varying)] for n in orders]
            names = list(named.values())
            rows = relation(
                "models/textbook/parameters", "fitted", counts=rows, rows=listed, names=names
            )
        if is_pruned and estimator.family is Family.BACKING_OFF:
            rows = step(
                "models/smoothing/frequent", "frequent", "Those that pruning keeps.", counts=rows
            )
            is_pruned = False
        if self._reads_lower:
            name = f"with_lower{suffix}"
            rows = relation("models/textbook/with_lower", name, counts=rows, lower=lower, **given)
        sources = {"counts": rows, "histories": histories}
        if estimator.keeps_counts:
            note = f"The formula of {model.smoothing}: the count that each seen n-gram keeps."
            kept = step(self._file, "discounted", note, **sources)
            return step(
                "models/smoothing/backing_off", "estimates", f"So {_SHARES}", discounted=kept
            )
        note = f"{model.smoothing}: {_SHARES}"
        if not is_pruned:
            return step(self._file, "estimates", note, **sources)
        whole = step(self._file, "unpruned", note, **sources)
        note = "Pruning drops the rare n-grams, and hands their shares down too."
        return step("models/smoothing/pruned", "estimates", note, estimates=whole)

    def _counts(self, orders: Sequence[int], suffix: str, *, numbered: bool, raw: bool) -> Relation:
        adjusted, text = self.estimator.adjusted, self.training.text
        # Alone, the top order may as well count a history that is padded with several <BOS>.
        is_alone = len(self.orders) == 1
        return relation(
            "models/textbook/counts",
            f"counts{suffix}",
            orders=[
                {
                    "n": n,
                    "columns": columns(n),
                    "rows": self._continuations[n] if adjusted else self._shifted,
                    "whole": None if is_alone and text.boundaries else text.is_whole(n),
                }
                for n in orders
            ],
            adjusted=adjusted,
            numbered=numbered,
            keeps_occurrences=raw or self.keeps_occurrences,
        )

    @property
    def _longest(self) -> int:
        """Kneser-Ney counts an order from the one above."""
        return min(max(self.orders) + self.estimator.adjusted, self.training.model.order)

    @cached_property
    def _shifted(self) -> Relation:
        return self.training.text.shifted(self.training.words, self._longest)

    @cached_property
    def _continuations(self) -> dict[int, Relation]:
        built: dict[int, Relation] = {}
        for n in range(self._longest, 0, -1):
            built[n] = relation(
                "models/textbook/continuations",
                f"grams_{n}",
                above=built.get(n + 1, self._shifted),
                is_top=n == self._longest,
                columns=columns(n),
                n=n,
            )
        return built
