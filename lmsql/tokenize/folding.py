"""Case folding: from a form to its word, with one code point for each letter and apostrophe.

Version 2 of the rules also folds variants, such as ﬁ for fi, and version 3 look-alike apostrophes.
"""

import unicodedata
from functools import cache

import polars as pl

from lmsql.tokenize.languages import language_rules
from lmsql.tokenize.patterns import APOSTROPHE_LIKE
from lmsql.tokenize.splitting import change_where

_DOTLESS = {"I": "ı", "İ": "i"}
_APOSTROPHE = ("[’ʼ]", "'")
# DuckDB lowers a letter at a time. Unicode also has these two rules, which Polars follows.
_CASED, _SKIPPED = r"\p{Lu}\p{Ll}\p{Lt}", r"\p{Mn}\p{Me}\p{Cf}\p{Lm}\p{Sk}'.:’"
_FULL_LOWER = [
    ("İ", "i\u0307"),
    (rf"([{_CASED}][{_SKIPPED}]*)Σ([{_SKIPPED}]*(?:$|[^{_CASED}{_SKIPPED}]))", r"\1ς\2"),
]

# Letters and digits that are only another shape of what NFKC gives for them. All of NFKC would
# also make x² into x2.
_SHAPES = [
    (0xB5, 0xB5),  # The micro sign.
    (0x132, 0x133),  # Ĳ
    (0x13F, 0x140),  # Ŀ
    (0x17F, 0x17F),  # The long s.
    (0x1C4, 0x1CC),  # Ǆ, Ǉ and Ǌ.
    (0x1F1, 0x1F3),  # Ǳ
    (0x3D0, 0x3F5),  # Greek letters as symbols.
    (0xFB00, 0xFDFF),  # Ligatures, and Hebrew and Arabic presentation forms.
    (0xFE70, 0xFEFC),
    (0xFF10, 0xFFDC),  # Full-width and half-width forms.
    (0x1D400, 0x1D7FF),  # Mathematical letters, which social media use as bold and italic.
]
_SAME_MARKS = {"＇": "'", "＿": "_", "\u05f3": "'", "\u05f4": '"'}
# Variation selectors, the grapheme joiner, and the strokes that stretch Arabic and N'Ko words.
_UNSPOKEN = r"\x{FE00}-\x{FE0F}\x{E0100}-\x{E01EF}\x{180B}-\x{180D}\x{180F}\x{34F}\x{640}\x{7FA}"
_IN_CONTEXT = [
    # A form that has nothing else keeps them, since a word cannot be empty.
    (rf"([^{_UNSPOKEN} ])[{_UNSPOKEN}]+", r"\1"),
    (rf"[{_UNSPOKEN}]+([^{_UNSPOKEN} ])", r"\1"),
    (r"([^ ])[‘´](\p{Ll})", r"\1'\2"),
    (r"([\x{5D0}-\x{5EA}])”([\x{5D0}-\x{5EA}])", r'\1"\2'),
    # On their own, these are Chinese and Japanese punctuation.
    *((f"([0-9]){wide}", rf"\1{plain}") for wide, plain in zip("．，：％", ".,:%", strict=True)),
    *((f"{wide}([^ ])", rf"{plain}\1") for wide, plain in zip("＃＠", "#@", strict=True)),
]
_APOSTROPHES = [
    # With the okina, which is typed as ‘ or ' as often as not.
    (rf"(\p{{L}}|[0-9.%])[{APOSTROPHE_LIKE}ʻ](\p{{Ll}})", r"\1'\2"),
    (rf"((?:^| )\p{{L}}+)[{APOSTROPHE_LIKE}]($| )", r"\1'\2"),
    # Some editions mark an elision by a breathing, which no consonant but rho can have.
    (r"([βγδζθκλμνξπστφχψΒΓΔΖΘΚΛΜΝΞΠΣΤΦΧΨ])\x{313}", r"\1'"),
]
_MAY_HOLD_VARIANT = r"[^\x00-_a-\x7f’“”—À-ÿА-я]"


def folded(forms: pl.Series, language: str, rules: int) -> pl.Series:
    """Each string is a form, or several with spaces between."""
    if rules >= 2 and (doubtful := forms.str.contains(_MAY_HOLD_VARIANT)).any():
        text = pl.col("text").str.replace_many(_variants(language))
        for pattern, replacement in _in_context(rules):
            text = text.str.replace_all(pattern, replacement.replace("\\", "$"))
        forms = change_where(forms, doubtful, text.str.normalize("NFC"))
    if language_rules(language).has_dotless_i:
        forms = forms.str.replace_many(_DOTLESS)
    return forms.str.to_lowercase().str.replace_all(*_APOSTROPHE)


def folding_in_sql(language: str, rules: int) -> dict[str, object]:
    """The same, as characters to replace, and then patterns before and after DuckDB's `lower`."""
    variants = _variants(language) if rules >= 2 else {}
    dotless = list(_DOTLESS.items()) if language_rules(language).has_dotless_i else []
    return {
        "variants": "".join(variants),
        "plain": " ".join(variants.values()),
        "in_context": _in_context(rules),
        "before_lower": dotless + _FULL_LOWER,
        "after_lower": [_APOSTROPHE],
    }


def _in_context(rules: int) -> list[tuple[str, str]]:
    return _IN_CONTEXT + _APOSTROPHES * (rules >= 3)


@cache
def _variants(language: str) -> dict[str, str]:
    letters = language_rules(language).same_letters
    variants = {**_SAME_MARKS, **letters}
    for first, last in _SHAPES:
        for shape in map(chr, range(first, last + 1)):
            plain = unicodedata.normalize("NFKC", shape).strip()
            # A few Arabic ligatures stand for several words.
            if shape.isalnum() and plain != shape and " " not in plain:
                variants[shape] = "".join(letters.get(each, each) for each in plain)
    return variants
