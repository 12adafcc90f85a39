"""From a form to its word."""

import polars as pl

from lmsql.text.language.codes import DOTLESS_LANGUAGES


def folded(form: pl.Expr, language: str) -> pl.Expr:
    """In lower case, with one kind of apostrophe."""
    if language in DOTLESS_LANGUAGES:
        form = form.str.replace_many({"I": "ı", "İ": "i"})
    return form.str.to_lowercase().str.replace_all("[’ʼ]", "'")
