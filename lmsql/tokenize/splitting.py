"""The work of each tokenizer: a column of sentences becomes a column of lists of forms."""

import polars as pl

from lmsql.core.errors import option
from lmsql.core.extras import has_extra, how_to_install, require_extra
from lmsql.core.notices import warn
from lmsql.tokenize.languages import language_rules
from lmsql.tokenize.languages.codes import UNCUT
from lmsql.tokenize.patterns import Patterns, patterns
from lmsql.tokenize.spaces import ASCII_SPACE, IDEOGRAPHIC, SPACE_FORM, UNSPACED, WHITE_SPACE

_TEXT = pl.col("text")
# Less text than this is split sooner by one core than the patterns are compiled for several.
_FEW_BYTES = 600_000
# Latin and Cyrillic letters and common punctuation are NFC in any order.
_MAY_NOT_BE_NFC = r"[^\x00-\x{2FF}\x{400}-\x{482}\x{2010}-\x{2027}]"


def words(sentences: pl.Series, language: str, rules: int) -> pl.Series:
    steps = patterns(language, rules)
    if not language_rules(language).is_unspaced:
        return _by_pattern(sentences, steps)
    # A Chinese or Japanese line may end in the middle of a word.
    joined = sentences.str.replace_all(rf"([{IDEOGRAPHIC}])(?:\r\n?|\n)([{IDEOGRAPHIC}])", "$1$2")
    return _by_dictionary(_by_pattern(joined, steps), language, rules)


def _by_pattern(sentences: pl.Series, steps: Patterns) -> pl.Series:
    plain = _normalized(sentences.str.replace_all(steps.removed, ""))
    parted = change_where(
        plain,
        plain.str.contains(steps.may_hold_lookalike),
        _TEXT.str.replace_all(steps.lookalike, steps.parted),
    )
    if parted.estimated_size() < _FEW_BYTES:
        # Polars compiles a lone pattern at each call, and keeps one that comes in a column.
        return parted.str.extract_all(pl.Series([steps.token] * len(parted), dtype=pl.String))
    return _apply(parted, _TEXT.str.extract_all(steps.token))


def _by_dictionary(forms: pl.Series, language: str, rules: int) -> pl.Series:
    """Lists of forms, with each run of an unspaced script split into its words."""
    rows = forms.list.join("").str.contains(f"[{UNSPACED}]").arg_true()
    if rows.is_empty():
        return forms
    require_extra("icu", f"This model or corpus is tokenized by dictionary ({language}), which")
    from icu4py.breakers import WordBreaker

    tokens = pl.DataFrame({"row": rows, "form": forms.gather(rows)}).explode("form")
    form = tokens["form"]
    # An address stays whole, and so does a hashtag or a handle.
    whole = "[./]" if rules == 1 else "[./]|^[#@＃＠]"
    runs = (form.str.contains(f"[{UNSPACED}]") & ~form.str.contains(whole)).arg_true()
    if runs.is_empty():
        return forms
    spaced = " ".join(WordBreaker(form.gather(runs).str.join("\n").item(), language))
    split = tokens.with_columns(form.scatter(runs, spaced.split(" \n ")))
    lists = split.group_by("row", maintain_order=True).agg(pl.col("form").str.join(" "))
    return replaced_rows(forms, lists["row"], lists["form"])


def warn_if_unspaced(sentences: pl.Series, language: str) -> bool:
    """Say so if runs of several words are counted as one. True if it did."""
    has_dictionary = language_rules(language).is_unspaced
    if has_dictionary or not sentences.str.contains(f"[{UNSPACED}]{{3}}").any():
        return False
    again = "Load it anew" if language.endswith(UNCUT) else "Load it"
    install = "" if has_extra("icu") else f"The extra `icu` is missing. {how_to_install('icu')} "
    warn(
        "Some text is in a script written without spaces, so each run of it counts as one word. "
        f"{install}{again} with {option('language', 'zh')}, ja or th for real words, or use "
        f"{option('tokenizer', 'characters')}."
    )
    return True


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


def replaced_rows(forms: pl.Series, rows: pl.Series, spaced: pl.Series) -> pl.Series:
    """Lists of forms, with those at `rows` replaced by forms that have a space between them."""
    places = pl.int_range(len(forms), dtype=pl.UInt32, eager=True)
    places.scatter(rows, pl.int_range(len(rows), dtype=pl.UInt32, eager=True) + len(forms))
    return pl.concat([forms, spaced.str.split(" ")]).gather(places)


def _apply(sentences: pl.Series, expression: pl.Expr) -> pl.Series:
    """Only the streaming engine shares one column's rows among the cores. It keeps their order."""
    query = sentences.to_frame("text").lazy().select(expression)
    return query.collect(engine="streaming").to_series()
