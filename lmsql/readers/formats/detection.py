"""Which format a file has: by its suffix or, if that says plain text, by how it opens."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from lmsql.core.errors import option
from lmsql.readers.sources.remarks import Remark

if TYPE_CHECKING:
    from lmsql.readers.sources.finding import Source

_HTML = (".html", ".htm", ".xhtml")
MARKDOWN = (".md", ".markdown")
SUBTITLES = (".srt", ".vtt")
XML = (".xml", ".tei")
READ_WHOLE = (*_HTML, *MARKDOWN, *SUBTITLES, *XML, ".rtf", ".epub", ".docx", ".odt", ".pdf")
TOKEN_A_LINE = (".conllu", ".vrt", ".vert")
TABLES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".xlsm", ".parquet", ".arrow")
EXPORTED_TOKENS = ".tokens"
# What `input_format` may name.
INPUT_FORMATS = (".txt", *READ_WHOLE, *TOKEN_A_LINE, *TABLES, EXPORTED_TOKENS)
# Each with its remedy. Read as plain text, some would pass, with their markup counted as words.
UNSUPPORTED = {
    **dict.fromkeys([".doc", ".pages"], "Save it as .docx"),
    **dict.fromkeys([".mobi", ".azw3"], "Convert it to .epub"),
    **dict.fromkeys([".tar", ".tgz", ".7z", ".rar"], "Unpack it first"),
    **dict.fromkeys([".xls", ".xlsb", ".ods", ".numbers"], "Save it as .xlsx"),
}
# What a browser saves beside a page.
PAGE_PARTS = (".css", ".js", ".svg")

# How much of a file's opening is searched for signs of a format.
_OPENING = 4000
_CLOCK = r"\d:\d\d(?:[,.]\d+)? *--> *\d"
_OBJECT = r'\{\s*"[^"\n]*"\s*:'
# `<s>` and `</s>` also stand around the sentences of a language model's training text.
_END_TAG = r"</(?!s>)[a-z][\w:.-]*>"
# The first that fits names the format. Each has its value of --input-format, if it has a reader.
# No prose opens as these do.
_CERTAIN: list[tuple[str, str | None, str]] = [
    ("RTF", "rtf", r"\A\{\\rtf"),
    ("subtitles", "vtt", r"\AWEBVTT\b"),
    ("subtitles", "srt", rf"\A\d+\s+\d+:\d{_CLOCK}"),
    ("JSON Lines", "jsonl", rf"\A{_OBJECT}[^\r\n]*(?:\}}\s*(?:[\r\n]\s*\{{|\Z)|\Z)"),
    ("HTML", "html", r"\A(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b"),
    ("XML", "xml", r"\A<\?xml\s"),
]
_FORMATS = [
    *_CERTAIN,
    ("subtitles", "srt", rf"\A.{{0,200}}{_CLOCK}"),
    ("JSON", "json", rf"\A(?:\[\s*)?{_OBJECT}"),
    ("CoNLL-U", "conllu", r"^1(?:\t[^\t\n]+){9}$"),
    ("a vertical file", "vrt", r"^<(?:s|p|text|doc)\b[^<\n]*>\s*\n(?:[^<\t\n]+\t[^\n]+\n){2}"),
    ("XML", "xml", r"\A<(?:\?xml|!doctype|TEI)"),
    ("HTML", "html", r"\A<(?:p|div|h1|body)\b[^<>]*>.*</(?:p|div|h1)>"),
    ("HTML", "html", r"\A(?>.*?<(?:/p|/div|/a|/span|/li|/td|/i|/b|/em|br ?/?)>){3}"),
    ("XML", "xml", rf"\A<[a-z][\w:.-]*(?:\s[^<>]*)?>.*{_END_TAG}|\A(?>.*?{_END_TAG}){{3}}"),
    ("LaTeX", None, r"^\\(?:documentclass|begin\{document\})"),
    ("a terminal's output, with colour codes", None, r"\x1b\[[0-9;]*m"),
    ("SubStation subtitles", None, r"\A\[Script Info\]"),
    ("JSON", None, r'\A\[\s*"[^"\n]*"\s*,\s*"'),
]
_RENAMED = Remark(
    "Went by the content and not the name of {files}",
    f"{option('input_format', 'text')} reads plain text.",
)


def is_plain_text(source: Source) -> bool:
    return source.suffix not in (*READ_WHOLE, *TOKEN_A_LINE, *TABLES, *UNSUPPORTED, *PAGE_PARTS)


def by_content(source: Source) -> Source:
    """A file on disk gets the format that its opening leaves no doubt of."""
    if not (source.is_plain_file and source.place.is_file()):
        return source
    try:
        with source.place.open("rb") as file:
            opening = file.read(_OPENING).decode("utf-8-sig", "replace")
    except OSError:  # Its reader will say why.
        return source
    if not (found := _first_fit(opening, _CERTAIN)):
        return source
    source.remarks.add(_RENAMED, source.name, found[0])
    return replace(source, read_as=f".{found[1]}")


def warn_of_markup(opening: str, source: Source) -> None:
    """For a source that is being read as plain text."""
    if not (found := _first_fit(opening[:_OPENING], _FORMATS)):
        return
    name, format_ = found
    remedy = f"Give {option('input_format', format_)}" if format_ else "Convert it to plain text"
    remark = Remark(
        f"Read {{files}} as plain text, markup and all, despite signs of {name}",
        f"{remedy}. If it is plain text, give {option('input_format', 'text')}.",
        warns=True,
    )
    source.remarks.add(remark, source.name)


def _first_fit(
    opening: str, formats: list[tuple[str, str | None, str]]
) -> tuple[str, str | None] | None:
    opening = opening.lstrip()
    # Most prose has none of these, and is spared the patterns.
    if re.search(r"[<>{\t\\\x1b]|\A\[|\AWEBVTT", opening):
        for name, format_, pattern in formats:
            if re.search(pattern, opening, re.IGNORECASE | re.DOTALL | re.MULTILINE):
                return name, format_
    return None
