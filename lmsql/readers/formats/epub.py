"""An EPUB as the pages of its spine, in reading order."""

import posixpath
from pathlib import Path
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from lmsql.core.errors import LmsqlError
from lmsql.readers.formats import html
from lmsql.readers.formats.content import Content, LeftOut, Paragraph, check_size, one_line
from lmsql.readers.formats.xml.trees import xml_member
from lmsql.readers.sources.archives import read_zip, reading
from lmsql.readers.sources.decoding import decode

_KIND = "valid EPUB"
_ENCRYPTION = "META-INF/encryption.xml"


def read(path: Path, name: str) -> Content:
    with path.open("rb") as file, reading(name, _KIND):
        archive = read_zip(file, name, _KIND)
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
        raised = html.raised_classes(b"".join(map(archive.read, sheets)).decode("latin-1"))
    paragraphs: list[Paragraph] = []
    left_out: set[LeftOut] = set()
    for page, data in zip(pages, stored, strict=True):
        markup = "".join(decode(iter([data]), f"{name}/{page}", None))
        content = html.read(markup, name, raised)
        paragraphs += content.paragraphs
        left_out |= content.left_out
    authors = [creator.text or "" for creator in package.findall(".//{*}creator")]
    title = one_line(package.findtext(".//{*}title"))
    return Content(paragraphs, title, one_line("; ".join(filter(None, authors))), left_out)


def _spine(package: etree._Element, folder: str) -> list[str]:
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
