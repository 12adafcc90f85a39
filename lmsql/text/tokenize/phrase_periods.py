"""The stops inside listed expressions, at which no sentence ends."""

import re
from collections import defaultdict
from collections.abc import Iterable

_STOP = re.compile(r"[.!?…。！？]+")
_SPACE = re.compile(r"\s+")
# Phrases are found by this many characters before a stop, so that thousands cost no more than one.
_KEY = 4
_LOOSE = str.maketrans("İı’ʼ", "ii''")


class PhraseStops:
    def __init__(self, phrases: Iterable[tuple[str, str | None]]) -> None:
        self._around: dict[str, set[tuple[str, str]]] = defaultdict(set)
        self._reach = 0
        for expression, canonical in phrases:
            # A canonical spelling that is not itself listed may still close a sentence.
            for spelling in map(loosely, (expression, (canonical or "").rstrip(".!?"))):
                for stop in _STOP.finditer(spelling):
                    head, tail = spelling[: stop.end()], spelling[stop.end() :]
                    self._around[head[-_KEY:]].add((head, tail))
                    # The text may have a line end and an indent for each space.
                    self._reach = max(self._reach, len(spelling) + 40)

    def cover(self, text: str, end: int) -> bool:
        """Whether the stop that ends at this offset belongs to a phrase."""
        if not self._around:
            return False
        before = loosely(text[max(0, end - self._reach) : end])
        after = loosely(text[end : end + self._reach])
        return any(
            before.endswith(head)
            and after.startswith(tail)
            and not before.removesuffix(head)[-1:].isalnum()
            and not (tail[-1:].isalnum() and after.removeprefix(tail)[:1].isalnum())
            for length in range(1, _KEY + 1)
            for head, tail in self._around.get(before[-length:], ())
        )


def loosely(text: str) -> str:
    """Spelt so that case, apostrophes and spacing do not matter, in any language."""
    return _SPACE.sub(" ", text.translate(_LOOSE).lower())
