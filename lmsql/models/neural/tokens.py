"""Between lmsql's ids and a network's own tokens. A subword's id is its token + FIRST_WORD."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lmsql.core.symbols import BOS, EOS, FIRST_WORD, UNK

Ids = NDArray[np.int64]
Numbers = NDArray[np.float64]

# The token for <UNK>, where a tokenizer has none.
NO_TOKEN = -1


@dataclass(frozen=True)
class Symbols:
    """The network's token for each symbol."""

    bos: int
    eos: int
    unk: int

    def tokens(self, ids: Ids) -> Ids:
        symbols = [ids == BOS, ids == EOS, ids == UNK]
        return np.select(symbols, [self.bos, self.eos, self.unk], ids - FIRST_WORD)

    def history(self, ids: Sequence[int], ends: Sequence[int]) -> tuple[int, ...]:
        """What the network reads of some ids: it starts afresh at each of `ends`."""
        starts = [place for place, id_ in enumerate(ids) if id_ in ends]
        read = [BOS, *ids[starts[-1] + 1 :]] if starts else ids
        tokens = self.tokens(np.array(read, np.int64))
        # It gives nothing before it has read a token.
        return tuple(tokens[tokens != NO_TOKEN].tolist()) or (self.bos,)

    def by_outcome(self, by_token: Numbers, outcomes: Ids) -> Numbers:
        """Distributions over the sorted ids. <UNK> takes the tokens that stand for no other."""
        unknown = outcomes == UNK
        rest = np.ones(by_token.shape[1], bool)
        rest[self.tokens(outcomes[~unknown])] = False
        found = by_token[:, self.tokens(outcomes)]
        found[:, unknown] = by_token[:, rest].sum(1, keepdims=True)
        # A line break that stands for <EOS> is no longer a word.
        found[:, outcomes == self.eos + FIRST_WORD] = 0
        return found
