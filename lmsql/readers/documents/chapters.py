"""Where a book's chapters start."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from lmsql.readers.documents.headings import Kind, Numbered, numbered, title_number
from lmsql.readers.formats.content import BETWEEN_PARAGRAPHS, Content
from lmsql.tokenize.spaces import BLANK, LINE_END

# The characters that a table of contents may have under each entry: usually, and at most.
_SUMMARY = 600
_SYNOPSIS = 3000
# The characters that a numbered title usually needs under it, not to be an item of a list.
_PAGE = 600
_SHORT_LINE = 40

_LINE = re.compile(r"[^\r\n]+")
_AFTER_BLANK_LINE = re.compile(rf"{LINE_END}[^\S\r\n]*{LINE_END}\Z")
_AFTER_SENTENCE = re.compile(r"[.!?…。！？][\"'”’»」』)]*\s*\Z")
_NEXT_LINE = re.compile(rf"{LINE_END}([^\r\n]+)")
_BACK_MATTER = re.compile(
    r"(?<![^\r\n])[ \t]*(?i:epilog(?:ue|o)?|épilogue|эпилог|afterword|appendix)\.?[ \t]*(?![^\r\n])"
)
_NO_CHAPTER = re.compile(
    r"(?:table of )?contents\W*|table des matières|inhalt(?:sverzeichnis)?|содержание|оглавление|"
    r"目[录錄次]|(?-i:by(?: .*)?)",
    re.IGNORECASE,
)

# Where a section starts, and its heading.
_Start = tuple[int, str | None]


@dataclass(frozen=True, slots=True)
class Heading:
    start: int
    end: int
    level: int = 0  # 0 unless the format marks it.


@dataclass(frozen=True, slots=True)
class Section:
    """A chapter, or what comes before the first or after the last."""

    label: str
    chapter: int | None
    heading: str | None
    text: str


@dataclass(frozen=True, slots=True)
class _Entry:
    heading: Heading
    said: Numbered
    following: int  # The characters up to the next heading of its kind.


def sections_of(text: str, content: Content, removed: int) -> list[Section]:
    """By the chapters or headings that a format marks. `text` lacks `removed` first characters."""
    shifted = ((max(0, c.start - removed), c.end - removed, c.heading) for c in content.chapters)
    if stated := [each for each in shifted if each[0] < min(each[1], len(text))]:
        back = text[stated[-1][1] :].lstrip(BLANK)
        starts = [(start, heading) for start, _, heading in stated]
        return _divided(text, starts, (len(text) - len(back), None) if back else None)
    marked, start = [], -removed
    for paragraph in content.paragraphs:
        end = start + len(paragraph.text)
        if paragraph.level and start >= 0 and end <= len(text):
            marked.append(Heading(start, end, paragraph.level))
        start = end + len(BETWEEN_PARAGRAPHS)
    return sections(text, marked)


def sections(text: str, marked: Sequence[Heading]) -> list[Section]:
    """Joined, their texts are `text`. The list is empty if there are no chapters."""
    if not (headings := _chapter_headings(text, marked)):
        return []
    starts = [(heading.start, _wording(text, heading)) for heading in headings]
    back = _BACK_MATTER.search(text, headings[-1].end)
    if back and text[headings[-1].end : back.start()].strip():
        return _divided(text, starts, (back.start(), back[0].strip()))
    return _divided(text, starts, None)


def _divided(text: str, chapters: Sequence[_Start], back: _Start | None) -> list[Section]:
    """What lies between two chapters stays with the earlier."""
    marks: list[tuple[int, str, int | None, str | None]] = [
        (start, str(number), number, heading) for number, (start, heading) in enumerate(chapters, 1)
    ]
    if text[: marks[0][0]].strip(BLANK):
        marks.insert(0, (0, "front", None, None))
    if back:
        marks.append((back[0], "back", None, back[1]))
    edges = [0, *(mark[0] for mark in marks[1:]), len(text)]
    return [Section(*mark[1:], text[edges[i] : edges[i + 1]]) for i, mark in enumerate(marks)]


def _chapter_headings(text: str, marked: Sequence[Heading]) -> list[Heading]:
    """The surest sign that the book has decides."""
    lines = [Heading(*line.span()) for line in _LINE.finditer(text) if numbered(line[0])]
    in_markup = _entries(text, marked)
    in_text = [entry for entry in _entries(text, lines) if _is_heading(text, entry)]
    highest, numerals = _highest_level(text, marked), _counting(in_markup)
    # Numerals between higher headings number the sections of a chapter.
    if numerals and any(
        h.level < numerals[0].level and h.start > numerals[0].start for h in highest
    ):
        numerals = []
    faint = [
        _of_kind(in_text, Kind.CANTO),
        _counting(in_text),
        _counting(in_text, Kind.POEM),
        _numbered_titles(text),
        _of_kind(in_text, Kind.PART),
    ]
    signs = [
        _chapters(in_markup),
        _chapters(in_text),
        numerals,
        highest,
        # Those that start late divide only the last story or poem of a collection.
        *(each for each in faint if each and each[0].start < max(len(text) / 2, _SYNOPSIS)),
    ]
    return next((headings for headings in signs if len(headings) > 1), signs[0] or signs[1])


def _entries(text: str, headings: Sequence[Heading]) -> list[_Entry]:
    """The numbered headings, less those in a table of contents."""
    found = [
        (heading, said)
        for heading in headings
        if (said := numbered(" ".join(text[heading.start : heading.end].splitlines()), True))
    ]
    kept: list[_Entry] = []
    for kind in Kind:
        peers = (kind, Kind.CHAPTER) if kind is Kind.LETTER else (kind,)
        alike = [(heading, said) for heading, said in found if said.kind in peers]
        ends = [*(heading.start for heading, _ in alike[1:]), len(text)]
        entries = [
            _Entry(heading, said, len(text[heading.end : end].strip()))
            for (heading, said), end in zip(alike, ends, strict=False)
            if said.kind is kind
        ]
        runs = list(_runs(entries))
        longest = max(map(_usual_length, runs), default=0)
        kept += [each for run in runs if not _is_contents(run, longest, len(text)) for each in run]
    return sorted(kept, key=lambda entry: entry.heading.start)


def _runs(entries: list[_Entry]) -> Iterator[list[_Entry]]:
    """Split wherever the numbering starts again."""
    run: list[_Entry] = []
    last = -1
    for entry in entries:
        if (number := entry.said.number) is not None:
            if number <= last:
                yield run
                run = []
            last = number
        run.append(entry)
    if run:
        yield run


def _usual_length(run: list[_Entry]) -> int:
    return median_low(entry.following for entry in run)


def _is_contents(run: list[_Entry], longest: int, size: int) -> bool:
    """Its entries have little under them, beside the same headings elsewhere or the whole book."""
    usual = _usual_length(run)
    is_sliver = len(run) > 2 and run[-1].heading.start - run[0].heading.start < size / 50
    if usual < _SYNOPSIS and 20 * usual < longest and run[-1].heading.start < size / 10:
        return True
    return usual == 0 or (usual < _SUMMARY and (5 * usual < longest or is_sliver))


def _is_heading(text: str, entry: _Entry) -> bool:
    return _stands_out(text, entry.heading.start, entry.said.kind is Kind.NUMERAL)


def _stands_out(text: str, start: int, needs_blank_line: bool = False) -> bool:
    """A line of wrapped prose may start with "Chapter 3." or hold only a number."""
    before = text[max(0, start - 200) : start]
    if not before.strip() or _AFTER_BLANK_LINE.search(before):
        return True
    if needs_blank_line:
        return False
    # Some books have no blank lines; a heading then follows a sentence, or a short line.
    previous = before.splitlines()[-1]
    return bool(_AFTER_SENTENCE.search(previous)) or len(previous) < _SHORT_LINE


def _of_kind(entries: list[_Entry], kind: Kind) -> list[Heading]:
    return [entry.heading for entry in entries if entry.said.kind is kind]


def _chapters(entries: list[_Entry]) -> list[Heading]:
    """Letters count before the first chapter. Later ones are quoted in a chapter."""
    chapters = _of_kind(entries, Kind.CHAPTER)
    letters = _of_kind(entries, Kind.LETTER)
    return [each for each in letters if not chapters or each.start < chapters[0].start] + chapters


def _counting(entries: list[_Entry], kind: Kind = Kind.NUMERAL) -> list[Heading]:
    """Bare numerals and poems count only where they go 1, 2, 3…, though one may be missing."""
    runs: list[list[Heading]] = []
    last = 0
    for entry in entries:
        if entry.said.kind is kind and (number := entry.said.number):
            if number == 1:
                runs.append([])
            if number == 1 or (runs and 0 < number - last <= 2):
                runs[-1].append(entry.heading)
                last = number
    headings = [heading for run in runs if len(run) > 1 for heading in run]
    highest = min((heading.level for heading in headings), default=0)
    return [heading for heading in headings if heading.level == highest]


def _numbered_titles(text: str) -> list[Heading]:
    """Lines such as `1. The Red Door` that count from 1, with a page or so under each."""
    headings: list[Heading] = []
    for run in _counted_runs(text):
        under = [after.start - heading.end for heading, after in pairwise(run)]
        is_inside_a_chapter = headings and run[0].start < headings[-1].start
        if under and median_low(under) >= _PAGE and not is_inside_a_chapter:
            headings += run
    return headings


def _counted_runs(text: str) -> list[list[Heading]]:
    """Numbered titles, sorted into runs of 1, 2, 3… A list may interrupt a run of chapters."""
    runs: list[list[Heading]] = []
    # By the number that they await: the latest run, and all that are not so far lists.
    latest: dict[int, list[Heading]] = {}
    spread: defaultdict[int, list[list[Heading]]] = defaultdict(list)
    for line in _LINE.finditer(text):
        if not (number := title_number(line[0])) or not _stands_out(text, line.start()):
            continue
        # A numbered paragraph goes on in the next line.
        following = _NEXT_LINE.match(text, line.end())
        if following and following[1].strip() and len(line[0]) > _SHORT_LINE:
            continue
        if number == 1:
            runs.append([])
            latest[1] = runs[-1]
        near, far = latest.pop(number, None), next(reversed(spread[number]), None)
        is_far = not near or line.start() - near[-1].end >= _PAGE
        run = far if far and is_far else near
        if run is None:
            continue
        if run is far:
            spread[number].pop()
        if not run or line.start() - run[-1].end >= _PAGE:
            spread[number + 1].append(run)
        latest[number + 1] = run
        run.append(Heading(*line.span()))
    return runs


def _highest_level(text: str, marked: Sequence[Heading]) -> list[Heading]:
    """A level with one heading is the title's, and parts yield to the headings under them."""
    named = [each for each in marked if not _NO_CHAPTER.fullmatch(_wording(text, each))]
    parts = set(_of_kind(_entries(text, named), Kind.PART))
    for headings in ([each for each in named if each not in parts], named):
        counts = Counter(heading.level for heading in headings)
        if levels := [level for level, count in counts.items() if count > 1]:
            return [heading for heading in headings if heading.level == min(levels)]
    return []


def _wording(text: str, heading: Heading) -> str:
    """With the title in capitals that may continue it on the next lines."""
    end = heading.end
    while (line := _NEXT_LINE.match(text, end)) and line[1].isupper():
        if line.end() > heading.end + _SUMMARY:
            break
        end = line.end()
    return " ".join(text[heading.start : end].split())
