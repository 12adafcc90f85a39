"""What transcripts, subtitles and chats share: telling a speaker's label, and gathering turns."""

import re
from collections.abc import Iterable, Mapping, Set
from typing import NamedTuple

from lmsql.readers.formats.content import BETWEEN_PARAGRAPHS, Content, LeftOut, Paragraph, Turn
from lmsql.tokenize.spaces import BLANK

# What heads a field above a transcript.
FIELDS = re.compile(
    r"date(?: .*)?|time|place|location|venue|title|subject|topic|project|study|duration|length|"
    r"file(?: ?name)?|source|language|setting|present|participants|speakers|attendees|keywords|"
    r"summary(?: keywords)?|transcript(?:ion)?|transcri(?:ber|bed by)|interview(?: .*)?|"
    r"recording|author|release date|datum|ort|dauer|lieu|durée|fecha|lugar",
    re.IGNORECASE,
)
# What else stands before a colon in prose, lists and logs.
_NO_NAME = re.compile(
    r"notes?|n\.?b\.?|p\.?p?\.?s\.?|warning|caution|important|remember|example|tip|hint|update|"
    r"edit|look|listen|see|first|second|third|finally|also|ingredients|method|serves|from|to|re|"
    r"(?:step|chapter|part|book|volume|act|scene|section|figure|table|day|rule)(?: .*)?|"
    r"illustration|footnote.*|https?|"
    r"(?:[\w.]+ - |\w+\.)?(?:info|debug|warn|warning|error|fatal|critical|trace|notice)",
    re.IGNORECASE,
)
_PARTICLES = {"de", "del", "della", "da", "di", "du", "la", "le", "van", "von", "der", "den", "bin"}
_PARTICLES |= {"al", "el", "of", "the", "and"}
_MOST_WORDS = 6
_ASIDE = re.compile(r" ?\(([^()]*)\)")

_SOUNDS = (
    r"laugh|chuckl|giggl|sigh|cough|paus|silence|inaudible|unintelligible|indistinct|unclear|"
    r"cross-?talk|overlap|interrupt|applau|music|noise|cries|crying|whisper|clears throat|"
    r"lach(?:t|en)|unv\b|rires?\b|risas?\b"
)
# `[music]`, `((nods))`, `(both laugh)`, `(DOOR SLAMS)`, and the times `(01:02)` and `#00:01:02-3#`.
_DIRECTION = re.compile(
    r"[ \t]?(?:\[[^\[\]]{1,200}\]|\(\([^()]{1,200}\)\)|[(#]\d[\d.,-]*:[\d:.,-]{2,12}[)#]|"
    rf"\((?:\w+ )?(?i:{_SOUNDS})[^()\n]{{0,30}}\)|(?<!\w )\([A-Z][A-Z ,'-]{{3,60}}\))"
)


class Said(NamedTuple):
    """A stretch of a file. Without `fields`, which name its `speaker`, it is no one's turn."""

    text: str
    fields: Mapping[str, object] | None


def content_of(stretches: Iterable[Said], left_out: Set[LeftOut] = frozenset()) -> Content:
    """Each is a paragraph or more, so that no sentence has two speakers."""
    paragraphs, turns, start = [], [], 0
    for written, fields in stretches:
        if text := written.strip(BLANK):
            paragraphs.append(Paragraph(text))
            if fields is not None:
                turns.append(Turn(start, start + len(text), fields))
            start += len(text) + len(BETWEEN_PARAGRAPHS)
    return Content(paragraphs, left_out=left_out, turns=turns)


def may_be_name(label: str) -> bool:
    """Whatever people might call themselves in a meeting or a chat."""
    bare = _ASIDE.sub("", label).strip()
    is_other = FIELDS.fullmatch(bare) or _NO_NAME.fullmatch(bare)
    return 0 < len(bare.split()) <= _MOST_WORDS and not is_other and not re.search('["“”«]', bare)


def is_name(label: str) -> bool:
    """As a typist writes one: `Ada Stone`, `DR. LEE`, `P2`."""
    words = _ASIDE.sub("", label).split()
    return (
        may_be_name(label)
        and not words[0][0].islower()
        and all(not word[0].islower() or word in _PARTICLES for word in words)
        and not re.search(r"[!?;…]|[a-z]{5}[.,] ", label)
    )


def speakers_of(labels: Iterable[str]) -> dict[str, str]:
    """Whom each label names. `Ada`, `ADA` and `Ada (laughing)` are one, as first written."""
    written = {label: " ".join(label.split()) for label in labels}
    known = {each.casefold() for each in written.values()}
    first: dict[str, str] = {}
    for label, name in written.items():
        bare, aside = _ASIDE.sub("", name), _ASIDE.search(name)
        if aside and (aside[1].islower() or bare.casefold() in known):
            name = bare
        written[label] = first.setdefault(name.casefold(), name)
    return written


def without_directions(text: str) -> str:
    return _DIRECTION.sub("", text)


def clock(seconds: float) -> str:
    """A turn's `time` in its recording, which sorts as text."""
    minutes, seconds = divmod(int(seconds), 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"


def seconds_of(clock: str) -> float:
    """Of `1:02` or `00:01:02`."""
    return sum(int(part) * 60.0**n for n, part in enumerate(reversed(clock.split(":"))))
