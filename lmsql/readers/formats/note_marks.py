"""Telling note marks and line numbers from text: `lake¹` is `lake`, and `m²` is not `m`."""

import re
from enum import IntFlag
from itertools import groupby

from lmsql.readers.formats.content import LeftOut
from lmsql.tokenize.spaces import UNSPACED


class Style(IntFlag):
    """What the markup says of a run of text."""

    PLAIN = 0
    LINK = 1  # To a place in a document.
    RAISED = 2
    NOTE_MARK = 4
    LINE_NUMBER = 8


# How much of the text on either side of a mark decides.
CONTEXT = 20
_LONGEST = 40
# How markup names a superscript.
RAISED_CLASS = re.compile(r"\bsup(?:er|erscript)?\b")

_NUMBERS = r"\d{1,4}[a-z]?(?:\s?[,;–-]\s?\d{1,4})*"
_SIGNS = r"[*∗†‡§¶↑↩^]+[\ufe0e\ufe0f]?"
_LABEL = rf"(?:(?:[Nn]ote|[Ff]?n\.?|nb)\s?)?{_NUMBERS}|{_SIGNS}|(?:[A-Za-z]|[ivxl]{{2,6}})\b"
_BRACKETED = rf"\[(?:{_LABEL})\]"
_ANY_MARK = re.compile(rf"(?:(?>[\[(]?(?:{_LABEL})[\])]?)[\s,.:]*)+")
_SURE_MARK = re.compile(rf"(?:(?>{_BRACKETED}|{_SIGNS}|\(?\d{{1,3}}\))[\s,]*)+|\[[a-z ]+\??\]")
_BARE_NUMBERS = re.compile(r"\d{1,4}(?:[\s,;–-]{1,2}\d{1,3})*,?")
_LINE_NUMBER = re.compile(r"(?:[\[(]?\d++[a-z]?[\])]?[\s.:]*)+")

_UNITS = "[kcdmnµμ]m|ft|yd|mi|[кдсм]м|sin|cos|tan|log|mc|CO"
# What an exponent follows: a variable, a unit, a number other than a year, or a formula.
_BASE = re.compile(
    rf"(?:(?<![^\W\d])(?<!['’])(?:[A-HJ-Za-zΑ-ωмс]|{_UNITS})"
    r"|(?:\d|\d in|[=+−×*/] ?)[a-z]{0,2}(?<!\b[12]\d{3})(?<=\w)"
    r"|[=+−×*/-] ?\w{1,2}\))(?<!\d0s)(?<!\d(?:st|nd|rd|th))\Z"
)
# What a raised number may open: a fraction, or an isotope as in ¹⁴C.
_OPENED = re.compile(r"[/⁄]|(?:[B-HJ-Z]|Sr|Pb|Cs|Ar|Cl|Ca|Fe|Co|Th|Pu|Na)\b")
# A raised letter after a whole word and its punctuation; Mᵉ and n.º are abbreviations.
_CLAUSE_END = re.compile(r"[^\W\d]{4}[.,;:!?][\"'”’»)]?\Z")
_SPACED_LETTER = re.compile(rf"[^\W{UNSPACED}]")
_SUPERSCRIPTS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")

Run = tuple[str, Style]


def without_marks(runs: list[Run], left_out: set[LeftOut]) -> str:
    """The text of a paragraph. What it loses is added to `left_out`."""
    if not any(style for _, style in runs):
        return "".join(text for text, _ in runs)
    merged = []
    # `<sup>[<a>1</a>]</sup>` is one mark.
    for _, group in groupby((run for run in runs if run[0]), lambda run: run[1] & ~Style.LINK):
        texts, styles = zip(*group, strict=True)
        if styles[0] & ~Style.LINK:
            merged.append(("".join(texts), max(styles)))
        else:
            merged += zip(texts, styles, strict=True)
    # In `[<a>1</a>]` the brackets belong to the mark.
    for place in range(1, len(merged) - 1):
        (left, outer), (text, style), (right, later) = merged[place - 1 : place + 2]
        if style and not outer and text.isdigit() and left[-1:] + right[:1] == "[]":
            merged[place - 1], merged[place] = (left[:-1], outer), (f"[{text}]", style)
            merged[place + 1] = right[1:], later
    kept, before = [], ""
    for place, (text, style) in enumerate(merged):
        if Style.RAISED in style and place and merged[place - 1][1] == Style.LINK:
            style &= ~Style.LINK  # The link is the whole word's.
        if style:
            after = "".join(each[:CONTEXT] for each, _ in merged[place + 1 : place + 3])
            text = unless_mark(before, text, after, style, left_out)
        kept.append(text)
        before = (before + text)[-CONTEXT:]
    return "".join(kept)


def unless_mark(before: str, text: str, after: str, style: Style, left_out: set[LeftOut]) -> str:
    """What a run in this style gives: its text or, for a mark, at most a space."""
    mark = text.strip()
    if style & Style.LINE_NUMBER and _LINE_NUMBER.fullmatch(mark):
        left_out.add(LeftOut.LINE_NUMBERS)
    elif 0 < len(mark) <= _LONGEST and _is_note_mark(before, mark, after, style):
        left_out.add(LeftOut.NOTE_MARKS)
    elif style & Style.RAISED and before[-1:].isdigit() and mark.lstrip("-−").isdigit():
        return text.translate(_SUPERSCRIPTS)  # 10³ is not 103.
    else:
        return text
    is_between = before[-1:].strip() and after[:1].strip()
    joins_words = before[-1:] not in "([“‘'’-—" and before[-1:] < "\u2e80"
    needs_space = text != mark or (joins_words and _SPACED_LETTER.match(after))
    return " " if is_between and needs_space else ""


def _is_note_mark(before: str, mark: str, after: str, style: Style) -> bool:
    if style & Style.NOTE_MARK or Style.RAISED | Style.LINK in style:
        return bool(_ANY_MARK.fullmatch(mark) or _SURE_MARK.fullmatch(mark))
    if style & Style.RAISED:
        if _BARE_NUMBERS.fullmatch(mark):
            opens = _OPENED.match(after) and (after[0] in "/⁄" or not before[-1:].strip(" ("))
            return not (opens or _BASE.search(before))
        is_letter = len(mark) == 1 and "a" <= mark <= "z"
        return bool(_SURE_MARK.fullmatch(mark) or (is_letter and _CLAUSE_END.search(before)))
    if style & Style.LINK:
        # "See chapter 3" has a space before its link.
        is_attached = before[-1:].isalpha() or _CLAUSE_END.search(before)
        return bool(_SURE_MARK.fullmatch(mark) or (is_attached and mark.isdigit()))
    return False
