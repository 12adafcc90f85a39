"""The body of a DOCX file, with its tracked changes accepted."""

import re
from pathlib import Path
from typing import Any

import docx
from docx.oxml.ns import qn

from lmsql.text.formats.content import Content, Paragraph, check_size, one_line
from lmsql.text.sources.archives import open_zip, reading

_KIND = "DOCX file without a password"
_PARAGRAPH, _TEXT = qn("w:p"), qn("w:t")
_MARKS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
# A fallback repeats a text box for older programs, and `rt` gives a pronunciation.
_NOT_TEXT = {
    *map(qn, ["w:del", "w:moveFrom", "w:pPr", "w:rPr", "w:rt"]),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}
# Built-in styles have these names in the file, whatever the language of Word.
_HEADING = re.compile(r"heading ([1-9])", re.IGNORECASE)
_CONTENTS = re.compile(r"toc (?:[1-9]|heading)", re.IGNORECASE)


def read(path: Path, name: str) -> Content:
    with path.open("rb") as file:
        archive, _ = open_zip(file, name, None, _KIND)
    parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
    check_size(sum(part.file_size for part in parts), name)
    with reading(name, _KIND):
        document = docx.Document(str(path))
        styles = {style.style_id: style.name or "" for style in document.styles}
        paragraphs: list[Paragraph] = []
        _collect(document.element.body, styles, [], paragraphs)
        # python-docx makes up a title for a file that has no properties.
        if "docProps/core.xml" not in archive.namelist():
            return Content(paragraphs)
        about = document.core_properties
        return Content(paragraphs, one_line(about.title), one_line(about.author))


def _collect(parent: Any, styles: dict[str, str], text: list[str], found: list[Paragraph]) -> None:
    """`Document.paragraphs` would leave out tables, text boxes and inserted text."""
    for element in parent:
        if element.tag == _TEXT:
            text.append(element.text or "")
        elif element.tag in _MARKS:
            text.append(_MARKS[element.tag])
        elif element.tag == _PARAGRAPH:
            style = styles.get(element.style, "")
            parts: list[str] = []
            _collect(element, styles, parts, found)
            if (whole := "".join(parts)).strip() and not _CONTENTS.fullmatch(style):
                heading = _HEADING.fullmatch(style)
                found.append(Paragraph(whole.strip("\n"), int(heading[1]) if heading else 0))
        elif element.tag not in _NOT_TEXT:
            _collect(element, styles, text, found)
