"""What derives from a form: its word, its lemma by simplemma and its stem by Snowball.

Each is computed once for a form, without its sentence, and never once for each token.
"""

import re
from collections.abc import Callable

import polars as pl

from lmsql.core.choices import Unit
from lmsql.core.notices import warn
from lmsql.tokenize.languages import language_rules
from lmsql.tokenize.languages.codes import base_language
from lmsql.tokenize.patterns import PUNCTUATION
from lmsql.tokenize.tokenizer import Tokenizer

# Each token's word, and whether it is punctuation.
Described = list[tuple[str, bool]]

_PLAIN = re.compile(r"[!-_a-~’“”—À-ÿА-я]{0,100}")


def describe(forms: pl.Series, tokenizer: Tokenizer) -> pl.DataFrame:
    """A row for each form, in the same order: `form`, `word` and `is_punctuation`."""
    forms = forms.cast(pl.String)
    written = tokenizer.readable(forms)
    is_punctuation = written.str.contains(PUNCTUATION)
    if tokenizer.never_punctuation:
        is_punctuation &= ~written.str.contains(tokenizer.never_punctuation)
    described = pl.DataFrame({"form": forms, "word": tokenizer.fold(forms)})
    return described.with_columns(is_punctuation=is_punctuation)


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
            columns[unit] = words.replace(distinct, tokenizer.fold(reduced))
    return pl.DataFrame(columns)


def _lemmatizer(language: str) -> Callable[[str], str] | None:
    from simplemma import Lemmatizer
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    own = language_rules(language)
    if (code := own.lemmatized_as or language) not in SUPPORTED_LANGUAGES:
        return None
    lemmatizer = Lemmatizer(cache_max_size=0)
    suffix, obsolete = re.compile(own.suffix), re.compile(own.obsolete_verbs or "(?!)")

    def lemmatize(word: str) -> str:
        lemma = lemmatizer.lemmatize(suffix.sub("", word) if own.suffix else word, code)
        if word.endswith(("ing", "ed")) and obsolete.fullmatch(lemma):
            return lemma[:-1]
        return own.lemmas.get(word, lemma)

    return lemmatize


def _stemmer(language: str) -> Callable[[str], str] | None:
    import Stemmer

    try:
        stemmer = Stemmer.Stemmer(language_rules(language).stemmed_as or language, 0)
    except KeyError:
        return None
    stem: Callable[[str], str] = stemmer.stemWord
    return stem


def short_reader(tokenizer: Tokenizer, unit: Unit) -> Callable[[str], Described | None]:
    """A function of what stands between two spaces. It gives None where Polars must do the work."""
    import regex

    def compiled(pattern: object) -> "regex.Pattern[str]":
        """Python writes a code point otherwise than Polars and DuckDB do."""
        return regex.compile(re.sub(r"\\x\{(\w+)\}", lambda at: rf"\U{at[1]:0>8}", str(pattern)))

    language = language_rules(tokenizer.language)
    steps = tokenizer.in_sql() if tokenizer.splits_at_spaces else None
    if not steps or unit not in (Unit.WORD, Unit.FORM) or language.has_dotless_i:
        return lambda _: None
    token, mark = compiled(steps["token"]), compiled(PUNCTUATION)
    lookalike = compiled(steps.get("may_be_parted", "(?!)"))

    def read(text: str) -> Described | None:
        if not _PLAIN.fullmatch(text) or lookalike.search(text):
            return None
        return [
            (form if unit is Unit.FORM else form.lower().replace("’", "'"), bool(mark.match(form)))
            for form in token.findall(text)
        ]

    return read
