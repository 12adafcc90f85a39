"""XML as a tree. Nothing outside the file is ever read."""

import re
from html.entities import html5
from zipfile import ZipFile

from lxml import etree

from lmsql.core.errors import LmsqlError, option
from lmsql.readers.formats.content import NESTING, check_depth, check_size, one_line

Element = etree._Element
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"

_DECLARATION = re.compile(r"<\?xml\s[^<>]*\?>")
_DOCTYPE = re.compile(r"((?:\s|<\?.*?\?>|<!--.*?-->)*+)<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>", re.DOTALL)
_INTERNAL_ENTITY = re.compile(r"""<!ENTITY\s+[\w.:-]+\s+(?:"[^"]*"|'[^']*')\s*>""")
_REFERENCE = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)(\w{1,32});")
# Few files are this deep, so few need their depth measured.
_IS_DEEP = etree.XPath(f"boolean({'/*' * 100})")


def tag_of(element: Element) -> str:
    """Without its namespace; empty for a comment or the like."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def words_of(element: Element) -> str | None:
    """Its text on one line, less any note, identifier or stage direction."""
    parts = []
    events = etree.iterwalk(element, ("start", "end"))
    for event, each in events:
        if event == "end":
            parts.append("" if each is element else each.tail or "")
        elif each is not element and tag_of(each) in ("note", "idno", "stage"):
            events.skip_subtree()
        else:
            parts.append(" " if tag_of(each) == "lb" else each.text or "")
    return one_line("".join(parts))


def xml_member(archive: ZipFile, member: str, name: str, keep_blanks: bool = True) -> Element:
    """A part of an EPUB, DOCX or ODT file."""
    check_size(archive.getinfo(member).file_size, name)
    parser = etree.XMLParser(resolve_entities=False, remove_blank_text=not keep_blanks)
    return etree.fromstring(archive.read(member).lstrip(), parser)


def parse(markup: str, name: str) -> Element:
    """An element around all of the file, since a corpus often has no single root."""
    # Only the entities that the file defines reach the parser, and no address of a DTD.
    entities = []
    if doctype := _DOCTYPE.match(markup):
        entities = _INTERNAL_ENTITY.findall(doctype[0])
        lines = doctype[0].count("\n") - sum(each.count("\n") for each in entities)
        markup = "\n" * lines + markup[doctype.end() :]
    # The usual DTDs give &eacute; and its like the meanings that HTML does.
    for entity in set(_REFERENCE.findall(markup)):
        if characters := html5.get(f"{entity};"):
            value = "".join(f"&#38;#{ord(each)};" for each in characters)
            entities.append(f'<!ENTITY {entity} "{value}">')
    markup = f"<!DOCTYPE file [{''.join(entities)}]><file>{_DECLARATION.sub('', markup)}</file>"
    parser = etree.XMLParser(
        resolve_entities="internal",  # type: ignore[arg-type]
        huge_tree=True,
        collect_ids=False,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(markup.encode(), parser)
    except etree.XMLSyntaxError as error:
        raise _refusal(error, name) from error
    if _IS_DEEP(root):
        depth = -1
        for event, _ in etree.iterwalk(root, ("start", "end")):
            depth += 1 if event == "start" else -1
            check_depth(depth, name)
    return root


def _refusal(error: etree.XMLSyntaxError, name: str) -> LmsqlError:
    cause = re.sub(r", line \d+, column \d+$", "", error.msg).strip()[:200]
    if "depth in document" in cause:
        check_depth(NESTING + 1, name)
    if re.search("amplification|entity (?:reference loop|nesting)", cause):
        problem = "its entities expand to more than 5 times its size. Write them out in the text"
    elif entity := re.match("Entity '(.*)' not defined", cause):
        problem = (
            f"line {error.lineno:,} uses &{entity[1]};, which it does not define, and no other "
            "file is read for it. Write it out in the text"
        )
    else:
        problem = (
            f"line {error.lineno:,} is not well-formed XML ({cause}). Correct it, or give "
            f"{option('input_format', 'html')}, which forgives faults"
        )
    return LmsqlError(f"Cannot read {name}: {problem}.")
