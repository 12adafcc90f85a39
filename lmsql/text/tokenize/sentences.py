"""Where the sentences of a paragraph end: sentencex's boundaries, corrected for dialogue."""

import re
from collections.abc import Callable

import polars as pl

from lmsql.text.language.abbreviations import DOTTED_ORDINALS, shortened, titles
from lmsql.text.language.codes import base_language
from lmsql.text.tokenize.phrase_periods import PhraseStops
from lmsql.text.tokenize.spaces import BLANK
from lmsql.text.tokenize.tokenizer import Tokenizer

# sentencex never splits inside quotation marks or brackets, so it reads a copy without them.
# Each character is replaced by one, which keeps the offsets.
_HIDDEN = "[" + BLANK.replace(" ", "") + "\"'`“”„‟‘’‚«»‹›「」『』《》（）()\\[\\]_*]"
# Blanked, this would make the end of "I don't." an initial.
_APOSTROPHE = r"(?-u:\b)['’](?-u:\b)"

# English opens a quotation with “ and German closes one with it; French sets » apart.
_AFTER_STOP = re.compile(
    rf"""
    (?P<closing>(?:
        [”’"'」』》）)\]_*] | [“‘«‹](?!\w) | [{BLANK}]*[»›](?!\w)
    )*)
    (?P<space>[{BLANK}]*)
    (?P<opening>[-—–“‘"'(\[_*]*)
    (?P<next>[,;]\s | :\s | .?)
    """,
    re.VERBOSE,
)


def split_sentences(paragraphs: pl.Series, tokenizer: Tokenizer) -> list[list[str]]:
    """Each paragraph as sentences that join to give it back."""
    import sentencex

    language = base_language(tokenizer.language)
    goes_on, stops = _abbreviation_test(language), PhraseStops(tokenizer.phrases)
    copies = paragraphs.str.replace_all(_APOSTROPHE, "x").str.replace_all(_HIDDEN, " ")
    return [
        _split(paragraph, copy, sentencex.segment(language, copy), goes_on, stops)
        for paragraph, copy in zip(paragraphs.to_list(), copies.to_list(), strict=True)
    ]


def _abbreviation_test(language: str) -> Callable[[str, str], bool]:
    """Whether a proposed sentence, given what follows, stops at an abbreviation.

    sentencex lacks a few English titles, such as Ms., and much more in other languages.
    """
    if language == "en":
        english = frozenset(f"{title}." for title in titles(language).split("|"))
        return lambda proposed, _: proposed.rpartition(" ")[2] in english
    ordinal = r"|(?<![.,:])\d\d?|[IVX]+" if language in DOTTED_ORDINALS else ""
    pattern = re.compile(
        rf"(?<!\w)(?:(?P<title>{titles(language)}{ordinal})|(?P<short>{shortened(language)})|"
        r"(?P<letter>\w))\.$"
    )

    def goes_on(proposed: str, following: str) -> bool:
        found = pattern.search(proposed, max(0, len(proposed) - 8))
        if not found:
            return False
        if found["short"]:
            return len(found["short"]) == 1 or not following.lstrip()[:1].isupper()
        return bool(found["title"]) or found["letter"].isupper()

    return goes_on


def _split(
    paragraph: str,
    copy: str,
    proposals: list[str],
    goes_on: Callable[[str, str], bool],
    stops: PhraseStops,
) -> list[str]:
    sentences = []
    start = stop = 0
    last = len(copy.rstrip())
    for proposed in proposals[:-1]:
        if not (proposed := proposed.strip()):
            continue
        stop = copy.index(proposed, stop) + len(proposed)
        if goes_on(proposed, copy[stop : stop + 4]) or stops.cover(paragraph, stop):
            continue
        after = _AFTER_STOP.match(paragraph, stop)
        if after and start < stop and after.end("closing") < last and _is_end(proposed, after):
            sentences.append(paragraph[start : after.end("closing")])
            start = after.end("closing")
    sentences.append(paragraph[start:])
    return sentences


def _is_end(proposed: str, after: re.Match[str]) -> bool:
    closing, space, opening, following = after.groups()
    if len(following) > 1:  # “Stop!”, he said
        return False
    if not (closing or space or opening) and proposed[-1].isascii():  # example.com/a?B
        return False
    if following.islower():
        # “Who?” said he. Alas! he is gone. Text without capitals gives no such sign.
        return not closing and (proposed[-1] == "." or proposed.islower())
    return True
