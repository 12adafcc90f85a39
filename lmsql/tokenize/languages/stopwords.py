"""Each language's function words, in every spelling that running text has."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from lmsql.tokenize.languages.codes import DOTLESS_LANGUAGES, find_language

_FILED_AS = {"nb": "no", "nn": "no"}
# Patterns and their replacements. Each adds a spelling of the words so far, so that they combine.
_RESPELLINGS = {
    # Hamza is often left off alef, Egypt leaves the dots off a final yeh, and "and" is a prefix.
    "ar": [("[أإآ]", "ا"), ("ي$", "ى"), ("^(?=..)", "و")],
    # Words in capitals have no accents.
    "el": list(zip("άέήίόύώ", "αεηιουω", strict=True)),
    # Arabic keyboards have another yeh and kaf, and the non-joiner is often left out.
    "fa": [("ی", "ي"), ("ک", "ك"), ("\u200c", "")],
    # The long and the short i sound alike.
    "gu": [("ઈ", "ઇ")],
    # Latin-1 lacks the double acute.
    "hu": [("ő", "õ"), ("ő", "ô"), ("ű", "û")],
    # Older fonts have a cedilla for the comma below, and î stood for â until 1993.
    "ro": [("ș", "ş"), ("ț", "ţ"), ("â", "î")],
    "ru": [("ё", "е")],
}


def stop_words(language: str) -> list[str] | None:
    """The list for a code or an English name, in lower case; None if there is none."""
    code = find_language(language) or ""
    words = set(stop_lists().get(_FILED_AS.get(code, code), ()))
    for pattern, replacement in _RESPELLINGS.get(code, ()):
        words |= {re.sub(pattern, replacement, word) for word in words}
    return sorted(words) or None


def with_capitals(words: list[str], language: str) -> list[str]:
    """Each word also as it opens a sentence, and in capitals."""
    capital_i = "İ" if find_language(language) in DOTLESS_LANGUAGES else "I"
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
