"""The `train` command."""

from dataclasses import replace as changed

from lmsql.core.errors import option, require
from lmsql.core.parameters import DataFrame
from lmsql.core.settings import Punctuation, Reading
from lmsql.corpus.query_tokens import typed_words
from lmsql.corpus.texts import Text
from lmsql.corpus.word_lists import every_word, listed_words
from lmsql.engine.session import known_frame
from lmsql.models.ngram.settings import CountSettings
from lmsql.storage.entries import Model


def with_lexicon(counting: CountSettings, text: Text, *more: Text) -> CountSettings:
    """Add the options that are read with the text's own tokenizer."""
    vocabulary, unknown_token = counting.options["vocabulary"], counting.options["unknown_token"]
    if vocabulary is not None:
        listed = listed_words(vocabulary, [text, *more], counting.reading, is_lexicon=True)
        counting = changed(counting, listed=listed)
    elif counting.options["min_word_count"] == 1 and counting.options["vocabulary_size"] is None:
        # A model knows the subwords that its text lacks too, so that no text is unknown to it.
        counting = changed(counting, listed=every_word(text, counting.reading))
    if unknown_token is not None:
        words = typed_words(
            unknown_token, text.tokenizer, Reading(counting.reading.unit, Punctuation.KEEP)
        )
        require(
            len(words) == 1,
            f"{option('unknown_token')} '{unknown_token}' is not one token to the "
            f"{text.tokenizer.name} tokenizer. Add the text with "
            f"{option('tokenizer', 'whitespace')}.",
        )
        counting = changed(counting, unknown_word=words[0])
    return counting


def order_table(model: Model) -> DataFrame:
    kinds = {bool: "boolean", int: "bigint", list: "double[]"}
    shown = {key: kinds.get(type(value), "double") for key, value in model.parameters[0].items()}
    rows = [
        [n, ngrams, *(parameters[key] for key in shown)]
        for n, (ngrams, parameters) in enumerate(
            zip(model.ngrams, model.parameters, strict=True), 1
        )
    ]
    return known_frame({"n": "bigint", "ngrams": "bigint", **shown}, rows)
