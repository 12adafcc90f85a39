"""Words that a user types or lists, tokenized as a corpus's own are."""

import os
from collections.abc import Sequence
from pathlib import Path

from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.parameters import Location
from lmsql.core.settings import Punctuation, Reading
from lmsql.corpus.texts import Text
from lmsql.corpus.word_lists import listed_words
from lmsql.engine.relations import Relation, values
from lmsql.text.tokenize.tokenizer import Tokenizer


def typed_words(typed: str, tokenizer: Tokenizer, reading: Reading) -> list[str | None]:
    """The words of a phrase. Under `--punctuation break`, a mark is None."""
    return typed_lists([typed], tokenizer, reading)[0]


def typed_lists(
    phrases: Sequence[str], tokenizer: Tokenizer, reading: Reading
) -> list[list[str | None]]:
    """The same for many phrases, in about the time of one."""
    import polars as pl

    from lmsql.text.language.lemmas import describe_as

    tokenizer = tokenizer.for_unit(reading.unit)
    lists = tokenizer.tokenize_typed(phrases)
    forms = pl.Series(list({form for each in lists for form in each}), dtype=pl.String)
    described = describe_as(forms, tokenizer, reading.unit)
    words: dict[str, str | None] = {}
    for form, word, is_mark in zip(
        forms, described[reading.unit], described["is_punctuation"], strict=True
    ):
        if not is_mark or reading.punctuation is Punctuation.KEEP:
            words[form] = word
        elif reading.punctuation is Punctuation.BREAK:
            words[form] = None
    return [[words[form] for form in each if form in words] for each in lists]


def stop_list(given: Location, texts: Sequence[Text], reading: Reading) -> Relation:
    """One row per stop word, from a file or else a language's list."""
    from lmsql.text.language.stopwords import stop_lists, stop_words, with_capitals

    require(
        texts[0].tokenizer.has_plain_forms,
        f"'{texts[0].label}' is cut into subwords, and {option('stopwords')} lists whole words. "
        f"Leave it out, or add the text with {option('tokenizer', 'words')}.",
    )
    if Path(given).is_file():
        return listed_words(given, texts, reading)
    listed = stop_words(os.fspath(given))
    if listed is None:
        raise LmsqlError(
            f"{option('stopwords')} '{given}' is neither a file nor a language with a list. Give "
            f"a file with a word a line, or one of {', '.join(sorted(stop_lists()))}."
        )
    spellings = with_capitals(listed, os.fspath(given))
    words = set(
        typed_words(
            " ".join(spellings), texts[0].tokenizer, Reading(reading.unit, Punctuation.DROP)
        )
    )
    return values(
        "stop_words", {"word": "varchar"}, [[word] for word in sorted(filter(None, words))]
    )
