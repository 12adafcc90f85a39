"""The words of a few plain characters, without Polars, whose every call takes a millisecond.

It runs the tokenizer's own patterns, and only on characters that no other step would change.
"""

from collections.abc import Callable

import regex

from lmsql.core.settings import Unit
from lmsql.text.language.codes import DOTLESS_LANGUAGES
from lmsql.text.tokenize.patterns import PUNCTUATION
from lmsql.text.tokenize.tokenizer import Tokenizer

# Each token's word, and whether it is punctuation.
Described = list[tuple[str, bool]]

_PLAIN = regex.compile(r"[!-_a-~’“”—À-ÿА-я]{0,100}")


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
