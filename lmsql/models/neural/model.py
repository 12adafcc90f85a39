"""A causal neural model. Its network gives the probabilities, and the usual SQL does the rest."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NoReturn

from lmsql.core.choices import ContextUnit
from lmsql.core.errors import LmsqlError, option
from lmsql.core.extras import require_extra
from lmsql.core.notices import counted, notice, warn
from lmsql.corpus.shift import Shift
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Files, Relation, Source, relation
from lmsql.models.interface import GUESSES, Contexts, Item, LanguageModel

if TYPE_CHECKING:
    from lmsql.models.neural.reader import Reader


class NeuralModel(LanguageModel):
    @property
    def networks(self) -> list[str]:
        return [self.name]

    @property
    def remedy_for_zeros(self) -> str:
        return "Its tokenizer has no token for that text; perplexity_known leaves it out."

    def scores(self, text: Text) -> Source:
        return relation("models/neural/scored", answers=self._answers(text))

    def guesses(self, text: Text) -> Source:
        return relation("models/neural/guessed", answers=self._answers(text), most=GUESSES)

    def after(self, contexts: Contexts, *, counts: bool = False) -> Relation:
        self._explain(f"predict('{self.name}', HISTORY)")
        rows = self.session.engine.frame(contexts.rows)
        return relation(
            "models/neural/distributions", answers=self._reader.after(rows), counts=counts
        )

    def explain(self, history: Sequence[Item], outcome: Item, word: str) -> NoReturn:
        raise LmsqlError(
            f"'{self.name}' is a neural model, which has no counts to explain. Leave "
            f"{option('explain', True)} out."
        )

    def ngram_estimates(self) -> NoReturn:
        raise LmsqlError(
            f"'{self.name}' is a neural model, so no list of n-grams holds it. "
            "`score` and `predict` give its probabilities."
        )

    @cached_property
    def _reader(self) -> "Reader":
        require_extra("neural", "A neural model")
        from lmsql.models.neural.reader import Reader

        return Reader(self)

    def _explain(self, macro: str) -> None:
        self.session.explain_no_sql(f"PyTorch gives the probabilities, which SQL reads as {macro}")

    def _answers(self, text: Text) -> Files:
        self._explain(f"score('{self.name}', TEXT)")
        by_document = self.entry.options["context"] == ContextUnit.DOCUMENT
        stream = relation(
            "models/neural/stream",
            predictions=Shift.of(text, self.entry.selection, self.vocabulary, 1, True).rows(),
            sentences=text.sentences,
            by_document=by_document,
        )
        rows = self.session.engine.frame(stream)
        reader = self._reader
        # A model and a mixture of it, in one command, share one reading.
        if (key := reader.key(rows)) not in self.session.scored:
            self._say_context(by_document)
            if gaps := int(rows["follows_gap"].sum()):
                warn(
                    f"{text.label} skips sentences in {counted(gaps, 'place')}, and "
                    f"'{self.name}' reads on as if it did not. Split {option('by', 'block')} or "
                    f"{option('by', 'document')}."
                )
            self.session.scored[key] = reader.scores(rows, f"Scoring {text.label}")
        return self.session.scored[key]

    def _say_context(self, by_document: bool) -> None:
        reach = f"with a context of up to {self.entry.options['window']:,} tokens"
        if by_document:
            notice(
                f"'{self.name}' reads on through each document, {reach}. N-gram models start "
                "afresh at each sentence, and so have less to go on."
            )
        else:
            notice(
                f"'{self.name}' starts afresh at each sentence, as n-gram models do, {reach}. "
                f"Imported with {option('context', 'document')}, it would read on."
            )
