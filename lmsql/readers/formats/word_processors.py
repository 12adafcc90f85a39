"""The body of a DOCX or ODT file, with its tracked changes accepted."""

import posixpath
import re
from dataclasses import dataclass, field
from pathlib import Path
from zipfile import ZipFile

from lmsql.core.errors import LmsqlError
from lmsql.readers.formats.content import Content, LeftOut, Paragraph, check_size, one_line
from lmsql.readers.formats.note_marks import Run, Style, without_marks
from lmsql.readers.formats.xml_trees import Element, tag_of, xml_member
from lmsql.readers.sources.archives import read_zip, reading

_DOCX = "DOCX file without a password"
_DOCX_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# `rt` gives a pronunciation.
_DOCX_NOT_TEXT = {"del", "moveFrom", "pPr", "rPr", "rt"}
# It repeats a text box for older programs.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
# Built-in styles have these names in the file, whatever the language of Word.
_HEADING = re.compile(r"heading ([1-9])", re.IGNORECASE)
_CONTENTS = re.compile(r"toc (?:[1-9]|heading)", re.IGNORECASE)
_MARK_STYLES = {
    "footnote reference": Style.NOTE_MARK,
    "endnote reference": Style.NOTE_MARK,
    "line number": Style.LINE_NUMBER,
}
# How many styles, each based on the next, are looked through.
_INHERITED = 10

_ODT = "valid ODT file"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_ODT_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
# `number` is the label of a list's item; `title` and `desc` describe a picture.
_ODT_NOT_TEXT = re.compile(
    "annotation|tracked-changes|table-of-content|.*-index|ruby-text|number|note-ref|desc|title|"
    "binary-data|forms|script|object"
)
_SPACES = re.compile(r"[ \t\r\n]+")


def read_docx(path: Path, name: str) -> Content:
    """ECMA-376. Names are matched without their namespace, which differs in Strict Open XML."""
    with path.open("rb") as file, reading(name, _DOCX):
        archive = read_zip(file, name, _DOCX)
        parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
        check_size(sum(part.file_size for part in parts), name)
        package = _related(archive, "", name)
        document = xml_member(archive, package["officeDocument"], name, keep_blanks=False)
        [body] = document.findall("{*}body")
        reader = _DocxBody(document.tag.removesuffix("document"))
        if styles := _related(archive, package["officeDocument"], name).get("styles"):
            reader.learn(xml_member(archive, styles, name))
        reader.collect(body, [])
        title = author = None
        if "core-properties" in package:
            about = xml_member(archive, package["core-properties"], name)
            title, author = about.findtext("{*}title"), about.findtext("{*}creator")
        return Content(reader.paragraphs, one_line(title), one_line(author), reader.left_out)


def _related(archive: ZipFile, part: str, name: str) -> dict[str, str]:
    """The members that a part refers to, by the kind of relation."""
    folder, file = posixpath.split(part)
    members, listing = set(archive.namelist()), posixpath.join(folder, "_rels", f"{file}.rels")
    found = {}
    for relation in xml_member(archive, listing, name) if listing in members else ():
        target = posixpath.normpath(posixpath.join(folder, relation.get("Target", ""))).lstrip("/")
        if target in members:
            found[relation.get("Type", "").rpartition("/")[2]] = target
    return found


@dataclass
class _DocxBody:
    w: str  # The namespace, in braces.
    paragraphs: list[Paragraph] = field(default_factory=list)
    left_out: set[LeftOut] = field(default_factory=set)
    _styles: dict[str | None, Element] = field(default_factory=dict)
    _drop_cap: bool = False
    _paragraph_style: str | None = None

    def learn(self, styles: Element) -> None:
        self._styles = {each.get(f"{self.w}styleId", ""): each for each in styles}

    def collect(self, parent: Element, runs: list[Run], style: Style = Style.PLAIN) -> None:
        for element in parent:
            tag = tag_of(element) if str(element.tag).startswith(self.w) else ""
            if tag == "t" or tag in _DOCX_CHARACTERS:
                runs.append((_DOCX_CHARACTERS.get(tag, element.text or ""), style))
            elif tag == "p":
                self._paragraph(element)
            elif tag == "r":
                self._run(element, runs)
            elif tag in ("footnoteReference", "endnoteReference"):
                self.left_out.add(LeftOut.NOTES)
                style = Style.NOTE_MARK  # An author's own mark follows in the same run.
            elif tag not in _DOCX_NOT_TEXT and element.tag != _FALLBACK:
                self.collect(element, runs, style)

    def _paragraph(self, element: Element) -> None:
        outer, own = self._paragraph_style, self._value(element, "pPr", "pStyle")
        runs: list[Run] = []
        self._paragraph_style = own
        self.collect(element, runs)
        self._paragraph_style = outer
        text, style = without_marks(runs, self.left_out), self._name(own)
        if not text.strip() or _CONTENTS.fullmatch(style):
            return
        heading = _HEADING.fullmatch(style)
        if self._drop_cap:
            text = self.paragraphs.pop().text + text
        self.paragraphs.append(Paragraph(text.strip("\n"), int(heading[1]) if heading else 0))
        # Word keeps a drop cap in a paragraph of its own, before the rest of its word.
        frame = element.find(f"{self.w}pPr/{self.w}framePr")
        place = "none" if frame is None else frame.get(f"{self.w}dropCap", "none")
        self._drop_cap = place != "none"

    def _run(self, run: Element, runs: list[Run]) -> None:
        named = self._value(run, "rPr", "rStyle")
        sources = [run, *self._with_bases(named), *self._with_bases(self._paragraph_style)]
        settings = {
            tag_of(setting): setting.get(f"{self.w}val", "on")
            for source in reversed(sources)
            for group in source.iterchildren(f"{self.w}rPr")
            for setting in group.iterchildren(f"{self.w}vanish", f"{self.w}vertAlign")
        }
        if settings.get("vanish") in ("on", "true", "1"):
            if run.findtext(f"{self.w}t", "").strip():
                self.left_out.add(LeftOut.HIDDEN)
            return
        style = _MARK_STYLES.get(self._name(named).lower(), Style.PLAIN)
        if settings.get("vertAlign") == "superscript":
            style |= Style.RAISED
        self.collect(run, runs, style)

    def _with_bases(self, style: str | None) -> list[Element]:
        found: list[Element] = []
        while style in self._styles and len(found) < _INHERITED:
            found.append(self._styles[style])
            style = self._value(found[-1], "basedOn")
        return found

    def _name(self, style: str | None) -> str:
        return self._value(self._styles[style], "name") or "" if style in self._styles else ""

    def _value(self, element: Element, *path: str) -> str | None:
        for tag in path:
            if (child := next(element.iterchildren(self.w + tag), None)) is None:
                return None
            element = child
        return element.get(f"{self.w}val")


def read_odt(path: Path, name: str) -> Content:
    with path.open("rb") as file, reading(name, _ODT):
        archive = read_zip(file, name, _ODT)
        wanted = {"META-INF/manifest.xml", "styles.xml", "meta.xml"} & set(archive.namelist())
        parts = {}
        for member in sorted(wanted):
            parts[member] = xml_member(archive, member, name)
            if parts[member].find(".//{*}encryption-data") is not None:
                raise LmsqlError(f"Cannot read {name}: it needs a password. Save a copy without.")
        document, reader = xml_member(archive, "content.xml", name), _OdtBody()
        for part in (*parts.values(), document):
            reader.learn(part)
        [body] = document.findall("{*}body/{*}text")
        reader.collect(body, [], Style.PLAIN)
    about = {tag_of(each): each.text for meta in parts.get("meta.xml", ()) for each in meta}
    author = about.get("initial-creator") or about.get("creator")
    title = one_line(about.get("title"))
    return Content(reader.paragraphs, title, one_line(author), reader.left_out)


@dataclass
class _OdtBody:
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
            elif tag in _ODT_CHARACTERS:
                runs.append((_ODT_CHARACTERS[tag], style))
            elif tag in ("p", "h"):
                self._paragraph(element, tag)
            elif element.tag == f"{_TEXT}title" or (tag and not _ODT_NOT_TEXT.fullmatch(tag)):
                self.collect(element, runs, Style.RAISED if named in self._raised else style)
            runs.append((_SPACES.sub(" ", element.tail or ""), style))

    def _paragraph(self, element: Element, tag: str) -> None:
        runs: list[Run] = []
        self.collect(element, runs, Style.PLAIN)
        if text := without_marks(runs, self.left_out).strip():
            level = int(element.get(f"{_TEXT}outline-level") or 1) if tag == "h" else 0
            self.paragraphs.append(Paragraph(text, level))
