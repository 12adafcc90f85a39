"""The documents of an XML file and, for TEI, what their headers say.

TEI's guidelines are at https://tei-c.org/release/doc/tei-p5-doc/en/html/.
"""

from collections.abc import Iterator
from dataclasses import replace

from lmsql.readers.formats.content import Content, LeftOut, check_size, one_line
from lmsql.readers.formats.html import read_html
from lmsql.readers.formats.xml_text import text_of
from lmsql.readers.formats.xml_trees import XML_ID, Element, parse, tag_of

_NAMESPACE = "{http://www.tei-c.org/ns/1.0}"
# The date of the work comes before that of the edition that was copied, and of the file.
_DATES = [
    "{*}profileDesc/{*}creation//{*}date",
    "{*}fileDesc/{*}sourceDesc//*[@type='firstEdition']//{*}date",
    "{*}fileDesc/{*}sourceDesc//{*}origDate",
    "{*}profileDesc//{*}correspAction/{*}date",
    "{*}fileDesc/{*}sourceDesc//{*}date",
    "{*}fileDesc/{*}publicationStmt//{*}date",
]
_CHAPTER = {"chapter", "chap", "chapitre", "kapitel", "capitulo", "capítulo", "capitolo"}
_PART = {"part", "book", "volume", "group", "edition", "translation"}
_DIVISION = {"div", "text", *(f"div{level}" for level in range(8))}


def read_xml(markup: str, name: str) -> Iterator[Content]:
    file = parse(markup, name)
    if [tag_of(root) for root in file] == ["html"]:
        yield read_html(markup, name)
        return
    found = list(_documents(file))
    is_tei = bool(found) or any(
        root.tag.startswith(_NAMESPACE) or root.find("{*}teiHeader") is not None for root in file
    )
    is_corpus = len(found) > 1 or file.find("{*}teiCorpus") is not None
    includes = file.find(".//{http://www.w3.org/2001/XInclude}include") is not None
    size = 0
    for document in found or [file]:
        content = text_of(document, is_tei, _chapters(document))
        size += len(content.text)
        check_size(size, name)
        if includes:
            content = replace(content, left_out={*content.left_out, LeftOut.INCLUDED})
        if is_corpus:
            content = replace(content, id=document.get(XML_ID) or document.get("id", ""))
        header = document.find(".//{*}teiHeader")
        yield content if header is None else _described(content, header)


def _documents(file: Element) -> Iterator[Element]:
    """The outermost <TEI> elements, except those that only hold others."""
    waiting = [file]
    while waiting:
        element = waiting.pop()
        if tag_of(element) in ("TEI", "TEI.2") and (
            element.find("{*}TEI") is None or element.find("{*}text") is not None
        ):
            yield element
        else:
            waiting += reversed(element)


def _described(content: Content, header: Element) -> Content:
    titles = header.findall(".//{*}titleStmt/{*}title")
    titles = [each for each in titles if each.get("type") == "main"] or titles
    authors = header.findall("{*}fileDesc/{*}titleStmt/{*}author")
    authors = authors or header.findall(".//{*}sourceDesc//{*}author")[:1]
    dates = (
        each.get("when") or _words(each) or each.get("from") or each.get("notBefore")
        for path in _DATES
        for each in header.iterfind(path)
    )
    date = next(filter(None, dates), None)
    return replace(
        content,
        title=_words(titles[0]) if titles else None,
        author="; ".join(filter(None, map(_name, authors))) or None,
        metadata={"date": date} if date else {},
    )


def _name(author: Element) -> str | None:
    """An author's element may also hold dates, identifiers and other spellings."""
    person = next(author.iter("{*}persName"), author)
    parts = list(person.iter("{*}forename", "{*}nameLink", "{*}surname"))
    if parts and not (person.text or "").strip():
        parts.sort(key=lambda part: tag_of(part) == "surname")
        return " ".join(filter(None, map(_words, parts)))
    return _words(person)


def _words(element: Element) -> str | None:
    return one_line(text_of(element, True, set()).text)


def _chapters(document: Element) -> set[Element]:
    """The divisions that say they are chapters, or else the highest of which there are several."""
    divisions = list(document.iter("{*}chapter", *(f"{{*}}{tag}" for tag in _DIVISION)))
    if named := {each for each in divisions if _kinds(each) & _CHAPTER}:
        # As in Frankenstein, letters may stand beside the chapters.
        parents = {each.getparent() for each in named}
        letters = (each for each in divisions if "letter" in _kinds(each))
        return named | {each for each in letters if each.getparent() in parents}
    level = document.findall("{*}text/{*}body") or document.findall("{*}text/{*}group")
    while len(level) == 1 or any(_kinds(each) & _PART and _inside(each) for each in level):
        opened = [each for each in level if len(level) == 1 or _kinds(each) & _PART]
        inner = {each: _inside(each) for each in opened}
        if not any(inner.values()):
            return set()
        level = [part for each in level for part in inner.get(each) or [each]]
    return set(level)


def _kinds(division: Element) -> set[str]:
    return {tag_of(division), *(division.get(key, "").lower() for key in ("type", "subtype"))}


def _inside(division: Element) -> list[Element]:
    return [each for each in division if tag_of(each) in _DIVISION]
