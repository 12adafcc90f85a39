"""HTML as the paragraphs that a reader sees. Markdown and EPUB are read by way of it."""

import posixpath
import re
from collections.abc import Mapping, Set
from pathlib import Path
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from lmsql.core.errors import LmsqlError
from lmsql.readers.formats.content import (
    Content,
    LeftOut,
    Paragraph,
    check_depth,
    check_size,
    one_line,
)
from lmsql.readers.formats.note_marks import RAISED_CLASS, Run, Style, without_marks
from lmsql.readers.formats.xml_trees import Element, xml_member
from lmsql.readers.sources.archives import read_zip, reading
from lmsql.readers.sources.decoding import decode

_LEVELS = {f"h{level}": level for level in range(1, 7)}
_BLOCK = re.compile(
    "address|article|aside|blockquote|body|caption|center|dd|details|div|dl|dt|fieldset|figure|"
    "figcaption|footer|form|h[1-6]|header|hr|legend|li|main|nav|ol|p|pre|section|summary|table|"
    "td|th|tr|ul"
)
# `rt` and `rp` give the pronunciation of text that is already there. `head` is not listed, since
# the parser leaves it open around a body that starts with a tag it does not know.
_NOT_TEXT = re.compile(
    "annotation|audio|button|canvas|datalist|iframe|nav|noframes|noscript|rp|rt|script|select|"
    "style|svg|template|textarea|title|video"
)
_NAVIGATION = {
    "role": {"navigation", "menu", "menubar", "search", "doc-toc", "doc-pagebreak", "doc-pagelist"},
    "epub:type": {"toc", "landmarks", "page-list", "pagebreak"},
    "class": {"nav", "navbar", "navigation", "breadcrumb", "breadcrumbs", "pagenum", "pageno"},
    "id": {"nav", "navbar", "navigation"},
}
_UNSEEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
# Names that a class, a role or an epub:type gives them, in the files of common tools and sites.
_NOTE_MARK = re.compile(
    r"(?:note|\bfn)[-_]?(?:ref|anchor|mark|call|num|back|link)|\bnoteref|backlink|\bfnote\b"
)
_LINE_NUMBER = re.compile(r"\b(?:(?:line|verse)[-_]?(?:n[or]s?|num\w*)|lnum|ln|pline)\b")
_SUPER = re.compile(r"vertical-align\s*:\s*super|(?<!-)top\s*:\s*-0?\.[3-6][0-9]*em")
_SPACES = re.compile(r"[ \t\r\n\f]+")

_FRONT_MATTER = re.compile(
    r"---[ \t]*\r?\n(?=[\w-]+:|#)(.{0,20000}?)^(?:---|\.\.\.)[ \t]*\r?$", re.DOTALL | re.MULTILINE
)

_EPUB = "valid EPUB"
_ENCRYPTION = "META-INF/encryption.xml"


def read_html(markup: str, name: str, raised: Set[str] = frozenset()) -> Content:
    """`raised` are the classes of superscripts, from style sheets outside the page."""
    page = _Page(name, raised)
    parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True)  # type: ignore[arg-type]
    parser.feed(markup.encode() or b" ")
    parser.close()
    return Content(page.paragraphs, one_line("".join(page.title)), page.author, page.left_out)


def read_markdown(markup: str, name: str) -> Content:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin

    markup = re.sub(r"\r\n?", "\n", markup).lstrip("\n")
    front = _FRONT_MATTER.match(markup)
    fields = front[0] if front else ""
    # Line breaks are kept for reading a sentence a line.
    parser = MarkdownIt("js-default", {"html": True, "breaks": True})
    # A note stays where it is written, as a paragraph without its label.
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    for label in ("footnote_reference_open", "footnote_reference_close"):
        parser.add_render_rule(label, lambda *_: "")
    page = read_html(parser.render(markup[len(fields) :]), name)
    title, author = _field("title", fields), _field("author", fields)
    return Content(page.paragraphs, title, author, page.left_out)


def _field(key: str, fields: str) -> str | None:
    """A value of the front matter that is written on one line."""
    match = re.search(rf"^{key}:[ \t]*(['\"]?)([^>|\[\s].*)\1", fields, re.MULTILINE)
    return one_line(match[2]) if match else None


def read_epub(path: Path, name: str) -> Content:
    """The pages of its spine, in reading order."""
    with path.open("rb") as file, reading(name, _EPUB):
        archive = read_zip(file, name, _EPUB)
        container = xml_member(archive, "META-INF/container.xml", name)
        place = container.findall(".//{*}rootfile")[0].get("full-path", "")
        package = xml_member(archive, place, name)
        pages = _spine(package, posixpath.dirname(place))
        check_size(sum(archive.getinfo(page).file_size for page in pages), name)
        if _encrypted(archive, name).intersection(pages):
            raise LmsqlError(f"Cannot read {name}: it is locked with DRM. Use a copy without it.")
        stored = [archive.read(page) for page in pages]
        sheets = [each for each in archive.infolist() if each.filename.endswith(".css")]
        check_size(sum(each.file_size for each in sheets), name)
        raised = _raised_classes(b"".join(map(archive.read, sheets)).decode("latin-1"))
    paragraphs: list[Paragraph] = []
    left_out: set[LeftOut] = set()
    for page, data in zip(pages, stored, strict=True):
        markup = "".join(decode(iter([data]), f"{name}/{page}", None))
        content = read_html(markup, name, raised)
        paragraphs += content.paragraphs
        left_out |= content.left_out
    authors = [creator.text or "" for creator in package.findall(".//{*}creator")]
    title = one_line(package.findtext(".//{*}title"))
    return Content(paragraphs, title, one_line("; ".join(filter(None, authors))), left_out)


def _spine(package: Element, folder: str) -> list[str]:
    """The members that are pages of text. One marked `nav` is the table of contents."""
    items = {item.get("id"): item for item in package.findall(".//{*}item")}
    spine = [items[entry.get("idref")] for entry in package.findall(".//{*}itemref")]
    return [
        posixpath.normpath(posixpath.join(folder, unquote(item.get("href", ""))))
        for item in spine
        if "nav" not in item.get("properties", "").split()
        and not item.get("media-type", "").startswith("image/")
    ]


def _encrypted(archive: ZipFile, name: str) -> set[str]:
    if _ENCRYPTION not in archive.namelist():
        return set()
    references = xml_member(archive, _ENCRYPTION, name).findall(".//{*}CipherReference")
    return {unquote(reference.get("URI", "")) for reference in references}


def _is_not_text(tag: str, attributes: Mapping[str, str]) -> bool:
    if _NOT_TEXT.fullmatch(tag):
        return True
    # A script may reveal a whole page once it has loaded.
    if not attributes or tag in ("html", "body"):
        return False
    return (
        attributes.get("hidden", "until-found") != "until-found"
        or bool(_UNSEEN.search(attributes.get("style", "")))
        or any(marks & {*attributes.get(key, "").split()} for key, marks in _NAVIGATION.items())
    )


def _raised_classes(css: str) -> set[str]:
    """Word processors write a superscript as a class of their own naming."""
    rules = (rule.rpartition("{") for rule in css.split("}") if _SUPER.search(rule))
    selectors = (each.strip() for before, _, _ in rules for each in before.split(","))
    return {each.rpartition(".")[2] for each in selectors if "." in each}


def _style(tag: str, attributes: Mapping[str, str], raised: Set[str]) -> Style:
    style = Style.RAISED if tag == "sup" else Style.PLAIN
    if not attributes:
        return style
    names = " ".join(attributes.get(key, "") for key in ("class", "role", "epub:type")).lower()
    if tag == "a" and "#" in attributes.get("href", ""):
        style |= Style.LINK
    is_named = RAISED_CLASS.search(names) or not raised.isdisjoint(
        attributes.get("class", "").split()
    )
    if is_named or _SUPER.search(attributes.get("style", "")):
        style |= Style.RAISED
    if _NOTE_MARK.search(names):
        style |= Style.NOTE_MARK
    if _LINE_NUMBER.search(names):
        style |= Style.LINE_NUMBER
    return style


class _Page:
    """Receives the parser's events, so that no tree is built."""

    def __init__(self, name: str, raised: Set[str]) -> None:
        self.paragraphs: list[Paragraph] = []
        self.title: list[str] = []
        self.author: str | None = None
        self.left_out: set[LeftOut] = set()
        self._name = name
        self._raised = set(raised)
        self._css: list[str] | None = None  # Of an open <style>.
        self._parts: list[Run] = []
        self._styles = [Style.PLAIN]  # Of the text in each open element.
        self._skipped = self._verbatim = self._level = 0
        self._in_title = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        check_depth(len(self._styles), self._name)
        is_block = _BLOCK.fullmatch(tag)
        # A block such as <div class="line-numbers"> holds the text as well as the numbers.
        style = Style.PLAIN if is_block else self._styles[-1]
        if own := _style(tag, attributes, self._raised):
            style |= own
        self._styles.append(style)
        if self._skipped:
            self._skipped += 1
            return
        if is_block:
            self.close()
        if _is_not_text(tag, attributes):
            self._skipped, self._in_title = 1, tag == "title" and not self.title
            self._css = [] if tag == "style" else None
        elif tag == "br":
            self._parts.append(("\n", Style.PLAIN))
        elif tag == "pre":
            self._verbatim += 1
        elif tag == "meta" and attributes.get("name", "").lower() in ("author", "dc.creator"):
            self.author = one_line(attributes.get("content"))
        elif tag in _LEVELS:
            self._level = _LEVELS[tag]

    def end(self, tag: str) -> None:
        self._styles.pop()
        if self._css is not None:
            self._raised |= _raised_classes("".join(self._css))
            self._css = None
        if self._skipped:
            self._skipped, self._in_title = self._skipped - 1, False
        elif _BLOCK.fullmatch(tag):
            self.close()
            self._verbatim -= tag == "pre"
            if tag in _LEVELS:
                self._level = 0

    def data(self, text: str) -> None:
        if self._in_title:
            self.title.append(text)
        elif self._css is not None:
            self._css.append(text)
        elif not self._skipped:
            text = text if self._verbatim else _SPACES.sub(" ", text)
            self._parts.append((text, self._styles[-1]))

    def close(self) -> None:
        """End the paragraph."""
        text, self._parts = without_marks(self._parts, self.left_out), []
        if not self._verbatim:
            text = "\n".join(_SPACES.sub(" ", line).strip(" ") for line in text.split("\n"))
        if text.strip():
            self.paragraphs.append(Paragraph(text.strip("\r\n"), self._level))
