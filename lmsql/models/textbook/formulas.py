"""The files of sql/models/smoothing, filled in with counts in words. A history is a list."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from lmsql.core.choices import Voice
from lmsql.core.errors import option
from lmsql.core.symbols import SYMBOLS
from lmsql.corpus.textbook import TextInWords, columns, no_short_form
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, Source, Sql, relation
from lmsql.engine.render import read_sql_file
from lmsql.models.interface import LanguageModel
from lmsql.models.ngram.estimators import Estimator, Family, estimator_of
from lmsql.storage.entries import Model, Origin

_AGAIN = "Train it again on a stored text"

_SHARES = "each seen n-gram's share, and the weight that its history hands down."


@dataclass(frozen=True)
class Training:
    model: Model
    text: TextInWords
    # The count from which a word is in the vocabulary, unless some other rule chose it.
    least: int | None

    @classmethod
    def of(cls, model: LanguageModel) -> "Training":
        """It refuses a model that the views cannot count again."""
        entry = model.entry
        text = TextInWords(_counted_text(model), entry.selection, entry.boundaries)
        text.check(symbols_of(entry))
        estimates, least = model.ngram_estimates(), entry.options.get("min_word_count", 1)
        found = model.session.engine.row(
            relation(
                "models/textbook/training_check",
                vocabulary=model.vocabulary,
                unigrams=estimates.order(1).estimates,
                word_counts=text.text.word_counts(entry.selection),
                least=least,
            )
        )
        if found["changed"]:
            raise _changed(entry)
        # The query counts a word over all tokens, and so over any in the gaps.
        is_plain = not found["exceptions"] and (least == 1 or not text.has_gaps)
        return cls(entry, text, least if is_plain else None)

    @cached_property
    def words(self) -> Relation:
        if self.least:
            return self.text.words(least=self.least)
        return self.text.words(vocabulary=self.vocabulary)

    @cached_property
    def vocabulary(self) -> Relation:
        return relation(
            "models/textbook/vocabulary",
            words=self.words if self.least else None,
            has_gaps=self.text.has_gaps,
            is_open=self.model.open_vocabulary,
            model=self.model.name,
            outcomes=self.model.outcomes,
        )


def symbols_of(model: Model) -> list[str]:
    """Those that no word of a text may spell. One that stands for <UNK> does no harm."""
    return [each for each in SYMBOLS if not each == "<UNK>" == model.options.get("unknown_token")]


def _counted_text(model: LanguageModel) -> Text:
    session, entry, source = model.session, model.entry, model.entry.source
    if entry.origin is not Origin.TRAINED:
        raise no_short_form(
            f"'{entry.name}' is {entry.origin}, and has no one text to count",
            "Ask a model that `lmsql train` made",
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
            f"'{entry.name}' cut '{corpus.name}' into other tokens than the views hold",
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


def borrowed(template: str, name: str, note: str, /, **arguments: object) -> Relation:
    """A file that the commands run, keyed by the one column `history`."""
    return relation(template, name, note=note, history=lambda n: Sql("history"), **arguments)


@dataclass(frozen=True)
class Formulas:
    """The estimates of some `orders`. With `keeps_occurrences`, their raw counts stay too."""

    training: Training
    orders: Sequence[int]
    keeps_occurrences: bool = False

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
    def weights(self) -> dict[int, Relation]:
        note = "One row per seen history, with the weight that it hands down."
        of = {
            rows: borrowed(
                "models/scoring/weights",
                rows.name.replace("estimates", "weights"),
                note,
                estimates=rows,
                n=0,
            )
            for rows in self.estimates.values()
        }
        return {n: of[rows] for n, rows in self.estimates.items()}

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
            return borrowed(template, name + suffix, note, **given, **sources)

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
