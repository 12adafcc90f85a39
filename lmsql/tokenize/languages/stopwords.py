"""Each language's function words, with the variants that running text has."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from lmsql.tokenize.languages import language_rules
from lmsql.tokenize.languages.codes import find_language


def stop_words(language: str) -> list[str] | None:
    """The list for a code or an English name, in lower case; None if there is none."""
    code = find_language(language) or ""
    own = language_rules(code)
    words = set(stop_lists().get(own.stop_list or code, ()))
    for pattern, replacement in own.stop_word_variants:
        words |= {re.sub(pattern, replacement, word) for word in words}
    return sorted(words) or None


def with_capitals(words: list[str], language: str) -> list[str]:
    """Each word also as it opens a sentence, and in capitals."""
    capital_i = "İ" if language_rules(find_language(language) or "").has_dotless_i else "I"
    return [
        spelling
        for word in words
        for capitals in [word.replace("i", capital_i).upper()]
        for spelling in (word, capitals[0] + word[1:], capitals)
    ]


@cache
def stop_lists() -> dict[str, list[str]]:
    """The words of stop_lists.toml, by language code."""
    sources = tomllib.loads((files(__package__) / "stop_lists.toml").read_text(encoding="utf-8"))
    lists: dict[str, list[str]] = {}
    for source in sources.values():
        for code, words in source.items():
            lists.setdefault(code, []).extend(words.split())
    return lists
