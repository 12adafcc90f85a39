"""The body of a DOCX file, with its tracked changes accepted. The format is ECMA-376.

Names are matched without their namespace, which is another in Strict Open XML.
"""

import posixpath
import re
from dataclasses import dataclass, field
from pathlib import Path
from zipfile import ZipFile

from lmsql.readers.formats.content import Content, LeftOut, Paragraph, check_size, one_line
from lmsql.readers.formats.note_marks import Run, Style, without_marks
from lmsql.readers.formats.xml.trees import Element, tag_of, xml_member
from lmsql.readers.sources.archives import read_zip, reading

_KIND = "DOCX file without a password"
_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# `rt` gives a pronunciation.
_NOT_TEXT = {"del", "moveFrom", "pPr", "rPr", "rt"}
# It repeats a text box for older programs.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
# Built-in styles have these names in the file, whatever the language of Word.
_HEADING = re.compile(r"heading ([1-9])", re.IGNORECASE)
_CONTENTS = re.compile(r"toc (?:[1-9]|heading)", re.IGNORECASE)
_NAMED = {
    "footnote reference": Style.NOTE_MARK,
    "endnote reference": Style.NOTE_MARK,
    "line number": Style.LINE_NUMBER,
}
# How many styles, each based on the next, are looked through.
_INHERITED = 10


def read(path: Path, name: str) -> Content:
    with path.open("rb") as file, reading(name, _KIND):
        archive = read_zip(file, name, _KIND)
        parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
        check_size(sum(part.file_size for part in parts), name)
        package = _related(archive, "", name)
        document = xml_member(archive, package["officeDocument"], name, keep_blanks=False)
        [body] = document.findall("{*}body")
        reader = _Body(document.tag.removesuffix("document"))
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
class _Body:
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
            if tag == "t" or tag in _MARKS:
                runs.append((_MARKS.get(tag, element.text or ""), style))
            elif tag == "p":
                self._paragraph(element)
            elif tag == "r":
                self._run(element, runs)
            elif tag in ("footnoteReference", "endnoteReference"):
                self.left_out.add(LeftOut.NOTES)
                style = Style.NOTE_MARK  # An author's own mark follows in the same run.
            elif tag not in _NOT_TEXT and element.tag != _FALLBACK:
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
        style = _NAMED.get(self._name(named).lower(), Style.PLAIN)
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
