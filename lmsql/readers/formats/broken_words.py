"""Words that a printer broke at a line's end, as OCR leaves them: `govern-` above `ment`."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

HYPHENS = "-‐¬⸗\xad"
# A word is sought whole among so many characters.
_WINDOW = 5_000_000
_BLOCK = 1 << 20
# Print breaks a word every few lines, and most of those occur whole too. Typed text ends fewer
# lines in a hyphen, and nearly always that of a compound.
_LINES_A_BREAK = 200
_BREAKS_A_JOIN = 8

_LETTERS = r"[^\W\d_]"
_BREAK = re.compile(rf"([-‐¬⸗])[ \t]{{0,9}}(?:\r?\n|\r)(?:\r?\n?\f)?[ \t]{{0,40}}(?={_LETTERS})")
_WORD = re.compile(rf"{_LETTERS}+")
_COMPOUND = re.compile(rf"(?<!{_LETTERS})(?=({_LETTERS}++[-‐]{_LETTERS}+))")
_LONGEST_HALF = 60


def seems_hyphenated(opening: str) -> bool:
    """For the first block of a plain text."""
    lines = opening.count("\n") or opening.count("\r")
    ends = sum(opening.count(mark + end) for mark in "-‐¬⸗" for end in ("\n", "\r", " \n", " \r"))
    if not ends or ends * _LINES_A_BREAK < lines:  # Most texts are spared the patterns.
        return False
    breaks = sum(opening[at.start() - 1].isalpha() for at in _BREAK.finditer(opening, 1))
    return breaks * _LINES_A_BREAK >= lines and 0 < breaks <= _BREAKS_A_JOIN * mended(opening)[1]


def mended(text: str) -> tuple[str, int]:
    """With each broken word joined that it also has whole, more often than with a hyphen; and how
    many those were. `¬` marks nothing but a break.
    """
    if not _BREAK.search(text):
        return text, 0
    written = Counter(text.lower().split())
    whole: Counter[str] = Counter()
    for each, count in written.items():
        for word in _WORD.findall(each):
            whole[word] += count
        for word in _COMPOUND.findall(each):
            whole[word.replace("‐", "-")] += count
    joined = 0

    def mend(found: re.Match[str]) -> str:
        nonlocal joined
        start, end = found.span()
        before = _WORD.match(text[max(0, start - _LONGEST_HALF) : start][::-1])
        after = _WORD.match(text, end, end + _LONGEST_HALF)
        if not (before and after):
            return found[0]
        first, second = before[0][::-1].lower(), after[0].lower()
        if found[1] != "¬" and whole[first + second] <= whole[f"{first}-{second}"]:
            return found[0]
        joined += 1
        return ""

    return _BREAK.sub(mend, text), joined


def unbroken(blocks: Iterable[str], tell: Callable[[], None]) -> Iterator[str]:
    """The text as `mended` gives it, a window at a time. `tell` is called if that changed it."""
    joined = 0
    for text, count in map(mended, _windows(blocks)):
        joined += count
        yield from (text[at : at + _BLOCK] for at in range(0, len(text), _BLOCK))
    if joined:
        tell()


def _windows(blocks: Iterable[str]) -> Iterator[str]:
    """Divided at spaces that lie inside no broken word."""
    held: list[str] = []
    size = 0
    for block in blocks:
        if size >= _WINDOW and (space := re.search(r"(?<=\w) ", block)):
            yield "".join([*held, block[: space.start()]])
            held, size, block = [], 0, block[space.start() :]
        held.append(block)
        size += len(block)
    yield "".join(held)
