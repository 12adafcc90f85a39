"""The text that a model counted, found again in the public views, and the model's vocabulary."""

from dataclasses import dataclass
from functools import cached_property

from lmsql.core.errors import option
from lmsql.core.settings import Voice
from lmsql.core.symbols import SYMBOLS
from lmsql.corpus.textbook import TextInWords, no_short_form
from lmsql.corpus.texts import Text
from lmsql.engine.relations import Relation, relation
from lmsql.models.interface import LanguageModel
from lmsql.storage.entries import Model, Origin

_AGAIN = "Train it again on a stored text"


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
        text = TextInWords(_counted_text(model), entry.reading, entry.boundaries)
        text.check(symbols_of(entry))
        estimates, least = model.ngram_estimates(), entry.options.get("min_word_count", 1)
        found = model.session.engine.row(
            relation(
                "textbook/training_check",
                vocabulary=model.vocabulary,
                unigrams=estimates.order(1).estimates,
                word_counts=text.text.word_counts(entry.reading),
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
            "textbook/vocabulary",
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
    if not entry.reading.unit.is_tag and not entry.tokenizer.can_match(corpus.tokenizer):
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
