"""CHAT, the transcripts of CHILDES and TalkBank: https://talkbank.org/manuals/CHAT.html.

The words are those that were said, repeated ones included. Codes and dependent tiers are not.
"""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date

from lmsql.core.errors import LmsqlError, option
from lmsql.readers.formats.content import Content, LeftOut
from lmsql.readers.formats.turns import Said, clock, content_of

_TIER = re.compile(r"([*%@])([^:\t]{1,60})(?::(.*))?", re.DOTALL)
# Where an utterance lies in the recording, in milliseconds.
_BULLET = re.compile(r"[\x15•][^\x15•]{0,200}?([0-9]{1,9})_[0-9]+-?[\x15•]")
# In order: a pattern, and what takes its place.
_CODES = [
    (_BULLET, " "),
    (re.compile(r"\[[^\[\]]*\]|[<>‹›]|\([\d:.]+\)|↫[^↫\s]*↫"), " "),  # Comments, scopes, pauses.
    # Fillers, fragments and actions; words not said; and those not understood.
    (re.compile(r"(?<!\S)(?:[&0#]\S*|(?:xxx?|yyy?|www)\b)"), " "),
    (re.compile(r"(?<!\S)\+\.\.\."), "..."),
    (re.compile(r"(?<!\S)\+[^\w\s]*?([.?!]?)(?!\S)"), r"\1"),  # Special ends, and links.
    (re.compile(r"@[\w:$&*+-]*|[():^ˈˌ↑↓⌈⌉⌊⌋°∆∇≠≈≋⇗↗→↘⇘∞☺⁎]"), ""),  # `doggy@c`, `(be)cause`
    (re.compile(r"(?<=\w)\+(?=\w)"), "_"),  # A compound is one word.
    (re.compile("[„‡]"), ","),
    (re.compile(r"\s+"), " "),
    (re.compile(r" (?=[.,?!;])"), ""),
]
# Of the fields of `@ID`.
_ID = {"age": 3, "sex": 4, "role": 7}
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"


def read_childes(markup: str, name: str) -> Content:
    people: dict[str, dict[str, str | None]] = {}
    stretches, metadata = [], dict[str, str]()
    for kind, key, value in _tiers(markup, name):
        if kind == "*":
            time = clock(int(found[1]) / 1000) if (found := _BULLET.search(value)) else None
            fields = {"speaker": key, **people.get(key, {}), **metadata, "time": time}
            stretches.append(Said(_words(value), fields))
        elif (kind, key) == ("@", "Participants"):
            for code, *called in filter(None, map(str.split, value.split(","))):
                people.setdefault(code, {})["role"] = called[-1] if called else None
        elif (kind, key) == ("@", "ID") and len(cells := value.split("|")) > _ID["role"]:
            given = {field: cells[at].strip() for field, at in _ID.items() if cells[at].strip()}
            people.setdefault(cells[2].strip(), {}).update(given)
        elif (kind, key) == ("@", "Date"):
            metadata["date"] = _date(value.strip())
    return replace(content_of(stretches, {LeftOut.CODES}), metadata=metadata)


def _tiers(markup: str, name: str) -> list[tuple[str, str, str]]:
    """Each line's mark, name and value. One that opens with a space goes on with the last."""
    tiers: list[tuple[str, str, list[str]]] = []
    for number, line in enumerate(re.split(r"\r{0,2}\n|\r", markup), 1):
        if (tier := _TIER.fullmatch(line.rstrip())) and (tier[3] is not None or tier[1] == "@"):
            tiers.append((tier[1], tier[2].strip(), [tier[3] or ""]))
        elif tiers and line[:1].isspace():
            tiers[-1][2].append(line)
        elif line.strip():
            raise LmsqlError(
                f"Cannot read {name} as CHAT: line {number:,} opens with none of *CHI:, %mor:, @ "
                f"or a tab. Correct it, or give {option('input_format', 'transcript')}."
            )
    return [(kind, key, " ".join(lines)) for kind, key, lines in tiers]


def _words(utterance: str) -> str:
    for code, replacement in _CODES:
        utterance = code.sub(replacement, utterance)
    return utterance if re.search(r"\w", utterance) else ""


def _date(written: str) -> str:
    """`15-OCT-1962` as `1962-10-15`. Its months are English in any language."""
    with suppress(ValueError, OverflowError):
        day, month, year = written.lower().split("-")
        return date(int(year), _MONTHS.split().index(month) + 1, int(day)).isoformat()
    return written
