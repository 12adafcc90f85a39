"""Warning of markup or JSON that is about to be read as plain text."""

import re
from collections.abc import Iterator

from lmsql.text.sources.finding import Source
from lmsql.text.sources.remarks import Remark

# The characters of a file's opening that decide.
_OPENING = 4000
_CLOCK = r"\d:\d\d(?:[,.]\d+)? *--> *\d"
_OBJECT = r'\{\s*"[^"\n]*"\s*:'
# `<s>` and `</s>` also stand around the sentences of a language model's training text.
_END_TAG = r"</(?!s>)[a-z][\w:.-]*>"
# The first that fits names the format. Each has its value of --input-format, if it has a reader.
_FORMATS = [
    ("RTF", "rtf", r"\A\{\\rtf"),
    ("subtitles", "vtt", r"\AWEBVTT\b"),
    ("subtitles", "srt", rf"\A.{{0,200}}{_CLOCK}"),
    ("JSON Lines", "jsonl", rf"\A{_OBJECT}[^\r\n]*(?:\}}\s*(?:[\r\n]\s*\{{|\Z)|\Z)"),
    ("JSON", "json", rf"\A(?:\[\s*)?{_OBJECT}"),
    ("CoNLL-U", "conllu", r"^1(?:\t[^\t\n]+){9}$"),
    ("a vertical file", "vrt", r"^<(?:s|p|text|doc)\b[^<\n]*>\s*\n(?:[^<\t\n]+\t[^\n]+\n){2}"),
    ("HTML", "html", r"\A(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b"),
    ("XML", "xml", r"\A<(?:\?xml|!doctype|TEI)"),
    (
        "HTML",
        "html",
        r"\A<(?:p|div|h1|body)\b[^<>]*>.*</(?:p|div|h1)>",
    ),
    ("HTML", "html", r"\A(?>.*?<(?:/p|/div|/a|/span|/li|/td|/i|/b|/em|br ?/?)>){3}"),
    ("XML", "xml", rf"\A<[a-z][\w:.-]*(?:\s[^<>]*)?>.*{_END_TAG}|\A(?>.*?{_END_TAG}){{3}}"),
    ("LaTeX", None, r"^\\(?:documentclass|begin\{document\})"),
    ("a terminal's output, with colour codes", None, r"\x1b\[[0-9;]*m"),
    ("SubStation subtitles", None, r"\A\[Script Info\]"),
    ("JSON", None, r'\A\[\s*"[^"\n]*"\s*,\s*"'),
]


def warning_of_markup(blocks: Iterator[str], source: Source) -> Iterator[str]:
    """The same blocks."""
    first = next(blocks, "")
    opening = first[:_OPENING].lstrip()
    # Most prose has none of these, and is spared the patterns.
    if re.search(r"[<>{\t\\\x1b]|\A\[|\AWEBVTT", opening):
        for name, format_, pattern in _FORMATS:
            if re.search(pattern, opening, re.IGNORECASE | re.DOTALL | re.MULTILINE):
                source.remarks.add(_remark(name, format_), source.name)
                break
    yield first
    yield from blocks


def _remark(name: str, format_: str | None) -> Remark:
    remedy = f"Give --input-format {format_}" if format_ else "Convert it to plain text"
    return Remark(
        f"Read {{files}} as plain text, markup and all, despite signs of {name}",
        f"{remedy}. If it is plain text, give --input-format text.",
        warns=True,
    )
