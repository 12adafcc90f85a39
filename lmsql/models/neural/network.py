"""A network of `transformers`, on the CPU. Tokens here are its own ids, and not lmsql's."""

import inspect
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from lmsql.models.neural.tokens import Ids, Numbers
from lmsql.models.neural.windows import Window


@dataclass(frozen=True)
class Memory:
    """What a network worked out for some histories, so that it need not read them again."""

    rows: dict[tuple[int, ...], int]
    cache: Any


@dataclass(frozen=True)
class Network:
    module: Any
    threads: int

    def scores(
        self, tokens: Ids, batch: Sequence[Window], bos: int | None
    ) -> Iterator[tuple[Numbers, Ids]]:
        """For each window: its predictions' probabilities, and how many tokens were likelier.

        A `bos` takes the place of each window's first token.
        """
        longest = batch[0].length
        # No token looks ahead, so padding on the right needs no mask.
        padded = np.zeros((len(batch), longest + 1), np.int64)
        for row, window in enumerate(batch):
            padded[row, : window.length + 1] = tokens[window.start : window.stop]
        if bos is not None:
            padded[:, 0] = bos
        kept = longest + 1 - min(window.first - window.start for window in batch)
        with self._running():
            ids = torch.from_numpy(padded)
            logits = self._forward(ids[:, :-1], kept, use_cache=False).logits[:, -kept:]
            actual = logits.gather(2, ids[:, -kept:, None])
            logs = (actual[:, :, 0] - logits.logsumexp(2)).double().numpy()
            likelier = logits.gt_(actual).sum(2).long().numpy()
        for row, window in enumerate(batch):
            skipped = window.start + longest + 1 - kept
            places = slice(window.first - skipped, window.stop - skipped)
            yield np.exp(logs[row, places]), likelier[row, places]

    def after(
        self, histories: Sequence[tuple[int, ...]], memory: Memory | None = None
    ) -> tuple[Numbers, Memory | None]:
        """A distribution after each of some equally long histories. The memory is used up."""
        # transformers has renamed it, and a network ignores an argument that it does not know.
        name = next(filter(self._takes, ("cache", "past_key_values")), "")
        with self._running():
            if memory and all(each[:-1] in memory.rows for each in histories):
                memory.cache.reorder_cache(torch.tensor([memory.rows[h[:-1]] for h in histories]))
                ids = torch.tensor([each[-1:] for each in histories])
                output = self._forward(ids, 1, use_cache=True, **{name: memory.cache})
            else:
                output = self._forward(torch.tensor(histories), 1, use_cache=True)
            probabilities = output.logits[:, -1].double().softmax(1).numpy()
        cache, rows = getattr(output, name, None), {h: at for at, h in enumerate(histories)}
        return probabilities, Memory(rows, cache) if hasattr(cache, "reorder_cache") else None

    @property
    def outputs(self) -> int:
        return len(self.module.get_output_embeddings().weight)

    def looks_ahead(self) -> bool:
        """Whether a later token changes an earlier prediction, as in BERT."""
        with self._running():
            one, other = self.module(input_ids=torch.tensor([[1, 2], [1, 3]])).logits[:, 0]
            return not torch.allclose(one, other, rtol=1e-4, atol=1e-4)

    def _forward(self, ids: torch.Tensor, kept: int, **options: object) -> Any:
        """Its output has logits for the last `kept` places at least."""
        if self._takes("logits_to_keep"):
            options["logits_to_keep"] = kept
        return self.module(input_ids=ids, **options)

    def _takes(self, argument: str) -> bool:
        return argument in inspect.signature(self.module.forward).parameters

    @contextmanager
    def _running(self) -> Iterator[None]:
        earlier = torch.get_num_threads()
        torch.set_num_threads(self.threads)
        try:
            with torch.inference_mode():
                yield
        finally:
            torch.set_num_threads(earlier)
