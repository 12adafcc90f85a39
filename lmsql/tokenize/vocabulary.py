"""What derives from a written form. It is worked out once a form, never once a token."""

import polars as pl

from lmsql.tokenize.folding import folded
from lmsql.tokenize.patterns import PUNCTUATION
from lmsql.tokenize.tokenizer import Tokenizer


def describe(forms: pl.Series, tokenizer: Tokenizer) -> pl.DataFrame:
    """A row for each form, in the same order: `form`, `word` and `is_punctuation`."""
    forms = forms.cast(pl.String)
    written = tokenizer.readable(forms)
    is_punctuation = written.str.contains(PUNCTUATION)
    if tokenizer.never_punctuation:
        is_punctuation &= ~written.str.contains(tokenizer.never_punctuation)
    described = pl.DataFrame({"form": forms, "word": folded(forms, tokenizer)})
    return described.with_columns(is_punctuation=is_punctuation)
