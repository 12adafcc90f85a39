"""How a run of tokens that is longer than a network can read is divided."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

# A batch's logits take 4 bytes for each of its tokens and each outcome.
_BATCH_TOKENS = 512


@dataclass(frozen=True)
class Window:
    """Places in a list of tokens. From `start` they are read, and from `first` also predicted."""

    start: int
    first: int
    stop: int

    @property
    def length(self) -> int:
        """How many tokens the network reads. The last is only predicted."""
        return self.stop - self.start - 1


def sliding(start: int, stop: int, size: int) -> Iterator[Window]:
    """Windows that predict every token after the first, once. Each moves on by half its size."""
    first = start + 1
    while first < stop:
        window = Window(start, first, min(start + size + 1, stop))
        yield window
        start, first = start + size // 2, window.stop


def batched(windows: Iterable[Window]) -> Iterator[list[Window]]:
    """Windows of like length go together, so that little is padding. The longest leads each."""
    batch: list[Window] = []
    for window in sorted(windows, key=lambda each: -each.length):
        if batch and (len(batch) + 1) * batch[0].length > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(window)
    if batch:
        yield batch
