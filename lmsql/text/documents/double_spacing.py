"""Hard-wrapped prose with a blank line after every line, which makes a paragraph of each line."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from lmsql.core.errors import option
from lmsql.core.settings import Segment
from lmsql.text.options import Loading
from lmsql.text.sources.finding import Source
from lmsql.text.sources.remarks import Remark
from lmsql.text.tokenize.spaces import LINE_END

_JOINED = Remark(
    "Took out the blank line after every wrapped line of {files}",
    f"{option('input_format', 'text')} leaves them in.",
)
_LEFT = Remark(
    "A blank line follows every wrapped line, so each line counts as a sentence in {files}",
    f"Give {option('double_spaced', True)} to join the lines.",
    warns=True,
)

_TWO_LINE_ENDS = re.compile(rf"{LINE_END}[^\S\r\n]*({LINE_END})")
_FINISHED = re.compile(r"[.!?…。！？؟।][\"'”’»」』)\]]*$")
# How many characters are judged, from the middle of the first block.
_SAMPLE = 8000
# The widths at which prose is wrapped.
_WIDTHS = range(30, 140)


def checked(blocks: Iterable[str], source: Source, loading: Loading) -> tuple[Iterator[str], bool]:
    """The same text, and whether to read it as single-spaced."""
    if (given := loading.options.get("double_spaced")) is not None:
        return iter(blocks), given
    rest = iter(blocks)
    first = next(rest, "")
    joins = False
    if source.slice is None and seems_double_spaced(first, loading):
        joins = loading.tokenizer.mends_files and source.read_as != ".txt"
        source.remarks.add(_JOINED if joins else _LEFT, source.name)
    return chain([first], rest), joins


def seems_double_spaced(opening: str, loading: Loading) -> bool:
    start = max(0, (len(opening) - _SAMPLE) // 2)
    is_harmless = loading.tokenizer.segment is Segment.LINE
    return not is_harmless and _is_double_spaced(opening[start : start + _SAMPLE])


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
