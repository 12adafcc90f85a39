"""The documents of an XML file and, for TEI, what their headers say.

TEI's guidelines are at https://tei-c.org/release/doc/tei-p5-doc/en/html/.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from lmsql.core.errors import LmsqlError, option
from lmsql.readers.formats.alto import read_alto
from lmsql.readers.formats.content import Content, LeftOut, check_size, one_line
from lmsql.readers.formats.html import read_html
from lmsql.readers.formats.tei_turns import Cast, is_dialogue, is_turn, person_name, trait
from lmsql.readers.formats.xml_text import Outline, text_of
from lmsql.readers.formats.xml_trees import XML_ID, Element, parse, tag_of, words_of
from lmsql.readers.sources.finding import Source
from lmsql.readers.sources.remarks import Remark
from lmsql.readers.tables.names import column_name

_NAMESPACE = "{http://www.tei-c.org/ns/1.0}"
# The date of the work comes before that of the edition that was copied. Of the paths in one group,
# the earliest date counts: a play may be printed before it is staged, or after.
_DATES = [
    ["{*}profileDesc/{*}creation//{*}date", "{*}profileDesc/{*}creation[@date]"],
    *(
        [
            f"{holder}[@type='{kind}']"
            for kind in kinds
            for holder in ("../{*}standOff//{*}event", ".//{*}sourceDesc//{*}date")
        ]
        for kinds in (["written"], ["premiere", "print"])
    ),
    ["{*}fileDesc/{*}sourceDesc//*[@type='firstEdition']//{*}date"],
    ["{*}fileDesc/{*}sourceDesc//{*}origDate"],
    ["{*}profileDesc//{*}correspAction/{*}date"],
    ["{*}profileDesc/{*}settingDesc//{*}date"],
    ["../{*}text/{*}front//{*}docDate"],
    ["{*}fileDesc/{*}sourceDesc//{*}recording[@date]", ".//{*}recording/{*}date"],
    ["{*}fileDesc/{*}sourceDesc//{*}date"],
]
_PUBLISHED = "{*}fileDesc/{*}publicationStmt//{*}date"
_FILE_DATE = Remark(
    "The header gives no date of the work, so `date` is that of the file itself in {files}",
    f"Give the work's own with {option('metadata')}.",
)
_MOST_FIELDS = 50
_CHAPTER = {"chapter", "chap", "chapitre", "kapitel", "capitulo", "capítulo", "capitolo"}
_PART = {"part", "book", "volume", "group", "edition", "translation"}
_DIVISION = {"div", "text", *(f"div{level}" for level in range(8))}


def read_xml(markup: str, source: Source) -> Iterator[Content]:
    name = source.name
    file = parse(markup, name)
    if [tag_of(root) for root in file] == ["html"]:
        yield read_html(markup, name)
        return
    if file.find(".//{*}alto") is not None:
        yield read_alto(file)
        return
    if source.suffix == ".alto":
        raise LmsqlError(
            f"Cannot read {name} as ALTO: it has no <alto>. Give {option('input_format', 'xml')}."
        )
    found = list(_documents(file))
    is_tei = bool(found) or any(
        root.tag.startswith(_NAMESPACE) or root.find("{*}teiHeader") is not None for root in file
    )
    is_corpus = len(found) > 1 or file.find("{*}teiCorpus") is not None
    includes = file.find(".//{http://www.w3.org/2001/XInclude}include") is not None
    size, cast, has_file_date = 0, Cast(file), False
    for document in found or [file]:
        turns = [each for each in document.iter("{*}sp", "{*}u") if is_turn(each, is_tei)]
        fields = dict(zip(turns, cast.fields(turns), strict=True))
        outline = Outline(_chapters(document), fields, is_dialogue(document, turns))
        content = text_of(document, is_tei, outline)
        size += len(content.text)
        check_size(size, name)
        if includes:
            content = replace(content, left_out={*content.left_out, LeftOut.INCLUDED})
        if is_corpus:
            content = replace(content, id=document.get(XML_ID) or document.get("id", ""))
        if (header := document.find(".//{*}teiHeader")) is not None:
            content = _described(content, header)
            if "date" not in content.metadata and (date := _first_date(header, _PUBLISHED)):
                content = replace(content, metadata={**content.metadata, "date": date})
                has_file_date = True
        yield content
    if has_file_date:
        source.remarks.add(_FILE_DATE, name)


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
    earliest = (
        min(filter(None, (_first_date(header, path) for path in paths)), default=None)
        for paths in _DATES
    )
    metadata = {"date": next(filter(None, earliest), None), **_own_fields(header, authors)}
    return replace(
        content,
        title=_words(titles[0]) if titles else None,
        author="; ".join(filter(None, map(person_name, authors))) or None,
        metadata={name: value for name, value in metadata.items() if value},
    )


def _first_date(header: Element, path: str) -> str | None:
    start = header.getparent() if path.startswith("..") else header
    dates = (
        each.get("when")
        or each.get("date")
        or _written_date(each)
        or each.get("from")
        or each.get("notBefore")
        for each in ([] if start is None else start.iterfind(path.removeprefix("../")))
    )
    return next(filter(None, dates), None)


def _written_date(element: Element) -> str | None:
    """An event's text describes it, and is no date."""
    return None if tag_of(element) == "event" else _words(element)


def _own_fields(header: Element, authors: list[Element]) -> dict[str, str | None]:
    """The author's sex, the keywords, and how a collection such as ELTeC classes the text."""
    values: dict[str, list[str | None]] = {}
    for author in authors:
        person = next(author.iter("{*}persName"), author)
        for name in ("sex", "gender"):
            values.setdefault(f"author_{name}", []).append(
                trait(author, name) or trait(person, name)
            )
    for term in header.iterfind("{*}profileDesc/{*}textClass/{*}keywords//{*}term"):
        is_genre = term.get("type", "").startswith("genre")
        values.setdefault("genre" if is_genre else "keywords", []).append(words_of(term))
    for each in islice(header.iterfind("{*}profileDesc/{*}textDesc/*"), _MOST_FIELDS):
        name = re.sub("(?<=[a-z])(?=[A-Z])", "_", tag_of(each)).lower()
        given = each.get("key") or each.get("type") or each.get("mode") or words_of(each)
        values.setdefault(column_name(name), []).append(given)
    values.pop("date", None)
    return {name: "; ".join(dict.fromkeys(filter(None, own))) for name, own in values.items()}


def _words(element: Element) -> str | None:
    return one_line(text_of(element, True, Outline()).text)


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
