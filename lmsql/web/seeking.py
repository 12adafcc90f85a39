"""What an address seeks: a phrase, a pattern, or any of several words.

"monster or fiend" is either word, but "more or less" is a phrase wherever the corpus has it.
`reading=phrase` or `reading=any` in the address decides otherwise.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from lmsql.analysis.search.alternatives import AnyOf, alternatives
from lmsql.core.errors import LmsqlError
from lmsql.web.served import Served
from lmsql.web.views import View, corpus_of


@dataclass(frozen=True)
class Sought:
    """`pattern` and `cql` are for a command. It has `alternatives` if it can be read two ways."""

    pattern: str
    cql: bool
    alternatives: tuple[str, ...] = ()
    is_any: bool = False
    is_a_phrase: bool = False


def sought(view: View, text: str) -> Sought:
    typed, unit = view.get("q") or "", view.value("concordance.unit") or "word"
    # Bare words are no pattern, so this holds even where “Pattern” is ticked.
    words = () if view.get("across") else tuple(alternatives(typed))
    if words and view.may_search:
        with suppress(LmsqlError):  # The search itself will say what is wrong.
            found = _any_of(view.db, view.version, corpus_of(text), typed, unit)
            asked = view.get("reading")
            is_any = asked == "any" or (asked != "phrase" and not found.is_a_phrase)
            pattern = found.pattern if is_any else typed
            return Sought(pattern, is_any, words, is_any, found.is_a_phrase)
    return Sought(typed, bool(view.get("cql")))


@lru_cache(100)
def _any_of(db: Served, _version: str, corpus: str, typed: str, unit: str) -> AnyOf:
    return db.any_of(corpus, typed, unit)
