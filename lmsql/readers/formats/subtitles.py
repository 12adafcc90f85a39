"""SubRip (.srt) and WebVTT (.vtt) subtitles as turns, without their times, styling and labels."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from lmsql.core.errors import LmsqlError, option
from lmsql.readers.formats.content import Content, LeftOut
from lmsql.readers.formats.turns import (
    Said,
    clock,
    content_of,
    is_name,
    may_be_name,
    seconds_of,
    speakers_of,
    without_directions,
)

# A sentence may run on through several cues, but seldom across so many seconds of silence.
_PAUSE = 2

_TIME = r"((?:[0-9]{1,4}:)?[0-9]{1,2}:[0-9]{1,2})(?:[,.:]([0-9]{1,6}))?"
_TIMING = re.compile(rf"{_TIME}[ \t]*(?:--?|[–—])[ ]?>[ \t]*{_TIME}")
_WORD_TIME = re.compile(rf"<{_TIME}>")
# A pronunciation; a tag; a time; an override such as {\an8}.
_STYLING = re.compile(
    r"<rt>[^<]*|</?(?:[biusvc]|font|lang|ruby|rt|span|em|strong)(?:[ .][^<>]*)?>|<[0-9:.]{5,}>|"
    r"\{\\[^{}]*\}|\{/?[biu]\}",
    re.IGNORECASE,
)
_LINE_BREAK = re.compile(r"<br ?/?>|\\N", re.IGNORECASE)
_VTT_BLOCK = re.compile(r"(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)? ([^<>\n]*)>")
# Until its label is read, a voice is kept between two of these, which no text has.
_VOICED = "\0"
# A dash or `>>` says that someone else speaks. Zoom and Whisper write the name and a colon.
_CHANGE = re.compile(r">>+\s*|[-–—]\s*(?=[^\d\s-])")
_LABEL = re.compile(r"\[?([^:：\[\]\0]{1,60}?)\]?\s?(?::(?:\s+|$)|：)")


@dataclass
class _Cue:
    start: float
    end: float
    lines: list[str] = field(default_factory=list)


@dataclass
class _Turn:
    speaker: str | None
    start: float
    parts: list[str] = field(default_factory=list)


def read_subtitles(markup: str, name: str) -> Content:
    """A speaker goes on, through cues that name no one, until another is named or marked."""
    left_out: set[LeftOut] = set()
    cues = [_Cue(cue.start, cue.end, _plain(cue.lines)) for cue in _cues(markup, name)]
    cues = [cue for cue in cues if cue.lines]
    if _WORD_TIME.search(markup) or _rolls(cues):
        cues = list(_unrolled(cues, left_out))
    speakers = _labelled(cues)
    turns: list[_Turn] = []
    speaker, is_new, last_end = None, True, 0.0
    for cue in cues:
        gap = "\n"
        for line in cue.lines:
            named, is_marked, words = _parsed(line, speakers, left_out)
            if (named and named != speaker) or (is_marked and not named):
                speaker, is_new = named, True
            if not words:
                continue
            if gap == "\n" and cue.start - last_end > _PAUSE and not words[0].islower():
                gap, is_new = "\n\n", is_new or not speaker
            if is_new:
                turns.append(_Turn(speaker, cue.start))
            turns[-1].parts += [gap, words]
            gap, is_new, last_end = " ", False, cue.end
    said = (Said("".join(t.parts), {"speaker": t.speaker, "time": clock(t.start)}) for t in turns)
    return content_of(said, left_out)


def _plain(lines: list[str]) -> list[str]:
    """Without styling. A voice opens a line."""
    text = _LINE_BREAK.sub("\n", "\n".join(lines)).replace(_VOICED, "")
    text = _STYLING.sub("", _VOICE.sub(f"\n{_VOICED}\\1{_VOICED}", text))
    # A description may run over the line's end.
    text = re.sub(r"\[[^\[\]\0]*\]", lambda found: found[0].replace("\n", " "), text)
    return [line for each in html.unescape(text).split("\n") if (line := each.strip())]


def _shown_again(earlier: list[str], lines: list[str]) -> int:
    """How many of a cue's first lines closed the cue before it. A screen holds few."""
    return next((n for n in range(min(len(lines), 4), 0, -1) if lines[:n] == earlier[-n:]), 0)


def _rolls(cues: list[_Cue]) -> bool:
    """Automatic captions show each line again above the next. Speakers seldom repeat so."""
    pairs = [(_shown_again(a.lines, b.lines), len(b.lines)) for a, b in pairwise(cues)]
    scrolled = sum(0 < again < lines for again, lines in pairs)
    repeats = sum(again > 0 for again, _ in pairs)
    return repeats > 1 and 2 * scrolled > sum(lines > 1 for _, lines in pairs)


def _unrolled(cues: list[_Cue], left_out: set[LeftOut]) -> Iterator[_Cue]:
    for earlier, cue in pairwise([_Cue(0, 0), *cues]):
        if again := _shown_again(earlier.lines, cue.lines):
            left_out.add(LeftOut.REPEATS)
        if lines := cue.lines[again:]:
            yield _Cue(cue.start, cue.end, lines)


def _labelled(cues: list[_Cue]) -> dict[str, str]:
    """The speaker that each label names. The fewer cues have one, the more it must look a name."""

    def label(line: str) -> str | None:
        change = _CHANGE.match(line)
        found = _LABEL.match(line, change.end() if change else 0)
        return found[1] if found and may_be_name(found[1]) else None

    first = [label(cue.lines[0]) for cue in cues]
    count = len(first) - first.count(None)
    is_meeting = count > 1 and count > 0.8 * len(first)
    is_labelled = 2 * count > len(first) or (count > 1 and first[0] is not None)
    every = filter(None, (label(line) for cue in cues for line in cue.lines))
    names = [each for each in every if is_name(each) and (is_labelled or each.isupper())]
    return speakers_of([*filter(None, first if is_meeting else []), *names])


def _parsed(
    line: str, speakers: dict[str, str], left_out: set[LeftOut]
) -> tuple[str | None, bool, str]:
    """Whom a line names, whether it marks a change of speaker, and its words."""
    named, is_marked = None, False
    if line.startswith(_VOICED):
        voice, _, line = line[1:].partition(_VOICED)
        named = " ".join(voice.split())
    else:
        if (change := _CHANGE.match(line)) and (line[0] == ">" or not line[change.end()].islower()):
            is_marked, line = True, line[change.end() :]
        if (label := _LABEL.match(line)) and label[1] in speakers:
            named, line = speakers[label[1]], line[label.end() :]
            left_out.add(LeftOut.LABELS)
    if (words := without_directions(line)) != line:
        left_out.add(LeftOut.DESCRIPTIONS)
    return named, is_marked, words.replace(_VOICED, "").strip()


def _cues(markup: str, name: str) -> Iterator[_Cue]:
    """Blank lines are often missing or doubled, so only a line of times opens a cue."""
    is_vtt = markup.lstrip().startswith("WEBVTT")
    cue: _Cue | None = None
    after_blank = in_comment = is_label = is_number = False
    for number, line in enumerate(re.split(r"\r{0,2}\n|\r", markup), 1):
        if not (line := line.strip().lstrip("\ufeff")):
            after_blank, in_comment = True, False
            is_label &= is_number
            continue
        if times := _TIMING.match(line):
            if cue:
                yield _Cue(cue.start, cue.end, cue.lines[: -1 if is_label else None])
            cue = _Cue(_seconds(*times.group(1, 2)), _seconds(*times.group(3, 4)))
            is_label = in_comment = False
        elif "-->" in line and re.match(r"-?[0-9]+:", line):
            raise LmsqlError(
                f"Cannot read {name}: line {number:,} has times that make no sense. "
                "Write them as 00:00:01,000 --> 00:00:03,000."
            )
        elif in_comment or (is_vtt and after_blank and _VTT_BLOCK.match(line)):
            in_comment, is_label = True, False
        elif cue:
            # If times come next, this line is the next cue's number or name.
            is_number = line.isdigit() and (after_blank or not is_vtt)
            is_label = is_number or (is_vtt and after_blank)
            cue.lines.append(line)
        after_blank = False
    if cue:
        yield cue
    elif markup.strip() and not is_vtt:
        raise LmsqlError(
            f"Cannot read {name} as subtitles: no line has times such as 00:00:01,000 --> "
            f"00:00:03,000. Name its format with {option('input_format')}, such as text."
        )


def _seconds(whole: str, fraction: str | None) -> float:
    return seconds_of(whole) + float(f"0.{fraction or 0}")
