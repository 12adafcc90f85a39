"""What TEI says of a word besides its spelling: its tags, its head, and the name that it is in."""

import re

from lmsql.text.formats.annotated import Word
from lmsql.text.formats.content import one_line
from lmsql.text.formats.xml.trees import Element, tag_of

_ID = "{http://www.w3.org/XML/1998/namespace}id"
_NAMES = {"persName": "PERSON", "placeName": "PLACE", "geogName": "PLACE", "orgName": "ORG"}
# ParlaMint and others put the universal tag among the features.
_UNIVERSAL = re.compile(r"(?i)U?PosTag=(\w+)\|?")

# The head and the label of each word, by its id.
Links = dict[str, tuple[str, str]]


def word_of(form: str, element: Element, links: Links) -> Word:
    def given(*names: str) -> str:
        return next(filter(None, (one_line(element.get(name)) for name in names)), "")

    morph, pos = given("msd", "feats"), given("upos")
    if found := _UNIVERSAL.match(morph):
        morph, pos = morph[found.end() :], found[1]
    head, dep = links.get(element.get(_ID, ""), ("", ""))
    return Word(
        form, given("lemma", "hw") or None, pos, given("xpos", "pos", "c5"), morph, dep, head
    )


def links_in(sentence: Element) -> Links:
    """From `<link ana="ud-syn:nsubj" target="#head #word"/>`. The root's head is the sentence."""
    links = sentence.findall("{*}linkGrp/{*}link")
    if not links:
        return {}
    words = [
        each.get(_ID)
        for each in sentence.iter("{*}w", "{*}pc", "{*}c")
        if each.find("{*}w") is None
        and ((each.text or "").strip() or each.get("norm") or len(each))
    ]
    places = {name: str(place) for place, name in enumerate([sentence.get(_ID), *words]) if name}
    found = {}
    for link in links:
        ends = link.get("target", "").replace("#", "").split()
        if len(ends) == 2 and (label := one_line(link.get("ana") or link.get("type"))):
            dep = label.removeprefix("#").removeprefix("ud-syn:").replace("_", ":")
            found[ends[1]] = places.get(ends[0], ""), dep
    return found


def name_kind(element: Element) -> str | None:
    """The type of the name that an element marks, if it marks one."""
    tag = tag_of(element)
    if tag in ("name", "rs"):
        return (one_line(element.get("type")) or "").upper() or None
    return _NAMES.get(tag)
