"""The body of an OpenDocument text, with its tracked changes accepted."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from lmsql.core.errors import LmsqlError
from lmsql.readers.formats.content import Content, LeftOut, Paragraph, one_line
from lmsql.readers.formats.note_marks import Run, Style, without_marks
from lmsql.readers.formats.xml.trees import Element, tag_of, xml_member
from lmsql.readers.sources.archives import read_zip, reading

_KIND = "valid ODT file"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_MARKS = {"s": " ", "tab": "\t", "line-break": "\n"}
# `number` is the label of a list's item; `title` and `desc` describe a picture.
_NOT_TEXT = re.compile(
    "annotation|tracked-changes|table-of-content|.*-index|ruby-text|number|note-ref|desc|title|"
    "binary-data|forms|script|object"
)
_SPACES = re.compile(r"[ \t\r\n]+")


def read(path: Path, name: str) -> Content:
    with path.open("rb") as file, reading(name, _KIND):
        archive = read_zip(file, name, _KIND)
        wanted = {"META-INF/manifest.xml", "styles.xml", "meta.xml"} & set(archive.namelist())
        parts = {}
        for member in sorted(wanted):
            parts[member] = xml_member(archive, member, name)
            if parts[member].find(".//{*}encryption-data") is not None:
                raise LmsqlError(f"Cannot read {name}: it needs a password. Save a copy without.")
        document, reader = xml_member(archive, "content.xml", name), _Body()
        for part in (*parts.values(), document):
            reader.learn(part)
        [body] = document.findall("{*}body/{*}text")
        reader.collect(body, [], Style.PLAIN)
    about = {tag_of(each): each.text for meta in parts.get("meta.xml", ()) for each in meta}
    author = about.get("initial-creator") or about.get("creator")
    title = one_line(about.get("title"))
    return Content(reader.paragraphs, title, one_line(author), reader.left_out)


@dataclass
class _Body:
    paragraphs: list[Paragraph] = field(default_factory=list)
    left_out: set[LeftOut] = field(default_factory=set)
    # The names of styles.
    _raised: set[str | None] = field(default_factory=set)
    _hidden: set[str | None] = field(default_factory=set)

    def learn(self, part: Element) -> None:
        for style in part.iter(f"{_STYLE}style"):
            name, base = style.get(f"{_STYLE}name", ""), style.get(f"{_STYLE}parent-style-name")
            own = next(style.iterchildren(f"{_STYLE}text-properties"), style)
            position, display = own.get(f"{_STYLE}text-position"), own.get(f"{_TEXT}display")
            if re.match("super|[1-9]", position) if position else base in self._raised:
                self._raised.add(name)
            if display == "none" if display else base in self._hidden:
                self._hidden.add(name)

    def collect(self, parent: Element, runs: list[Run], style: Style) -> None:
        runs.append((_SPACES.sub(" ", parent.text or ""), style))
        for element in parent:
            tag, named = tag_of(element), element.get(f"{_TEXT}style-name")
            is_section_hidden = tag == "section" and element.get(f"{_TEXT}display") == "none"
            if tag == "note":
                self.left_out.add(LeftOut.NOTES)
            elif named in self._hidden or is_section_hidden or tag == "hidden-text":
                self.left_out.add(LeftOut.HIDDEN)
            elif tag in _MARKS:
                runs.append((_MARKS[tag], style))
            elif tag in ("p", "h"):
                self._paragraph(element, tag)
            elif element.tag == f"{_TEXT}title" or (tag and not _NOT_TEXT.fullmatch(tag)):
                self.collect(element, runs, Style.RAISED if named in self._raised else style)
            runs.append((_SPACES.sub(" ", element.tail or ""), style))

    def _paragraph(self, element: Element, tag: str) -> None:
        runs: list[Run] = []
        self.collect(element, runs, Style.PLAIN)
        if text := without_marks(runs, self.left_out).strip():
            level = int(element.get(f"{_TEXT}outline-level") or 1) if tag == "h" else 0
            self.paragraphs.append(Paragraph(text, level))
