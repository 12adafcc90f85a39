"""The work of each tokenizer: a column of sentences becomes a column of lists of forms."""

import polars as pl

from lmsql.text.language.codes import UNSPACED_LANGUAGES
from lmsql.text.tokenize.patterns import Patterns, patterns
from lmsql.text.tokenize.spaces import ASCII_SPACE, SPACE_FORM, WHITE_SPACE
from lmsql.text.tokenize.unspaced import split_runs, unwrapped

_TEXT = pl.col("text")
# Latin and Cyrillic letters and common punctuation are NFC in any order.
_MAY_NOT_BE_NFC = r"[^\x00-\x{2FF}\x{400}-\x{482}\x{2010}-\x{2027}]"


def words(sentences: pl.Series, language: str, rules: int) -> pl.Series:
    steps = patterns(language, rules)
    if language in UNSPACED_LANGUAGES:
        return split_runs(_by_pattern(unwrapped(sentences), steps), language, rules)
    return _by_pattern(sentences, steps)


def _by_pattern(sentences: pl.Series, steps: Patterns) -> pl.Series:
    plain = _normalized(sentences.str.replace_all(steps.removed, ""))
    parted = change_where(
        plain,
        plain.str.contains(steps.may_hold_lookalike),
        _TEXT.str.replace_all(steps.lookalike, steps.parted),
    )
    return _apply(parted, _TEXT.str.extract_all(steps.token))


def between_spaces(sentences: pl.Series) -> pl.Series:
    # These two searches take half the time of one pattern for both.
    irregular = sentences.str.contains(r"[\t-\r]") | sentences.str.contains("  ", literal=True)
    one_space = _TEXT.str.replace_all(rf"[{ASCII_SPACE}]{{2,}}|[\t-\r]", " ")
    return _apply(change_where(sentences, irregular, one_space), _TEXT.str.split(" "))


def characters(sentences: pl.Series) -> pl.Series:
    spaced = _TEXT.str.replace_all(f"[{WHITE_SPACE}]+", SPACE_FORM)
    return _apply(_normalized(sentences), spaced.str.split(""))


def _normalized(sentences: pl.Series) -> pl.Series:
    doubtful = sentences.str.contains(_MAY_NOT_BE_NFC)
    return change_where(sentences, doubtful, _TEXT.str.normalize("NFC"))


def change_where(sentences: pl.Series, needed: pl.Series, change: pl.Expr) -> pl.Series:
    """Spend a costly change only on the few sentences that may need it."""
    rows = needed.arg_true()
    if rows.is_empty():
        return sentences
    return sentences.clone().scatter(rows, _apply(sentences.gather(rows), change))


def _apply(sentences: pl.Series, expression: pl.Expr) -> pl.Series:
    """Only the streaming engine shares one column's rows among the cores. It keeps their order."""
    query = sentences.to_frame("text").lazy().select(expression)
    return query.collect(engine="streaming").to_series()
