"""The running text of an XML element, with its chapters, turns, sentences, words and names."""

import re
from collections.abc import Mapping, Set
from dataclasses import dataclass, field

from lxml import etree

from lmsql.readers.formats.annotated import Annotation, Name, Token, Word
from lmsql.readers.formats.content import Chapter, Content, LeftOut, Paragraph, Turn, one_line
from lmsql.readers.formats.note_marks import CONTEXT, RAISED_CLASS, Style, unless_mark
from lmsql.readers.formats.xml_trees import XML_ID, Element, tag_of, words_of
from lmsql.tokenize.spaces import BLANK

_ENTITY_TYPES = {"persName": "PERSON", "placeName": "PLACE", "geogName": "PLACE", "orgName": "ORG"}
# ParlaMint and others put the universal tag among the features.
_UNIVERSAL = re.compile(r"(?i)U?PosTag=(\w+)\|?")

# The head and the label of each word, by its id.
_Links = dict[str, tuple[str, str]]


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


# What separates two stretches of text, weakest first. `_JOINED` overrides the spaces around it.
_NONE, _SPACE, _LINE, _JOINED, _PARAGRAPH = range(5)
_WRITTEN = ["", " ", "\n", "", "\n\n"]
_AROUND = {
    **dict.fromkeys(_tags("pb cb gb space pause stage"), _SPACE),
    **dict.fromkeys(_tags("l lb br line"), _LINE),
    **dict.fromkeys(
        _tags(
            "p ab head lg sp speaker u item cell div div1 div2 div3 body front back trailer opener "
            "closer salute signed dateline byline para paragraph li td th chapter section"
        ),
        _PARAGRAPH,
    ),
}
# If one of these has no text of its own, its children are paragraphs. Outside TEI, if any has none.
_STRUCTURE = _tags(
    "file TEI text body front back div div1 div2 div3 titlePage docTitle castList list table "
    "figure epigraph argument"
)
# Except for these.
_INLINE = _tags(
    "s w pc c hi emph seg name persName placeName choice app milestone anchor span b i em strong "
    "italic bold emphasis sup sub a r t"
)
# Outside TEI, the names above are taken for inline only within these.
_PHRASES = _tags("p para l line head title s seg")
_NOT_TEXT = _tags(
    "teiHeader facsimile standOff fw del figDesc desc index interp interpGrp spanGrp linkGrp fs "
    "metamark surplus rt timeline certainty binaryObject witDetail listWit"
)
# What happens beside the words, in a play or a recording.
_DIRECTIONS = _tags("stage move sound camera view tech vocal kinesic incident event")
_APPARATUS = {"head": LeftOut.HEADINGS, "castList": LeftOut.CAST, "set": LeftOut.DIRECTIONS}
# Of alternatives, the editor's is read. Failing these, the first is.
_PREFERRED = _tags("corr reg expan lem")
_TOKENS = _tags("w pc c")
_SPANS = _TOKENS | {"s"}
_NOTE_MARK = re.compile(r"note|^fn$", re.IGNORECASE)
_LINE_NUMBER = re.compile(r"(?:line|verse)[-_ ]?(?:n[or]|num\w*)?", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\r\n]+")
_HYPHENS = "-‐¬⸗\xad"
_BROKEN = re.compile(rf"\w[{_HYPHENS}]")


@dataclass(frozen=True)
class Outline:
    """The elements of a document that are its chapters, and its turns with their fields."""

    chapters: Set[Element] = frozenset()
    turns: Mapping[Element, Mapping[str, object]] = field(default_factory=dict)
    is_dialogue: bool = False  # If so, its headings and cast list are no part of its text.


def text_of(root: Element, is_tei: bool, outline: Outline) -> Content:
    walk = _Walk(root, is_tei, outline)
    events = etree.iterwalk(root, ("start", "end"))
    for event, element in events:
        if event == "end":
            walk.end(element)
        elif not walk.start(element):
            events.skip_subtree()
    marks = walk.annotation
    return Content(
        [Paragraph("".join(walk.parts))],
        left_out=walk.left_out,
        chapters=walk.chapters,
        annotation=marks if marks.sentences or marks.tokens or marks.names else None,
        turns=walk.turns,
    )


@dataclass(slots=True)
class _Open:
    """An element whose end is still to come."""

    tag: str
    gap: int = _NONE
    is_read: bool = True
    holds_blocks: bool = False
    only_child: Element | None = None
    first_part: int = 0
    words: list[Word] = field(default_factory=list)


class _Walk:
    def __init__(self, root: Element, is_tei: bool, outline: Outline) -> None:
        self.parts: list[str] = []
        self.left_out: set[LeftOut] = set()
        self.chapters: list[Chapter] = []
        self.turns: list[Turn] = []
        self.annotation = Annotation()
        self._root, self._is_tei, self._outline = root, is_tei, outline
        # Outside TEI, <s> alone may strike text out.
        self._is_annotated = is_tei or root.find(".//{*}s/{*}w") is not None
        self._spaces_words = _spaces_words(root)
        self._open = [_Open("", holds_blocks=True)]
        self._length, self._gap = 0, _NONE
        self._fixed = 0  # Offsets up to here have been noted, so the text before it must stay.
        # The outermost of each that is open.
        self._chapter: _Open | None = None
        self._turn: _Open | None = None
        self._sentence: _Open | None = None
        self._token: _Open | None = None
        self._name: _Open | None = None
        self._headings: list[str] = []
        self._links: _Links = {}

    def start(self, element: Element) -> bool:
        """False if what it holds is not to be read."""
        tag, parent = tag_of(element), self._open[-1]
        is_chosen = parent.only_child is None or parent.only_child is element
        if not is_chosen or (self._is_tei and self._is_left_out(element, tag)):
            self._open.append(_Open(tag, is_read=False))
            return False
        if kind := self._unspoken(element, tag):
            self.left_out.add(kind)
            self._open.append(_Open(tag, _NONE if self._token else _SPACE, is_read=False))
            return False
        may_be_inline = self._is_tei or parent.tag in _PHRASES or parent.gap <= _SPACE
        is_block = parent.holds_blocks and not (tag in _INLINE and may_be_inline)
        gap = _AROUND.get(tag, _PARAGRAPH if is_block else _NONE)
        is_broken = tag == "lb" and self._before().rstrip(" ").endswith(("¬", "\xad"))
        if tag in ("s", "w") and not self._is_annotated:
            gap = max(gap, _SPACE)
        if is_broken or element.get("break") == "no":
            self._drop_hyphen()
            gap = _JOINED
        elif self._token:
            gap = _NONE
        self._part(gap)
        own = _Open(tag, gap, first_part=len(self.parts))
        self._open.append(own)
        if element in self._outline.chapters or element in self._outline.turns or tag in _SPANS:
            self._fixed = self._length
        if element in self._outline.chapters and not self._chapter:
            self._chapter, self._headings = own, []
        if element in self._outline.turns and not self._turn:
            self._turn = own
        if self._is_annotated and tag == "s" and not self._sentence:
            self._sentence, self._links = own, _links_in(element)
        if self._is_tei and not self._name and _name_kind(element):
            self._name, self._fixed = own, self._length
        if self._is_annotated and tag in _TOKENS and not self._token:
            self._open_token(element, own)
        if self._is_tei and tag in ("choice", "app", "rdgGrp") and len(element):
            own.only_child = next((e for e in element if tag_of(e) in _PREFERRED), element[0])
        elif style := _style(element, tag):
            return self._write_unless_mark(element, style)
        elif len(element) and (tag in _STRUCTURE or not self._is_tei):
            texts = [element.text, *(child.tail for child in element)]
            own.holds_blocks = not any(text and text.strip() for text in texts)
        self._write(element.text)
        return True

    def end(self, element: Element) -> None:
        own = self._open.pop()
        if own is self._chapter or own is self._turn or own.tag in _SPANS:
            self._fixed = self._length
        if self._token and own.is_read and (own.tag == "w" or own is self._token):
            self._close_token(element, own, self._token)
        if own is self._name:
            if span := self._span(own):
                self.annotation.names.append(Name(*span, _name_kind(element) or ""))
            self._name = None
        if own is self._sentence:
            if span := self._span(own):
                self.annotation.sentences.append(span)
            self._sentence = None
            self._part(_NONE if self._before()[-1:] > "\u2e80" else _SPACE)
        if own.tag in ("head", "title") and self._open[-1] is self._chapter:
            self._headings.append(self._text_of(own) if own.is_read else words_of(element) or "")
        if own is self._turn:
            if span := self._span(own):
                self.turns.append(Turn(*span, self._outline.turns[element]))
            self._turn = None
        if own is self._chapter:
            if span := self._span(own):
                self.chapters.append(Chapter(*span, one_line(" ".join(self._headings))))
            self._chapter = None
        # A line of verse ends even after a token that is joined to the next.
        self._gap = _LINE if own.tag == "l" and self._gap == _JOINED else max(self._gap, own.gap)
        if element is not self._root:
            self._write(element.tail)

    def _is_left_out(self, element: Element, tag: str) -> bool:
        if tag in ("note", "noteGrp") or (
            tag in ("div", "div1") and element.get("type") == "notes"
        ):
            self.left_out.add(LeftOut.NOTES)
            return True
        if tag == "pc" and element.get("force") == "weak":
            return (element.text or "") in _HYPHENS
        if tag == "sourceDoc":
            return self._root.find("{*}text") is not None
        return tag in _NOT_TEXT or (tag == "am" and self._open[-1].tag == "expan")

    def _unspoken(self, element: Element, tag: str) -> LeftOut | None:
        """What kind of label or direction it is, if any."""
        if self._turn and (tag == "speaker" or (tag == "label" and self._open[-1] is self._turn)):
            return LeftOut.LABELS
        if (tag == "stage" and self._is_tei) or (tag in _DIRECTIONS and self._outline.turns):
            return LeftOut.DIRECTIONS
        return _APPARATUS.get(tag) if self._outline.is_dialogue else None

    def _write_unless_mark(self, element: Element, style: Style) -> bool:
        text = element.text or ""
        if len(element) == 1 and not len(element[0]) and not text + (element[0].tail or ""):
            text, style = element[0].text or "", style | _style(element[0], tag_of(element[0]))
        elif len(element):
            self._write(text)
            return True
        kept = unless_mark(self._before(), text, element.tail or "", style, self.left_out)
        self._write(element.text if kept == text else kept)
        return kept == text

    def _open_token(self, element: Element, own: _Open) -> None:
        self._token, join = own, element.get("join")
        # An indented file has a line for each token, even where the text has no space.
        closes = not join and (element.text or "").strip() in (".", ",", ";", ":", "!", "?")
        if join in ("left", "both") or (closes and not self._spaces_words):
            self._gap = _NONE if self._gap == _SPACE else self._gap
        elif not self._spaces_words and self._before()[-1:] < "\u2e80":
            self._part(_SPACE)

    def _close_token(self, element: Element, own: _Open, token: _Open) -> None:
        """A <w> that holds others counts as those."""
        if own is not token or not token.words:
            form = one_line(self._text_of(own).strip(BLANK))
            if form := form or (one_line(element.get("norm")) if own is not token else None):
                token.words.append(_word_of(form, element, self._links))
        if own is token:
            if span := self._span(own):
                self.annotation.tokens.append(Token(*span, token.words))
            if element.get("join") in ("right", "both"):
                self._part(_JOINED)
            self._token = None

    def _part(self, gap: int) -> None:
        self._gap = max(self._gap, gap)

    def _write(self, text: str | None) -> None:
        if not text or self._open[-1].only_child is not None:
            return
        text = _SPACES.sub(" ", text)
        if text[0] == " ":
            self._part(_SPACE)
        if words := text.strip(" "):
            self.parts.append(_WRITTEN[self._gap if self._length else _NONE] + words)
            self._length += len(self.parts[-1])
            self._gap = _SPACE if text[-1] == " " else _NONE

    def _drop_hyphen(self) -> None:
        """That of a word broken at a line's end, unless it is a token or ends a sentence."""
        if self._length > self._fixed and _BROKEN.search("".join(self.parts[-2:])[-2:]):
            self.parts[-1], self._length = self.parts[-1][:-1], self._length - 1
            self._fixed = self._length

    def _before(self) -> str:
        last = "".join(part[-CONTEXT:] for part in self.parts[-2:])
        return last + _WRITTEN[self._gap]

    def _span(self, own: _Open) -> tuple[int, int] | None:
        """Where the text of an element that has just ended lies, if it has any."""
        length = len(self._text_of(own).lstrip(BLANK))
        return (self._length - length, self._length) if length else None

    def _text_of(self, own: _Open) -> str:
        return "".join(self.parts[own.first_part :])


def _style(element: Element, tag: str) -> Style:
    style = Style.RAISED if tag in ("sup", "superscript") else Style.PLAIN
    if tag not in ("hi", "ref", "xref", "seg", "num", "label"):
        return style
    kind = element.get("type") or element.get("ref-type") or ""
    if RAISED_CLASS.search(element.get("rend", "") + " " + element.get("rendition", "")):
        style |= Style.RAISED
    if tag in ("ref", "xref"):
        style |= Style.LINK
    if _NOTE_MARK.search(kind):
        style |= Style.NOTE_MARK
    if _LINE_NUMBER.fullmatch(kind):
        style |= Style.LINE_NUMBER
    return style


def _spaces_words(root: Element) -> bool:
    """Whether the spaces between its tokens are those of the text, and not indentation or none."""
    return any(
        (each.text or "").endswith(" ") or "\n" not in (each.tail or "\n")
        for each in root.iter("{*}w", "{*}c")
    )


def _word_of(form: str, element: Element, links: _Links) -> Word:
    def given(*names: str) -> str:
        return next(filter(None, (one_line(element.get(name)) for name in names)), "")

    morph, pos = given("msd", "feats"), given("upos")
    if found := _UNIVERSAL.match(morph):
        morph, pos = morph[found.end() :], found[1]
    head, dep = links.get(element.get(XML_ID, ""), ("", ""))
    return Word(
        form, given("lemma", "hw") or None, pos, given("xpos", "c5", "c7", "pos"), morph, dep, head
    )


def _links_in(sentence: Element) -> _Links:
    """From `<link ana="ud-syn:nsubj" target="#head #word"/>`. The root's head is the sentence."""
    links = sentence.findall("{*}linkGrp/{*}link")
    if not links:
        return {}
    words = [
        each.get(XML_ID)
        for each in sentence.iter("{*}w", "{*}pc", "{*}c")
        if each.find("{*}w") is None
        and ((each.text or "").strip() or each.get("norm") or len(each))
    ]
    places = {name: str(place) for place, name in enumerate([sentence.get(XML_ID), *words]) if name}
    found = {}
    for link in links:
        ends = link.get("target", "").replace("#", "").split()
        if len(ends) == 2 and (label := one_line(link.get("ana") or link.get("type"))):
            dep = label.removeprefix("#").removeprefix("ud-syn:").replace("_", ":")
            found[ends[1]] = places.get(ends[0], ""), dep
    return found


def _name_kind(element: Element) -> str | None:
    """The type of the name that an element marks, if it marks one."""
    tag = tag_of(element)
    if tag in ("name", "rs"):
        return (one_line(element.get("type")) or "").upper() or None
    return _ENTITY_TYPES.get(tag)
