"""A transcript with acts or scenes is a play, whose headings and stage directions no one says."""

import re
from collections.abc import Iterator, Sequence

from lmsql.readers.documents.headings import number_value
from lmsql.readers.formats.content import BETWEEN_PARAGRAPHS
from lmsql.readers.formats.turns import Said

_HEADING = re.compile(
    r"(?m)^[_*]*(?:(?P<act>ACTE?|Acte?|AKT)|SC[EÈ]NE|Sc[eè]ne|SZENE) (?:(?:THE|the) )?"
    r"(?P<number>[IVXL]{1,6}|\d{1,3}|(?i:one|two|three|four|five|first|second|third|fourth|fifth))"
    r"[_*]*(?:[.:,]|$| ?[—–-]| (?=SCENE|Scene))"
)
_SCENE_AFTER_ACT = re.compile(r" ?(?=SCENE|Scene)")
_PLACES = ["one first", "two second", "three third", "four fourth", "five fifth"]
_BLANK_LINES = re.compile(r"\n{2,}")
# In square brackets; or in round ones, if it is in italics or opens a sentence.
_BRACKETED = re.compile(
    r" ?\[[^\[\]]{1,3000}\]|(?: ?\((?=_)|(?<![\w,] )\((?=[A-Z]))[^()]{1,3000}\)"
)
_MOVEMENT = re.compile(r"[\[(_]*(?:(?:Re-e|E)nter|Exit|Exeunt)\b")
# Printers leave a direction's bracket open at the end of a line, or set it off by spaces.
_LEFT_OPEN = re.compile(
    r"(?m)(?:\s?\[(?:_[^\[\]_]{1,500}_\.?|[^\[\]\n]{1,500})|  (?:Exit|Exeunt)\b.{0,80})$"
)
_CAPITALS = re.compile(r"\b[A-Z]{3,}\b")


def is_play(stretches: Sequence[Said]) -> bool:
    paragraphs = (each for said in stretches for each in _BLANK_LINES.split(said.text)[1:])
    return any(_HEADING.match(each.lstrip()) for each in (stretches[0].text, *paragraphs))


def staged(stretches: Sequence[Said]) -> Iterator[Said]:
    """A heading ends a turn, and gives those after it their `act` or `scene`."""
    names = " ".join({str(said.fields["speaker"]) for said in stretches if said.fields})
    cast = set(_CAPITALS.findall(names.upper())) - {"ALL", "THE", "AND"}
    place: dict[str, int | None] = {"act": None, "scene": None}
    for text, fields in stretches:
        said: list[str] = []
        unsaid: list[str] = []
        own = fields and {"speaker": None, **place, **fields}
        for number, paragraph in enumerate(_BLANK_LINES.split(text)):
            is_first = number == 0 and fields is not None
            if not is_first and _HEADING.match(paragraph):
                place = _place_after(paragraph, place)
                unsaid.append(paragraph)
            elif words := _spoken(paragraph, cast, is_first):
                (unsaid if unsaid else said).append(words)
        yield Said(BETWEEN_PARAGRAPHS.join(said), own)
        yield Said(BETWEEN_PARAGRAPHS.join(unsaid), None)


def _place_after(heading: str, place: dict[str, int | None]) -> dict[str, int | None]:
    for found in _HEADING.finditer(_SCENE_AFTER_ACT.sub("\n", heading)):
        word = found["number"].lower()
        in_words = (at for at, each in enumerate(_PLACES, 1) if word in each.split())
        number = number_value(word) or next(in_words, None)
        place = {"act": number, "scene": None} if found["act"] else {**place, "scene": number}
    return place


def _spoken(paragraph: str, cast: set[str], follows_label: bool) -> str:
    """A paragraph of its own is a direction if it has people come or go, or a name in capitals."""
    words = _LEFT_OPEN.sub("", _BRACKETED.sub("", paragraph)).strip()
    is_direction = (
        _MOVEMENT.match(words)
        or not cast.isdisjoint(_CAPITALS.findall(words))
        or re.fullmatch(r"_[^_]+_\.?", words)
    )
    return "" if is_direction and not follows_label else re.sub(r"(?<=\S)  +", " ", words)
