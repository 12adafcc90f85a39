"""What WikiExtractor makes of Wikipedia: each article between `<doc …>` and `</doc>`.

It only looks like XML. There is no root, and some versions escape nothing.
"""

import html
import re
from collections.abc import Iterator

from lmsql.readers.formats.content import check_size
from lmsql.readers.formats.record import Record, RecordFile

_START = re.compile(r"\s*<doc\s.*>\s*")
# A title may hold quotation marks, so a value ends only before the next name or the bracket.
_ATTRIBUTE = re.compile(r'(\w+)="(.*?)"(?=\s+\w+="|\s*>\s*$)')
_ENTITY = re.compile("&(?:amp|lt|gt|quot);")


def read_wikiextractor(file: RecordFile) -> Iterator[Record]:
    held, article = list[str](), f"an article of {file.source.name}"
    first = size = 0
    for number, line in file.lines():
        if held and _START.fullmatch(line):
            yield _broken(first, held)
            held = []
        if not held:
            first, size = number, 0
        if held or line.strip():
            held.append(line)
            check_size(size := size + len(line), article)
        if line.strip() == "</doc>":
            yield _article(first, held) if _START.fullmatch(held[0]) else _broken(first, held)
            held = []
    if held:
        yield _broken(first, held)


def _article(place: int, lines: list[str]) -> Record:
    fields = {name: _unescaped(value) for name, value in _ATTRIBUTE.findall(lines[0])}
    paragraphs = [_unescaped(line).rstrip() for line in lines[1:-1] if line.strip()]
    if paragraphs[:1] == [fields.get("title")]:  # It is repeated as the first line.
        del paragraphs[0]
    return Record(place, "\n\n".join(paragraphs), fields)


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text)


def _broken(place: int, lines: list[str]) -> Record:
    has_start = _START.fullmatch(lines[0])
    fault = "opens an article that is cut short" if has_start else "is outside any <doc>"
    return Record(place, "\n".join(lines), {}, fault)
