"""Words in scripts that write no space between them, found by ICU's dictionaries."""

import polars as pl

from lmsql.core.errors import LmsqlError, option
from lmsql.core.notices import warn
from lmsql.text.language.codes import INSTALL_ICU, UNCUT, UNSPACED_LANGUAGES, has_icu
from lmsql.text.tokenize.spaces import IDEOGRAPHIC, UNSPACED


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
