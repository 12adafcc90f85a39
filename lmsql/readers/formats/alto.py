"""ALTO, in which libraries keep the OCR of a page: https://www.loc.gov/standards/alto/."""

import re

from lmsql.readers.formats.broken_words import HYPHENS, mended
from lmsql.readers.formats.content import Content, LeftOut, Paragraph
from lmsql.readers.formats.xml_trees import Element, tag_of


def read_alto(file: Element) -> Content:
    """A block is a paragraph, unless its sentence runs on into the next, as columns do."""
    parts: list[str] = []
    left_out = set()
    broken: Element | None = None  # The first half of a word whose second is due.
    for block in file.iter("{*}TextBlock"):
        if next(block.iterancestors("{*}TopMargin", "{*}BottomMargin"), None) is not None:
            left_out.add(LeftOut.MARGINS)
            continue
        for string in block.iter("{*}String"):
            word = string.get("CONTENT", "").strip()
            if broken is not None:
                parts[-1] = _joined(parts[-1], word, broken.get("SUBS_CONTENT"))
            elif word and not _was_counted(string):
                parts += [_gap(string, word), word]
            broken = string if word and parts and _is_broken(string) else None
    if broken is not None:
        parts[-1] = broken.get("SUBS_CONTENT") or parts[-1]
    text, _ = mended("".join(parts[1:]))
    return Content([Paragraph(text)], left_out=left_out)


def _was_counted(string: Element) -> bool:
    """Whether it is the second half of a word that the page before gave whole."""
    return string.get("SUBS_TYPE") == "HypPart2" and bool(string.get("SUBS_CONTENT"))


def _is_broken(string: Element) -> bool:
    after = string.getnext()
    return string.get("SUBS_TYPE") == "HypPart1" or (after is not None and tag_of(after) == "HYP")


def _joined(first: str, second: str, whole: str | None) -> str:
    """The whole word may be spelt otherwise than its halves, and lack the marks around them."""
    joined = first.rstrip(HYPHENS) + second
    if not whole or whole in joined:
        return joined
    before, after = (re.split(r"\w", each)[0] for each in (first, second[::-1]))
    return before + whole.removeprefix(before).removesuffix(after[::-1]) + after[::-1]


def _gap(string: Element, word: str) -> str:
    """What comes before a word. Not every program marks its spaces with <SP>."""
    before, line = string.getprevious(), string.getparent()
    if before is not None:
        return "" if tag_of(before) == "String" and not word.strip(".,;:!?") else " "
    above = None if line is None else next(line.itersiblings("{*}TextLine", preceding=True), None)
    return "\n\n" if above is None and not word[0].islower() else "\n"
