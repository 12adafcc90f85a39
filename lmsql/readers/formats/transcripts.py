"""Interviews, hearings and scripts as people type them: a speaker's label opens each turn.

There is no standard, so the file is read in whichever style of label it has most of.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from lmsql.core.errors import LmsqlError, option
from lmsql.readers.formats.turns import (
    FIELDS,
    Said,
    clock,
    is_name,
    may_be_name,
    seconds_of,
    speakers_of,
    without_directions,
)

_CLOCK = r"[0-9]{1,2}:[0-9]{1,2}(?::[0-9]{1,2})?"
_PRECISE = rf"{_CLOCK}(?:[.,-][0-9]{{1,3}})?"
_STAMP = rf"[\[(#]?{_PRECISE}(?: ?(?:-->|[-–]) ?{_PRECISE})?[\])#]?"
_NAME = r"(?P<bracket>\[)?(?P<name>[^\W\d_][^:：\[\]\t]{0,59}?)(?(bracket)\])"
# `ADA. Yes`, `MRS. LEE (softly). Yes`
_IN_CAPITALS = (
    r"(?P<name>(?:(?i:mrs?|ms|dr|capt|col|gen|prof|rev|st)\. ){0,2}(?!(?:MRS?|DR)\.)"
    r"[A-ZÀ-Þ][A-ZÀ-Þ'’ -]{0,40}?[0-9]?)(?:\.(?:\s|$)|(?<=[A-ZÀ-Þ]{2})(?= [(\[]))"
)
_MANNER = re.compile(r"\A\s*(?:\([^()]{1,1000}\)|\[[^\[\]]{1,1000}\])[.:]?")
_OPENS_IN_CAPITALS = re.compile(r"\n[ \t]*[A-ZÀ-Þ]{2}[A-ZÀ-Þ'’ -]{0,40}[.(\[]")
_NUMERAL_OR_INITIAL = re.compile(r"[IVXLCDM]+|.")
_ONLY_STAMP = re.compile(_STAMP)
# Each style of label, and how often a name needs it to be a speaker's.
_STYLES = [
    # `Ada: Yes`, `[00:01] Ada: Yes`, `Ada (00:01): Yes`, `Ada: [00:01] Yes`
    (
        rf"(?:{_STAMP}[\s-]{{0,9}}|[0-9]{{1,4}}\.?\s{{1,9}}|>> ?)?{_NAME}(?:\s{{1,9}}{_STAMP})?\s?"
        rf"(?::(?![0-9/])|：)(?:\s{{0,9}}(?=[\[(#]){_STAMP})?",
        1,
    ),
    (rf"{_NAME}[\s-]{{1,20}}{_STAMP}$", 1),  # `Ada  0:01`, with the words below
    (rf"{_STAMP}[\s-]{{1,20}}{_NAME}(?<![.!?,])$", 2),
    (_IN_CAPITALS, 1),
    (rf"{_NAME}\t", 2),
    (rf"{_NAME}(?<![.!?,;])$", 2),  # A name alone, as in a table's cell
]
_LINE_END = re.compile(r"\r{0,2}\n|\r")
_FIELD = re.compile(r"([^:]{1,40}):")
_FIELD_OR_ROLE = {"author", "subject"}
_SAMPLE = 8000
_SAMPLE_OF_A_PLAY = 40_000  # It may have a preface.
_WRAPPED = 50
_LONGEST_FIELD = 80


class _Label(NamedTuple):
    line: int
    name: str
    end: int  # Where in its line the words begin.


def seems_transcript(text: str) -> bool:
    """Whether its opening has several speakers, who return, and say most of it."""
    if text.count(":", 0, _SAMPLE) + text.count("：", 0, _SAMPLE) < 3:
        return False
    lines = _lines(text[:_SAMPLE])
    labels = max((_labels(lines, *style) for style in _STYLES[:2]), key=len)
    # A table of contents has colons too, and is often in capitals.
    labels = [label for label in labels if not lines[label.line][label.end :].isupper()]
    names = {label.name for label in labels}
    if len(names) < 2 or len(labels) < 1.3 * len(names):
        return False
    before = sum(map(len, lines[: labels[0].line]))
    spanned = sum(map(len, lines[labels[0].line : labels[-1].line + 1]))
    return spanned > before and 4 * spanned > sum(map(len, lines))


def seems_script(text: str, speeches: int) -> bool:
    """Whether its opening has so many speeches after a name in capitals, mostly close together."""
    if len(_OPENS_IN_CAPITALS.findall(text, 0, _SAMPLE_OF_A_PLAY)) < speeches - 1:
        return False
    lines = _lines(text[:_SAMPLE_OF_A_PLAY])
    labels = [
        label
        for label in _labels(lines, _IN_CAPITALS, 1)
        if not _NUMERAL_OR_INITIAL.fullmatch(label.name)
        and not lines[label.line][label.end :].isupper()
    ]
    replies = sum(a.name != b.name and b.line - a.line < 12 for a, b in pairwise(labels))
    names, count = len({label.name for label in labels}), len(labels)
    return count >= max(speeches, 1.3 * names) and replies >= max(names, count / 2)


def stretches_of(text: str, name: str) -> list[Said]:
    lines = _lines(text)
    labels = max((_labels(lines, *style) for style in _STYLES), key=len)
    if not labels and text.strip():
        raise LmsqlError(
            f"Cannot read {name} as a transcript: no line opens with a speaker's label. "
            f"Write one as in 'Ada: Hello', or leave {option('input_format')} out."
        )
    return list(_stretches(lines, labels))


def _lines(text: str) -> list[str]:
    return [line.strip() for line in _LINE_END.split(text)]


def _labels(lines: list[str], style: str, least: int) -> list[_Label]:
    matches = enumerate(map(re.compile(style).match, lines))
    start = _after_header(lines)
    found = [_Label(at, m["name"].strip(), m.end()) for at, m in matches if m and at >= start]
    # Where speeches stand apart, a name that opens a later line belongs to a stage direction.
    apart = [label for label in found if not (label.line and lines[label.line - 1])]
    if style == _IN_CAPITALS and len(apart) > 0.8 * len(found):
        found = apart
    uses = Counter(label.name.casefold() for label in found)

    def is_speaker(label: _Label) -> bool:
        if uses[label.name.casefold()] > 1:
            is_code = re.fullmatch(r"\w+(?: \d+)?", label.name) and may_be_name(label.name)
            return bool(is_code) or is_name(label.name) or label.name.lower() in _FIELD_OR_ROLE
        # A lone one may be a word of a wrapped sentence.
        above = lines[label.line - 1] if label.line > start else ""
        runs_on = len(above) >= _WRAPPED and (above[-1].isalnum() or above[-1] == ",")
        return least == 1 and not runs_on and is_name(label.name)

    return list(filter(is_speaker, found))


def _after_header(lines: list[str]) -> int:
    """Beside `Date: 3 May`, the line `Interviewer: Ada Stone` is a field too, and no turn."""
    end, has_field = 0, False
    fields = [(at, field) for at, line in enumerate(lines[:60]) if (field := _FIELD.match(line))]
    uses = Counter(field[1] for _, field in fields)
    for at, field in fields:
        value = lines[at][field.end() :].strip()
        if uses[field[1]] == 1 and FIELDS.fullmatch(field[1].strip()):
            end, has_field = at + 1, True
        elif len(value) > _LONGEST_FIELD or not is_name(value) or value.endswith((".", "?", "!")):
            break
        elif has_field and not lines[end:at].count(""):
            end = at + 1
    return end


def _stretches(lines: list[str], labels: list[_Label]) -> Iterator[Said]:
    speakers = speakers_of(label.name for label in labels)
    edges = [*(label.line for label in labels), len(lines)]
    yield Said(_words(lines[: edges[0]]), None)
    for label, (first, end) in zip(labels, pairwise(edges), strict=True):
        line = lines[first]
        # A time may have a line of its own, above the label or below it.
        beside = [*lines[max(0, first - 1) : first], *lines[first + 1 : min(first + 2, end - 1)]]
        stamps = " ".join([line[: label.end], *filter(_ONLY_STAMP.fullmatch, beside)])
        time = clock(seconds_of(found[0])) if (found := re.search(_CLOCK, stamps)) else None
        text = "\n".join([line[label.end :], *lines[first + 1 : end]])
        # After a colon, brackets may hold what was said.
        if line[: label.end].rstrip(". ").endswith(label.name):
            text = _MANNER.sub("", text)
        yield Said(_words(text.split("\n")), {"speaker": speakers[label.name], "time": time})


def _words(lines: list[str]) -> str:
    """The first line stays even if it is only a time, since `10:30` may be an answer."""
    kept = [*lines[:1], *(line for line in lines[1:] if not _ONLY_STAMP.fullmatch(line))]
    return "\n".join(line.strip() for line in without_directions("\n".join(kept)).split("\n"))
