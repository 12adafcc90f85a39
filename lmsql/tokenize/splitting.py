"""The work of each tokenizer: a column of sentences becomes a column of lists of forms."""

from collections.abc import Callable

import polars as pl
import regex

from lmsql.core.choices import Unit
from lmsql.core.errors import LmsqlError, option
from lmsql.core.notices import warn
from lmsql.tokenize.languages.codes import (
    DOTLESS_LANGUAGES,
    INSTALL_ICU,
    UNCUT,
    UNSPACED_LANGUAGES,
    has_icu,
)
from lmsql.tokenize.patterns import PUNCTUATION, Patterns, patterns
from lmsql.tokenize.spaces import ASCII_SPACE, IDEOGRAPHIC, SPACE_FORM, UNSPACED, WHITE_SPACE
from lmsql.tokenize.tokenizer import Tokenizer

_TEXT = pl.col("text")
# Latin and Cyrillic letters and common punctuation are NFC in any order.
_MAY_NOT_BE_NFC = r"[^\x00-\x{2FF}\x{400}-\x{482}\x{2010}-\x{2027}]"

# Each token's word, and whether it is punctuation.
Described = list[tuple[str, bool]]

_PLAIN = regex.compile(r"[!-_a-~’“”—À-ÿА-я]{0,100}")


def warn_if_unspaced(sentences: pl.Series, language: str) -> bool:
    """Say so if runs of several words are counted as one. True if it did."""
    if language in UNSPACED_LANGUAGES or not sentences.str.contains(f"[{UNSPACED}]{{3}}").any():
        return False
    again = "Load it anew" if language.endswith(UNCUT) else "Load it"
    warn(
        "Some text is in a script written without spaces, so each run of it counts as one word. "
        + ("" if has_icu() else f"{INSTALL_ICU} ")
        + (
            f"{again} with {option('language', 'zh')}, ja or th for real words, or use "
            f"{option('tokenizer', 'characters')}."
        )
    )
    return True


def unwrapped(sentences: pl.Series) -> pl.Series:
    """A Chinese or Japanese line may end in the middle of a word."""
    return sentences.str.replace_all(rf"([{IDEOGRAPHIC}])(?:\r\n?|\n)([{IDEOGRAPHIC}])", "${1}${2}")


def split_runs(forms: pl.Series, language: str, rules: int) -> pl.Series:
    """Lists of forms, with each run of such a script split into its words."""
    rows = forms.list.join("").str.contains(f"[{UNSPACED}]").arg_true()
    if rows.is_empty():
        return forms
    if not has_icu():
        raise LmsqlError(
            f"This model or corpus has its words cut by dictionary (language {language}), "
            f"and new text must be cut alike. {INSTALL_ICU}"
        )
    from icu4py.breakers import WordBreaker

    tokens = pl.DataFrame({"row": rows, "form": forms.gather(rows)}).explode("form")
    form = tokens["form"]
    # An address stays whole, and so does a hashtag or a handle.
    whole = "[./]" if rules == 1 else "[./]|^[#@＃＠]"
    runs = (form.str.contains(f"[{UNSPACED}]") & ~form.str.contains(whole)).arg_true()
    if runs.is_empty():
        return forms
    spaced = " ".join(WordBreaker(form.gather(runs).str.join("\n").item(), language))
    cut = tokens.with_columns(form.scatter(runs, spaced.split(" \n ")))
    lists = cut.group_by("row", maintain_order=True).agg(pl.col("form").str.join(" "))
    return replaced_rows(forms, lists["row"], lists["form"])


def replaced_rows(forms: pl.Series, rows: pl.Series, spaced: pl.Series) -> pl.Series:
    """Lists of forms, with those at `rows` replaced by forms that have a space between them."""
    places = pl.int_range(len(forms), dtype=pl.UInt32, eager=True)
    places.scatter(rows, pl.int_range(len(rows), dtype=pl.UInt32, eager=True) + len(forms))
    return pl.concat([forms, spaced.str.split(" ")]).gather(places)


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


def short_reader(tokenizer: Tokenizer, unit: Unit) -> Callable[[str], Described | None]:
    """A function of what stands between two spaces. It gives None where Polars must do the work."""
    steps = tokenizer.in_sql() if tokenizer.splits_at_spaces else None
    if not steps or unit not in (Unit.WORD, Unit.FORM) or tokenizer.language in DOTLESS_LANGUAGES:
        return lambda _: None
    token, mark = _compiled(steps["token"]), _compiled(PUNCTUATION)
    lookalike = _compiled(steps.get("may_be_parted", "(?!)"))

    def read(text: str) -> Described | None:
        if not _PLAIN.fullmatch(text) or lookalike.search(text):
            return None
        return [
            (form if unit is Unit.FORM else form.lower().replace("’", "'"), bool(mark.match(form)))
            for form in token.findall(text)
        ]

    return read


def _compiled(pattern: object) -> "regex.Pattern[str]":
    """Python spells a code point otherwise than Polars and DuckDB do."""
    spelt = regex.sub(r"\\x\{(\w+)\}", lambda found: rf"\U{found[1]:0>8}", str(pattern))
    return regex.compile(spelt)
