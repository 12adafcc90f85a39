"""Which format a file has: by its suffix or, if that says plain text, by how it opens."""

from __future__ import annotations

import codecs
import re
from collections.abc import Callable, Container
from dataclasses import replace
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from lmsql.core.errors import LmsqlError, option
from lmsql.readers.sources.remarks import Remark

if TYPE_CHECKING:
    from lmsql.readers.sources.finding import Source

_HTML = (".html", ".htm", ".xhtml")
MARKDOWN = (".md", ".markdown")
SUBTITLES = (".srt", ".vtt")
XML = (".xml", ".tei", ".alto")
READ_WHOLE = (*_HTML, *MARKDOWN, *SUBTITLES, *XML, ".cha", ".rtf", ".epub", ".docx", ".odt", ".pdf")
TOKEN_A_LINE = (".conllu", ".vrt", ".vert", ".tagged")
# Files of many records, each with its reader in this folder. See `record.py`.
RECORD_READERS = {
    ".nexis": "nexis:read_nexis",
    **dict.fromkeys([".warc", ".wet"], "warc:read_warc"),
    ".whatsapp": "whatsapp:read_whatsapp",
    ".wikiextractor": "wikiextractor:read_wikiextractor",
}
_ROWS = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".xlsm", ".parquet", ".arrow")
TABLES = (*_ROWS, *RECORD_READERS)
EXPORTED_TOKENS = ".tokens"
# Prose of any format, in which labels say who speaks.
TRANSCRIPT = ".transcript"
# What `input_format` may name.
INPUT_FORMATS = (".txt", *READ_WHOLE, *TOKEN_A_LINE, *TABLES, EXPORTED_TOKENS, TRANSCRIPT)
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


class Sign(NamedTuple):
    """How a format opens. The opening has no leading space, and its lines end in LF."""

    name: str
    format: str | None  # Its value of `input_format`, if it has a reader.
    test: str | Callable[[str], bool]  # In a pattern, case is ignored and `.` takes a line end.

    def fits(self, opening: str) -> bool:
        if callable(self.test):
            return self.test(opening)
        return re.search(self.test, opening, re.IGNORECASE | re.DOTALL | re.MULTILINE) is not None


# The old service's counter above a field; and Nexis Uni's cover page, or its marks around a text.
_NEXIS = Sign(
    "a Nexis download",
    "nexis",
    r"^[^\S\n]*(?:\d+ \w+ \d+ DOCUMENT\w*|Do[ck]ument \d+ \w+ \d+)\s*$"
    r".{0,1500}^(?-i:BYLINE|SECTION|RUBRI\w+|LENGTH|L\wNGE|LONG\w+|LOAD-DATE) ?:"
    r"|^Job Number:.{0,200}^Documents?\s\(\d+\)|^Length:\s*[\d,]+\swords\s*$.{0,1500}^Body\s*$"
    r"|\A(?>.*?^Body\s*$)(?>.*?^Load-Date:).*^End of Document\s*$",
)


def _asked(reader: str, hint: str) -> Callable[[str], bool]:
    """A test that a reader makes, which is imported only for an opening with the hint."""
    name = f"lmsql.readers.formats.{reader}"
    return lambda opening: bool(re.search(hint, opening) and resolve_name(name)(opening))


_DATED = r"(?m)^\W{0,3}\d[^\n]{4,40}\d[^\n]{0,20}[\]:–-]\s"
_TAGGED = r"\S[/_]\S{1,20}[ \t]+\S{1,40}[/_]\S"
# The first that fits names the format. No prose opens as these do, so the file is read as that.
_SURE = [
    Sign("RTF", "rtf", r"\A\{\\rtf"),
    Sign("subtitles", "vtt", r"\AWEBVTT\b"),
    Sign("subtitles", "srt", rf"\A\d+\s+\d+:\d{_CLOCK}"),
    Sign("JSON Lines", "jsonl", rf"\A{_OBJECT}[^\n]*(?:\}}\s*(?:\n\s*\{{|\Z)|\Z)"),
    Sign("HTML", "html", r"\A(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b"),
    Sign("XML", "xml", r"\A<\?xml\s"),
    Sign("ALTO", "alto", r"\A<(?:\w+:)?alto[\s>].*<(?:\w+:)?(?:Description|Layout)\b"),
    Sign("a CHILDES transcript", "cha", r"\A@UTF8 *\n@|\A(?:@[^\n]*\n){0,9}@Begin *\n@\w+:"),
    Sign("a WhatsApp chat", "whatsapp", _asked("whatsapp:is_chat", _DATED)),
    Sign("tagged text", "tagged", _asked("tagged:is_tagged", _TAGGED)),
    Sign("a web archive", "warc", r"\AWARC/\d\.\d+\n(?:[\w-]+:[^\n]*\n)*WARC-Record-ID:"),
    _NEXIS,
    Sign(
        "WikiExtractor's articles",
        "wikiextractor",
        r'\A<doc id="\d+" [^\n]*\btitle="[^\n]*"> *\n[^<\t\n]*\n *\n',
    ),
]
# These only earn a warning.
_UNSURE = [
    Sign("subtitles", "srt", rf"\A.{{0,200}}{_CLOCK}"),
    Sign("JSON", "json", rf"\A(?:\[\s*)?{_OBJECT}"),
    Sign("a CHILDES transcript", "chat", r"^\*[A-Z0-9]{3}:\t.*^\*[A-Z0-9]{3}:\t"),
    Sign("a WhatsApp chat", "whatsapp", _asked("whatsapp:seems_chat", _DATED)),
    Sign("tagged text", "tagged", _asked("tagged:seems_tagged", _TAGGED)),
    Sign("CoNLL-U", "conllu", r"^1(?:\t[^\t\n]+){9}$"),
    Sign("a vertical file", "vrt", r"^<(?:s|p|text|doc)\b[^<\n]*>\s*\n(?:[^<\t\n]+\t[^\n]+\n){2}"),
    Sign("WikiExtractor's articles", "wikiextractor", r'^<doc id="\d+" [^\n]*\btitle="'),
    Sign("a web archive", "warc", r"\AWARC/\d\.\d+\nWARC-"),
    Sign("a Nexis download", "nexis", r"^ *(?-i:\d+ of \d+ DOCUMENTS?|End of Document) *$"),
    Sign("XML", "xml", r"\A<(?:\?xml|!doctype|TEI)"),
    Sign("HTML", "html", r"\A<(?:p|div|h1|body)\b[^<>]*>.*</(?:p|div|h1)>"),
    Sign("HTML", "html", r"\A(?>.*?<(?:/p|/div|/a|/span|/li|/td|/i|/b|/em|br ?/?)>){3}"),
    Sign("XML", "xml", rf"\A<[a-z][\w:.-]*(?:\s[^<>]*)?>.*{_END_TAG}|\A(?>.*?{_END_TAG}){{3}}"),
    Sign("LaTeX", None, r"^\\(?:documentclass|begin\{document\})"),
    Sign("a terminal's output, with colour codes", None, r"\x1b\[[0-9;]*m"),
    Sign("SubStation subtitles", None, r"\A\[Script Info\]"),
    Sign("JSON", None, r'\A\[\s*"[^"\n]*"\s*,\s*"'),
]
_RENAMED = "Went by the content and not the name of {files}"


def is_plain_text(source: Source) -> bool:
    return source.suffix not in (*READ_WHOLE, *TOKEN_A_LINE, *TABLES, *UNSUPPORTED, *PAGE_PARTS)


def by_content(source: Source, among: Container[str] = INPUT_FORMATS) -> Source:
    """A file gets the format that its opening leaves no doubt of, if that is `among` these."""
    sign = None
    if is_plain_text(source):
        sign = _first_fit(_opening(source), _SURE)
    elif source.suffix in (".docx", ".rtf") and source.can_reopen:
        from lmsql.readers.formats.nexis import likely_text

        sign = _first_fit(likely_text(source), [_NEXIS])
    if not sign or f".{sign.format}" not in among:
        return source
    own = "text" if is_plain_text(source) else source.suffix[1:]
    remedy = f"{option('input_format', own)} reads {'plain text' if own == 'text' else 'it whole'}."
    source.remarks.add(Remark(_RENAMED, remedy), source.name, sign.name)
    return replace(source, read_as=f".{sign.format}")


def warn_of_markup(opening: str, source: Source, among: Container[str] | None = None) -> None:
    """For a source that is being read as plain text. `among` limits the formats to warn of."""
    signs = [each for each in (*_SURE, *_UNSURE) if among is None or f".{each.format}" in among]
    if not (sign := _first_fit(opening[:_OPENING], signs)):
        return
    remedy = "Convert it to plain text"
    if sign.format:
        remedy = f"Give {option('input_format', sign.format)}"
    remark = Remark(
        f"Read {{files}} as plain text, markup and all, despite signs of {sign.name}",
        f"{remedy}. If it is plain text, give {option('input_format', 'text')}.",
        warns=True,
    )
    source.remarks.add(remark, source.name)


def _opening(source: Source) -> str:
    """Empty for a pipe, which cannot be read twice."""
    if not source.can_reopen:
        return ""
    try:
        with source.open() as file:
            opening = file.read(2 * _OPENING)
    except (OSError, LmsqlError):
        if source.remote:  # A second attempt might work, and then misread it.
            raise
        return ""  # Its reader will say why.
    is_wide = opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return opening.decode("utf-16" if is_wide else "utf-8-sig", "replace")[:_OPENING]


def _first_fit(opening: str, signs: list[Sign]) -> Sign | None:
    opening = opening.lstrip().replace("\r\n", "\n").replace("\r", "\n")
    return next((sign for sign in signs if sign.fits(opening)), None)
