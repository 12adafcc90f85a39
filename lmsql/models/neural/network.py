"""A network of `transformers`: loading it from files, and running it on the CPU.

Only the library's own classes are ever run. Tokens here are the network's ids, and not lmsql's.
"""

import inspect
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from safetensors.torch import load_file
from transformers.models.auto import modeling_auto

from lmsql.core.errors import LmsqlError
from lmsql.core.notices import counted
from lmsql.core.symbols import BOS, EOS, FIRST_WORD, UNK
from lmsql.models.neural.repository import EXAMPLE

# A batch's logits take 4 bytes for each of its tokens and each outcome.
_BATCH_TOKENS = 512

Ids = NDArray[np.int64]
Numbers = NDArray[np.float64]

# The token for <UNK>, where a tokenizer has none.
NO_TOKEN = -1

# By these a config can name code or kernels to download, or other files of weights.
_NEVER_READ = ("auto_map", "implementation", "transformers_weights")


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


def read_config(path: Path, label: str) -> Any:
    """It refuses what a config.json alone shows to be unusable."""
    with load_errors(label):
        written = json.loads(path.read_bytes())
        kind = written.get("model_type")
        if kind not in transformers.CONFIG_MAPPING:
            if "auto_map" in written:
                raise LmsqlError(
                    f"{label} needs code from its own repository, which lmsql never runs. Name a "
                    "model that transformers itself supports, or upgrade transformers."
                )
            raise LmsqlError(
                f"transformers {transformers.__version__} does not know the model_type of {label}, "
                f"{kind!r}. Check its config.json, or upgrade transformers."
            )
        config = transformers.CONFIG_MAPPING[kind].from_dict(_harmless(written))
        _class_name(config, label)
        if written.get("quantization_config"):
            raise LmsqlError(f"{label} is quantized. Name the model that it was made from.")
        return config


def not_causal(label: str, cause: str) -> LmsqlError:
    return LmsqlError(
        f"{label} is not a causal language model: {cause}. Name one that predicts each token from "
        f"those before it, such as {EXAMPLE}."
    )


def _class_name(config: Any, label: str) -> str:
    """A multimodal class that is given only text runs the causal model inside it."""
    kind, classes = config.model_type, config.architectures or []
    causal: str | None = modeling_auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES.get(kind)
    if causal and (not classes or any(_may_be(causal, each) for each in classes)):
        return causal
    multimodal: str | None = modeling_auto.MODEL_FOR_MULTIMODAL_LM_MAPPING_NAMES.get(kind)
    if multimodal and multimodal in (classes or [multimodal]) and not config.is_encoder_decoder:
        return multimodal
    raise not_causal(label, f"it is a {classes[0] if classes else kind}")


def _may_be(causal: str, architecture: str) -> bool:
    """Classes get renamed, as LLaMAForCausalLM was."""
    return architecture == causal or architecture.endswith(("ForCausalLM", "LMHeadModel"))


def _harmless(settings: Any) -> Any:
    if not isinstance(settings, dict):
        return settings
    kept = (key for key in settings if not any(part in key for part in _NEVER_READ))
    return {key: _harmless(settings[key]) for key in kept}


@lru_cache(maxsize=2)
def load_module(config_file: Path, weights: tuple[Path, ...], label: str) -> Any:
    """From a warehouse's files, which never change, so it is kept for the next call."""
    config = read_config(config_file, label)
    with load_errors(label):
        kind = getattr(transformers, _class_name(config, label))
        module, found = kind.from_pretrained(
            None,
            config=config.get_text_config() if kind.config_class is not type(config) else config,
            state_dict={name: each for path in weights for name, each in load_file(path).items()},
            dtype=torch.float32,
            local_files_only=True,
            output_loading_info=True,
        )
    if missing := sorted(found["missing_keys"]):
        raise LmsqlError(
            f"The weights of {label} lack {counted(len(missing), 'tensor')}, such as {missing[0]}, "
            "which would be left random. Name a whole causal language model."
        )
    return module.eval()


@contextmanager
def load_errors(label: str) -> Iterator[None]:
    """Silences `transformers`, which fails in many ways on a damaged file."""
    logging: Any = transformers.utils.logging
    verbosity, has_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity(logging.CRITICAL)
    logging.disable_progress_bar()
    try:
        yield
    except LmsqlError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise LmsqlError(
            f"Cannot load {label}: {cause}. Check that its config.json and its weights are whole, "
            "and belong together."
        ) from error
    finally:
        logging.set_verbosity(verbosity)
        if has_bars:
            logging.enable_progress_bar()
