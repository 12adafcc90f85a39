"""Hard-wrapped prose with a blank line after every line, which makes a paragraph of each line."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from lmsql.core.settings import Segment
from lmsql.text.options import Loading
from lmsql.text.sources.finding import Source, Tally
from lmsql.text.tokenize.spaces import LINE_END

WARNING = (
    "A blank line follows every wrapped line, so each line counts as a sentence. "
    "Give --double-spaced to join the lines of {}"
)

_TWO_LINE_ENDS = re.compile(rf"{LINE_END}[^\S\r\n]*({LINE_END})")
_FINISHED = re.compile(r"[.!?…。！？؟।][\"'”’»」』)\]]*$")
# How many characters are judged, from the middle of the first block.
_SAMPLE = 8000
# The widths at which prose is wrapped.
_WIDTHS = range(30, 140)


def checked(
    blocks: Iterable[str], source: Source, loading: Loading, suspects: Tally
) -> Iterator[str]:
    """The same text. If it seems to need --double-spaced, its file joins `suspects`."""
    rest = iter(blocks)
    first = next(rest, "")
    start = max(0, (len(first) - _SAMPLE) // 2)
    is_harmless = loading.options.get("double_spaced") or loading.tokenizer.segment is Segment.LINE
    if source.opens and not is_harmless and _is_double_spaced(first[start : start + _SAMPLE]):
        suspects.add(source.name)
    return chain([first], rest)


def single_spaced(blocks: Iterable[str]) -> Iterator[str]:
    """Every two line ends become one, so that a wider gap still parts paragraphs."""
    spaces = ""  # Those that end a block wait for the rest of their run.
    for block in blocks:
        if text := block.rstrip():
            yield _TWO_LINE_ENDS.sub(r"\1", spaces + text)
            spaces = ""
        spaces += block[len(text) :]
    yield _TWO_LINE_ENDS.sub(r"\1", spaces)


def _is_double_spaced(sample: str) -> bool:
    """Unlike verse and one-line paragraphs, wrapped lines stop in mid-sentence at one margin."""
    every = sample.strip().splitlines()
    lines = list(filter(None, map(str.rstrip, every)))
    if len(lines) < 3 or len(lines) > 0.55 * (len(every) + 1):
        return False
    width = sorted(map(len, lines))[len(lines) * 19 // 20]
    # Text that was wrapped by hand, or in a proportional font, has a ragged margin.
    margin = width - max(0, width - 50) // 2
    unfinished = [(a, b.split()[0]) for a, b in pairwise(lines) if not _FINISHED.search(a)]
    full = sum(len(line) + 1 + len(word) > margin for line, word in unfinished)
    continued = sum(not word[0].isupper() for _, word in unfinished)
    return (
        width in _WIDTHS
        and len(unfinished) >= max(2, len(lines) / 4)
        and full >= 0.7 * len(unfinished)
        and continued >= 0.5 * len(unfinished)
    )
