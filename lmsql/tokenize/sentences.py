"""Segmenting text into lines, paragraphs or sentences: sentencex's, corrected for dialogue."""

import re
from collections.abc import Callable
from itertools import chain, pairwise

import polars as pl

from lmsql.core.choices import Segment
from lmsql.tokenize.languages import Language, language_rules
from lmsql.tokenize.languages.codes import base_language
from lmsql.tokenize.phrases import PhraseStops
from lmsql.tokenize.spaces import BLANK, blank_line
from lmsql.tokenize.tokenizer import Tokenizer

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

# From rules 2, the mark of a note belongs to the sentence before it, as a closing bracket does.
_STOPS, _CLOSERS = ".!?…。！？؟।", "”’\"'»“)_*"
_NOTE = r"\[[^\[\]\n]{1,30}\]|\{\d{1,3}\}|\(\d{1,3}\)|[¹²³⁰⁴-⁹]+(?:[,–-][¹²³⁰⁴-⁹]+)*|[†‡]"
_NOTES = re.compile(
    rf"""
    (?<=[{_STOPS}]) [{_CLOSERS}]{{0,3}} (?:
        (?:{_NOTE})+ (?: (?<=[\]]) :\s?\d+(?:[–-]\d+)? )?
        # After a space, it may as well number the next sentence, if there is one.
        | (?:[ ]\[\d{{1,3}}\])+ (?=\s*\Z)
    )
    # Text copied from a page has lost its superscripts: It froze.4 It thawed.
    | (?<=[a-z]{{3}}[.!?]) [”"]? \d{{1,3}} (?:[,–-]\d{{1,3}})* (?=\s+[“"]?[A-Z]|\s*\Z)
    """,
    re.VERBOSE,
)
# Marks inside a token that would mislead sentencex: Armenian's stops over a vowel, a full-width
# decimal point, and one that makes the end of @ann_k. look like an initial.
_INSIDE_TOKEN = re.compile(
    r"[\u055c\u055e](?=\w)|(?<=[０-９])．(?=[０-９])|(?:[#@]|(?<=[^\W_])_)(?=[A-Za-z]\.)"
)
_MAY_NEED_MASK = (
    rf"[{_STOPS}][{_CLOSERS}]*(?:[\[{{(¹²³⁰⁴-⁹†‡]| \[[0-9])|[a-z][.!?][”\x22]?[0-9]"
    r"|[\u055c\u055e．]|[#@_][A-Za-z]\."
)

_LAST_NUMBER = re.compile(r"(?:(?P<word>\S+) +)?(?<![\w.,:])(?P<number>\d{1,3}|[IVX]+)\.$")
_NEXT_WORD = re.compile(r" *(\w*)")

# The end of a block in which a sentence boundary is sought.
_WINDOW = 20_000
# A text is divided before its language is known. A long word is no abbreviation or ordinal in any.
_ENDS_IN_ANY_LANGUAGE = re.compile(r"(?:[^\W\d]{8}\.|。)\s*\Z")


def segment(texts: pl.Series, tokenizer: Tokenizer) -> pl.DataFrame:
    """Divide texts that neither begin nor end with a space into spans that join to give them.

    A `span` is a sentence with some of the spaces around it, and `row` is its text's index.
    """
    spaces = tokenizer.spaces
    rows = pl.DataFrame({"span": texts}).with_row_index("row")
    if tokenizer.segment is Segment.LINE:
        return _spread(rows, _lines(texts, spaces))
    paragraph = rf"(?s)[{spaces}]*.+?(?:{blank_line(spaces)}|\z)"
    rows = _spread(rows, texts.str.extract_all(paragraph))
    if tokenizer.segment is Segment.PARAGRAPH:
        return rows
    sentences = split_sentences(rows["span"], tokenizer)
    # Polars builds a flat column from Python's strings ten times as fast as a column of lists.
    return rows.select(
        pl.col("row").repeat_by(pl.Series([len(each) for each in sentences])).explode(),
        span=pl.Series(list(chain.from_iterable(sentences))),
    )


def last_boundary(block: str, tokenizer: Tokenizer) -> int:
    """An offset near the block's end that lies between two sentences; 0 if none was found."""
    if tokenizer.segment is Segment.LINE:
        newline = block.rfind("\n")
        return max(0, newline, block.rfind("\r", newline + 1))
    spaces = tokenizer.spaces
    if before_blank_line := re.match(f"(?s).*(?={blank_line(spaces)})", block):
        return before_blank_line.end()
    if tokenizer.segment is Segment.PARAGRAPH:
        return 0
    sentences = split_sentences(pl.Series([block[-_WINDOW:]]), tokenizer)[0]
    # The first and the last boundary were judged on part of a sentence.
    judged = range(len(sentences) - 2, 1, -1)
    sure = (place for place in judged if _ENDS_IN_ANY_LANGUAGE.search(sentences[place - 1]))
    place = next(chain(sure, judged), None)
    return len(block) - sum(map(len, sentences[place:])) if place else 0


def split_sentences(paragraphs: pl.Series, tokenizer: Tokenizer) -> list[list[str]]:
    """Each paragraph as sentences that join to give it back."""
    import sentencex

    language = base_language(tokenizer.language)
    goes_on, stops = _abbreviation_test(language, tokenizer.rules), PhraseStops(tokenizer.phrases)
    written = paragraphs.to_list()
    masks = _masks(paragraphs) if tokenizer.rules >= 2 else {}
    read = [masks.get(row, text) for row, text in enumerate(written)] if masks else written
    masked = paragraphs.clone().scatter(list(masks), list(masks.values())) if masks else paragraphs
    copies = masked.str.replace_all(_APOSTROPHE, "x").str.replace_all(_HIDDEN, " ")
    return [
        _parts(paragraph, _ends(text, copy, sentencex.segment(language, copy), goes_on, stops))
        for paragraph, text, copy in zip(written, read, copies.to_list(), strict=True)
    ]


def may_depend_on_rules(paragraphs: pl.Series, tokenizer: Tokenizer) -> pl.Series:
    """False for each paragraph whose sentences are the same under every version of the rules."""
    has_ordinals = language_rules(tokenizer.language).has_dotted_ordinals
    return paragraphs.str.contains(_MAY_NEED_MASK + (r"|[\dIVX]\." if has_ordinals else ""))


def _masks(paragraphs: pl.Series) -> dict[int, str]:
    """Some rows, with brackets for note marks and a letter for a mark inside a token."""
    rows = paragraphs.str.contains(_MAY_NEED_MASK).arg_true()
    return {
        row: _INSIDE_TOKEN.sub("x", _NOTES.sub(lambda marks: ")" * len(marks[0]), paragraph))
        for row, paragraph in zip(rows, paragraphs.gather(rows), strict=True)
    }


def _abbreviation_test(language: str, rules: int) -> Callable[[str, str], bool]:
    """Whether a proposed sentence, given what follows, stops at an abbreviation.

    sentencex lacks a few English titles, such as Ms., and much more in other languages.
    """
    own = language_rules(language)
    if language == "en":
        english = frozenset(f"{title}." for title in own.all_titles.split("|"))
        return lambda proposed, _: proposed.rpartition(" ")[2] in english
    has_ordinals = own.has_dotted_ordinals
    ordinal = r"|(?<![.,:])\d\d?|[IVX]+" if has_ordinals else ""
    pattern = re.compile(
        rf"(?<!\w)(?:(?P<title>{own.all_titles}{ordinal})|(?P<short>{own.all_abbreviations})|"
        r"(?P<letter>\w))\.$"
    )

    def goes_on(proposed: str, following: str) -> bool:
        if has_ordinals and rules >= 2 and proposed[-2:-1] in "0123456789IVX":
            is_ordinal = _ends_in_ordinal(proposed, following, own)
            if is_ordinal is not None:
                return is_ordinal
        found = pattern.search(proposed, max(0, len(proposed) - 8))
        if not found:
            return False
        if found["short"]:
            return len(found["short"]) == 1 or not following[:4].lstrip()[:1].isupper()
        return bool(found["title"]) or found["letter"].isupper()

    return goes_on


def _ends_in_ordinal(proposed: str, following: str, language: Language) -> bool | None:
    """For a proposed sentence and the text after it. None if it does not end in a short number."""
    found = _LAST_NUMBER.search(proposed, max(0, len(proposed) - 40))
    if not found:
        return None
    before, number = found["word"], found["number"]
    after = next(_NEXT_WORD.finditer(following))[1]
    if before is None or before.endswith(":") or after.islower():  # An item of a list, or a date.
        return True
    if _is_among(after, language.sentence_openers):
        return False
    if _is_among(after, language.after_ordinal) or _is_among(before, language.before_ordinal):
        return True
    if number.isdigit() and len(number) == 3:
        return False
    if not (number.isdigit() and after.istitle()):
        return True
    opens = found.start() == 0 and not before.endswith(".")  # Ab 3. Klasse has no noun.
    is_label = not opens and _is_among(before, language.before_cardinal)
    return bool(language.sentence_openers) and not is_label


def _is_among(word: str, pattern: str) -> bool:
    return bool(pattern and re.fullmatch(pattern, word))


def _ends(
    paragraph: str,
    copy: str,
    proposals: list[str],
    goes_on: Callable[[str, str], bool],
    stops: PhraseStops,
) -> list[int]:
    """The offsets at which one sentence ends and another begins."""
    ends = []
    start = stop = 0
    last = len(copy.rstrip())
    for proposed in proposals[:-1]:
        if not (proposed := proposed.strip()):
            continue
        stop = copy.index(proposed, stop) + len(proposed)
        if goes_on(proposed, copy[stop : stop + 30]) or stops.cover(paragraph, stop):
            continue
        after = _AFTER_STOP.match(paragraph, stop)
        if after and start < stop and after.end("closing") < last and _is_end(proposed, after):
            ends.append(start := after.end("closing"))
    return ends


def _parts(paragraph: str, ends: list[int]) -> list[str]:
    if not ends:
        return [paragraph]
    return [paragraph[start:end] for start, end in pairwise([0, *ends, len(paragraph)])]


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


def _lines(texts: pl.Series, spaces: str) -> pl.Series:
    """A plain split is several times quicker, but knows no blank line and no lone CR."""
    if texts.str.contains(rf"\r[^\n]|\n[{spaces}]*\n").any():
        return texts.str.extract_all(rf"[{spaces}]*[^\r\n]+")
    return texts.str.split("\n", inclusive=True)


def _spread(rows: pl.DataFrame, spans: pl.Series) -> pl.DataFrame:
    return rows.with_columns(span=spans).explode("span")
