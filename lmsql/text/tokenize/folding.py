"""From a form to its word: in lower case, with one kind of apostrophe."""

import polars as pl

from lmsql.text.language.codes import DOTLESS_LANGUAGES

_DOTLESS = {"I": "ı", "İ": "i"}
_APOSTROPHE = ("[’ʼ]", "'")
# DuckDB lowers a letter at a time. Unicode also has these two rules, which Polars follows.
_CASED, _SKIPPED = r"\p{Lu}\p{Ll}\p{Lt}", r"\p{Mn}\p{Me}\p{Cf}\p{Lm}\p{Sk}'.:’"
_FULL_LOWER = [
    ("İ", "i\u0307"),
    (rf"([{_CASED}][{_SKIPPED}]*)Σ([{_SKIPPED}]*(?:$|[^{_CASED}{_SKIPPED}]))", r"\1ς\2"),
]


def folded(form: pl.Expr, language: str) -> pl.Expr:
    if language in DOTLESS_LANGUAGES:
        form = form.str.replace_many(_DOTLESS)
    return form.str.to_lowercase().str.replace_all(*_APOSTROPHE)


def folding_in_sql(language: str) -> dict[str, list[tuple[str, str]]]:
    """The same, as patterns to replace before and after DuckDB's `lower`."""
    dotless = list(_DOTLESS.items()) if language in DOTLESS_LANGUAGES else []
    return {"before_lower": dotless + _FULL_LOWER, "after_lower": [_APOSTROPHE]}
