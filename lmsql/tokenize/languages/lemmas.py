"""Lemmas by simplemma and stems by Snowball. Both see a form alone, without its sentence."""

import re
from collections.abc import Callable

import polars as pl

from lmsql.core.choices import Unit
from lmsql.core.notices import warn
from lmsql.tokenize.folding import folded
from lmsql.tokenize.languages.codes import base_language
from lmsql.tokenize.tokenizer import Tokenizer
from lmsql.tokenize.vocabulary import describe

# Where a library files a language under another.
_LEMMATIZED_AS = {"no": "nb", "bs": "hbs", "hr": "hbs", "sh": "hbs", "sr": "hbs"}
_STEMMED_AS = {"nb": "no", "nn": "no", "bs": "sr", "hr": "sr", "sh": "sr"}

# simplemma files some English participles under an obsolete verb, which has one more letter.
_OBSOLETE = re.compile(
    "(?:annex|assail|deposit|develop|drench|fix|grow|guard|long|mix|play|prefix|proclaim|smooth|"
    "spring|swear|swing|thank|think|unfold|wing)e|"
    "(?:cancel|dispel|extol|label|model|signal|travel)l|mimick|preferr"
)
_MISFILED = {"gone": "go", "singing": "sing"}

# What follows the apostrophe is an ending, or a word leaning on the one before.
_ENDINGS = {"en": re.compile(r"(?i)(?<=\w)'(?:s|d|ll|m|re|ve)?$"), "tr": re.compile(r"(?<=\w)'.*")}


def describe_as(forms: pl.Series, tokenizer: Tokenizer, unit: Unit) -> pl.DataFrame:
    """A row for each form, with `form`, `is_punctuation` and a column named for the unit."""
    described = describe(forms, tokenizer)
    if unit.is_tag:
        is_mark = pl.col("is_punctuation") | (pl.col("form") == "PUNCT")
        return described.with_columns(pl.col("form").alias(unit), is_punctuation=is_mark)
    return described.hstack(derive(described, tokenizer)) if unit.is_derived else described


def derive(vocabulary: pl.DataFrame, tokenizer: Tokenizer) -> pl.DataFrame:
    """`lemma` and `stem` for each row of `form`, `word` and `is_punctuation`, folded as `word` is.

    Marks, characters, phrases, hashtags, handles and whatever has a digit stand for themselves.
    """
    words = vocabulary["word"]
    finds_hashtags = tokenizer.rules >= 2 and not tokenizer.is_verbatim
    fixed = r"[\d_./]|^[#@]" if finds_hashtags else r"[\d_./]"
    inflects = ~vocabulary["is_punctuation"] & ~words.str.contains(fixed)
    rows = inflects.arg_true()
    if not tokenizer.has_lemmas or rows.is_empty():
        return pl.DataFrame({"lemma": words, "stem": words})

    # From the word, so that two forms of one word never part.
    distinct = words.gather(rows).unique()
    columns = {}
    for unit, reducer in (("lemma", _lemmatizer), ("stem", _stemmer)):
        reduce = reducer(tokenizer.language)
        if reduce is None:
            warn(
                f"There are no {unit}s for the language '{base_language(tokenizer.language)}', "
                f"so each word is its own {unit}."
            )
            columns[unit] = words
        else:
            reduced = pl.Series([reduce(word) or word for word in distinct], dtype=pl.String)
            columns[unit] = words.replace(distinct, folded(reduced, tokenizer))
    return pl.DataFrame(columns)


def _lemmatizer(language: str) -> Callable[[str], str] | None:
    from simplemma import Lemmatizer
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = _LEMMATIZED_AS.get(language, language)
    if code not in SUPPORTED_LANGUAGES:
        return None
    lemmatizer, ending = Lemmatizer(cache_max_size=0), _ENDINGS.get(language)

    def lemmatize(word: str) -> str:
        return lemmatizer.lemmatize(ending.sub("", word) if ending else word, code)

    return (lambda word: _modern(word, lemmatize(word))) if code == "en" else lemmatize


def _modern(word: str, lemma: str) -> str:
    if word.endswith(("ing", "ed")) and _OBSOLETE.fullmatch(lemma):
        return lemma[:-1]
    return _MISFILED.get(word, lemma)


def _stemmer(language: str) -> Callable[[str], str] | None:
    import Stemmer

    try:
        stem: Callable[[str], str] = Stemmer.Stemmer(
            _STEMMED_AS.get(language, language), 0
        ).stemWord
    except KeyError:
        return None
    return stem
