"""Users' text, made safe to show on a terminal or in a page."""

import re

# Control characters except the line feed; Unicode's line separators; the marks that reorder the
# rest of a line; and the surrogates that stand for a file name's undecodable bytes.
UNPRINTABLE = re.compile(
    r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    r"""The text with its control characters escaped (`\t`, `\x1b`). Line feeds stay."""
    return UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    """As `printable`, with line feeds escaped too."""
    return printable(text).replace("\n", r"\n")
