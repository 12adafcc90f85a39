"""The words of SubRip (.srt) and WebVTT (.vtt) subtitles, without their times and styling."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lmsql.core.errors import LmsqlError, option
from lmsql.readers.formats.content import Content, LeftOut, Paragraph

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


@dataclass
class _Cue:
    start: float
    end: float
    lines: list[str] = field(default_factory=list)


def read_subtitles(markup: str, name: str) -> Content:
    # Automatic captions time each word, and show each line again above the next.
    rolls = bool(_WORD_TIME.search(markup))
    paragraphs: list[list[str]] = []
    left_out, last_line, last_end = set(), None, 0.0
    for cue in _cues(markup, name):
        text = html.unescape(_STYLING.sub("", _LINE_BREAK.sub("\n", "\n".join(cue.lines))))
        lines = [line for each in text.split("\n") if (line := each.strip())]
        if rolls and lines[:1] == [last_line]:
            left_out.add(LeftOut.REPEATS)
            del lines[0]
        if lines:
            if not paragraphs or (cue.start - last_end > _PAUSE and not lines[0][0].islower()):
                paragraphs.append([])
            paragraphs[-1].append(" ".join(lines))
            last_line, last_end = lines[-1], cue.end
    return Content([Paragraph("\n".join(cues)) for cues in paragraphs], left_out=left_out)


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


def _seconds(clock: str, fraction: str | None) -> float:
    parts = reversed(clock.split(":"))
    return sum(int(part) * 60.0**n for n, part in enumerate(parts)) + float(f"0.{fraction or 0}")
