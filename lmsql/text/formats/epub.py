"""An EPUB as the pages of its spine, in reading order."""

import posixpath
from pathlib import Path
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from lmsql.core.errors import LmsqlError
from lmsql.text.formats import html
from lmsql.text.formats.content import Content, Paragraph, check_size, one_line
from lmsql.text.sources.archives import open_zip, reading
from lmsql.text.sources.decoding import decode

_KIND = "valid EPUB"
_ENCRYPTION = "META-INF/encryption.xml"


def read(path: Path, name: str) -> Content:
    with path.open("rb") as file:
        archive, _ = open_zip(file, name, None, _KIND)
    with reading(name, _KIND):
        container = _xml(archive, "META-INF/container.xml", name)
        place = container.findall(".//{*}rootfile")[0].get("full-path", "")
        package = _xml(archive, place, name)
        pages = _spine(package, posixpath.dirname(place))
        check_size(sum(archive.getinfo(page).file_size for page in pages), name)
        if _encrypted(archive, name).intersection(pages):
            raise LmsqlError(f"Cannot read {name}: it is locked with DRM. Use a copy without it.")
        stored = [archive.read(page) for page in pages]
    paragraphs: list[Paragraph] = []
    for page, data in zip(pages, stored, strict=True):
        markup = "".join(decode(iter([data]), f"{name}/{page}", None))
        paragraphs += html.read(markup, name).paragraphs
    authors = [creator.text or "" for creator in package.findall(".//{*}creator")]
    title = package.findtext(".//{*}title")
    return Content(paragraphs, one_line(title), one_line("; ".join(filter(None, authors))))


def _xml(archive: ZipFile, member: str, name: str) -> etree._Element:
    check_size(archive.getinfo(member).file_size, name)
    parser = etree.XMLParser(resolve_entities=False)
    return etree.fromstring(archive.read(member).lstrip(), parser)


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
    references = _xml(archive, _ENCRYPTION, name).findall(".//{*}CipherReference")
    return {unquote(reference.get("URI", "")) for reference in references}
