"""Languages by code or English name, as ISO 639 has them."""

import re
from collections.abc import Iterable
from functools import cache

from lmsql.core.errors import UsageError, option, suggest
from lmsql.core.notices import warn

# A private-use subtag, stored with an unspaced language if no dictionary found its words.
# What inherits the language is then tokenized alike, even if the extra is installed by then.
UNCUT = "-x-uncut"

# What people call a language where ISO 639 says otherwise.
_USUAL = {
    "cantonese": "yue",
    "cmn": "zh",
    "farsi": "fa",
    "filipino": "tl",
    "greek": "el",
    "mandarin": "zh",
    "slovene": "sl",
}


def base_language(stored: str) -> str:
    return stored.removesuffix(UNCUT)


def language_name(stored: str) -> str:
    import iso639

    code = base_language(stored)
    names = (each.name for each in iso639.ALL_LANGUAGES if code in (each.part1, each.part3))
    return next(names, code).partition(" (")[0]


def warn_if_languages_differ(languages: Iterable[tuple[str, str]]) -> None:
    """For texts or models that meet, each given as its name and its language."""
    (first, ours), *others = languages
    for name, theirs in others:
        if theirs != ours:
            warn(
                f"'{first}' and '{name}' have different languages, {language_name(ours)} "
                f"({ours}) and {language_name(theirs)} ({theirs}), so they may be tokenized "
                "differently and few words will match. If they share one, read both with the "
                f"same {option('language')}."
            )


def language_code(given: str) -> str:
    """The shortest code for a tag such as `pt-BR`, whose region changes nothing, or for a name."""
    if code := find_language(given):
        return code
    raise UsageError(
        f"'{given}' is not a known language.{suggest(given, _codes_by_name())} "
        "Give an ISO 639 code such as fr, or an English name such as french."
    )


def find_language(given: str) -> str | None:
    import iso639

    spelling = given.strip().lower()
    if tag := re.fullmatch(r"([a-z]{2,3})(?:[-_.][a-z0-9]+)*", spelling):
        spelling = tag[1]
    if code := _codes_by_name().get(spelling):
        return code
    for language in iso639.ALL_LANGUAGES:
        if spelling in (language.part1, language.part2b, language.part3):
            return language.part1 or language.part3
    return None


@cache
def _codes_by_name() -> dict[str, str]:
    """Only the major languages: among all 8,000, a slip of the finger often names another."""
    import iso639

    major = sorted(
        (language.name.partition(" (")[0].removeprefix("Modern ").lower(), language.part1)
        for language in iso639.ALL_LANGUAGES
        if language.part1
    )
    return {**dict(major), **_USUAL, "ancient greek": "grc"}
