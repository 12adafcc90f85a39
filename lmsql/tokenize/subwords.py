"""Subword tokenizers by Hugging Face's library: finding one, learning one, and running it.

A subword's form is its entry in the tokenizer's vocabulary.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl
import tokenizers
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers

from lmsql.core.errors import LmsqlError, option, require
from lmsql.core.hub import HubError, hub_file, is_hub_name, is_on_disk
from lmsql.core.outputs import check_inputs
from lmsql.tokenize.spaces import ASCII_SPACE, LINE_BREAK
from lmsql.tokenize.subword_definition import MOST_BYTES, Definition

# Spaces part the tokens of n-grams and of ARPA, so a form has Unicode's pictures in their place.
_PICTURES = {ord(space): 0x2400 + ord(space) for space in ASCII_SPACE}
# For a sentence of which a tokenizer leaves nothing.
_NOTHING = "\ufffd"
# The library keeps much about each token, so it gets few sentences at once.
_BATCH = 2000

# Merging within a run of letters takes time by the square of its length.
_LONGEST_RUN = 100

FILE = "tokenizer.json"
_FROM_DISK = f"give a {FILE} on disk: {option('tokenizer', 'hf:PATH')}."


class Codec:
    def __init__(self, definition: Definition) -> None:
        self.library = parsed(definition.content(), "the stored tokenizer.json")
        # Text that spells a special token, such as <|endoftext|>, stays text.
        self.library.encode_special_tokens = True
        vocabulary = self.library.get_vocab()
        forms: list[str | None] = [None] * (max(vocabulary.values()) + 1)
        # The vocabulary's spelling of each form that differs from it.
        self._escaped: dict[str, str] = {}
        for token, id_ in sorted(vocabulary.items(), key=lambda item: item[1]):
            form = token.translate(_PICTURES) or "␀"
            if form != token:
                while form in vocabulary or form in self._escaped:
                    form += "␀"
                self._escaped[form] = token
            forms[id_] = form
        # Each form at the place of the tokenizer's own id for it.
        self.by_id = pl.Series("form", forms, pl.String)

    @cached_property
    def ordinary_forms(self) -> pl.Series:
        """All but the special tokens, such as [CLS] and [UNK]."""
        added = self.library.get_added_tokens_decoder()
        special = [id_ for id_, token in added.items() if token.special]
        return self.by_id.clone().scatter(special, None).drop_nulls()

    def forms(self, sentences: pl.Series) -> pl.Series:
        """A list for each sentence."""
        starts = range(0, len(sentences), _BATCH)
        batches = [self._forms(sentences[start : start + _BATCH].to_list()) for start in starts]
        return pl.concat(batches) if batches else pl.Series(dtype=pl.List(pl.String))

    def text(self, forms: Sequence[str]) -> str:
        """Bytes that make no character become U+FFFD."""
        tokens = [self._escaped.get(form, form) for form in forms] if self._escaped else [*forms]
        decoder = self.library.decoder
        return str(decoder.decode(tokens)) if decoder and tokens else " ".join(tokens)

    def spans(self, sentence: str) -> list[tuple[int, int]]:
        """Where each token starts and ends. One that holds some bytes of a character has all of it.

        A space that opens a token is left out, unless it is all of it.
        """
        # Each character as the tokenizer reads it: a line break and its indent are one space.
        starts = [match.start() for match in re.finditer(f"(?s){LINE_BREAK}|.", sentence)]
        starts.append(len(sentence))
        read = re.sub(LINE_BREAK, " ", sentence)
        encoded = self.library.encode(read, add_special_tokens=False)
        offsets = [(min(start, len(read) - 1), end) for start, end in encoded.offsets]
        return [
            (starts[start + (read[start] == " " and end - start > 1)], starts[end])
            for start, end in offsets or [(0, len(read))]
        ]

    def each_as_text(self, forms: pl.Series) -> pl.Series:
        return pl.Series([form and self.text([form]) for form in forms], dtype=pl.String)

    def _forms(self, sentences: list[str]) -> pl.Series:
        try:
            encoded = self.library.encode_batch_fast(sentences, add_special_tokens=False)
        except Exception as error:  # As from a vocabulary that lacks its own unknown token.
            raise LmsqlError(
                f"The tokenizer failed on this text ({error}). Use another {option('tokenizer')}."
            ) from None
        nothing = [len(self.by_id)]
        ids = [each.ids or nothing for each in encoded]
        flat = np.fromiter(chain.from_iterable(ids), np.int64)
        rows = pl.DataFrame(
            {
                "sentence": np.repeat(np.arange(len(ids)), [len(each) for each in ids]),
                "form": pl.concat([self.by_id, pl.Series([_NOTHING])]).gather(flat),
            }
        )
        return rows.group_by("sentence", maintain_order=True).agg("form")["form"]


@lru_cache(maxsize=8)
def codec_of(definition: Definition) -> Codec:
    return Codec(definition)


def learn(batches: Iterable[list[str]], size: int) -> tuple[Definition, int]:
    """The tokenizer, and its number of subwords: fewer than `size` if no other pair repeats."""
    tokenizer = Tokenizer(models.BPE())
    # As in GPT-2, a space goes with the word after it, and no subword crosses to the next word.
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.ByteLevel(add_prefix_space=False),
            pre_tokenizers.Split(Regex(f".{{1,{_LONGEST_RUN}}}"), "isolated"),
        ]
    )
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=size,
        min_frequency=2,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(batches, trainer)
    return Definition.of(tokenizer.to_str().encode()), tokenizer.get_vocab_size()


def definition_of(name: str) -> Definition:
    """The `tokenizer.json` that `hf:NAME` names: on disk, or else on Hugging Face's hub."""
    require(
        bool(name),
        f"Name a tokenizer after hf:, such as hf:openai-community/gpt2, or {_FROM_DISK}",
    )
    if is_on_disk(name):
        path = Path(name).expanduser()
        return _read(path / FILE if path.is_dir() else path)
    if not is_hub_name(name):
        raise LmsqlError(
            f"There is no file or folder '{name}', and it cannot be a name on Hugging Face's hub. "
            "Check the path, or give a name such as hf:openai-community/gpt2."
        )
    return _read(_downloaded(name))


def parsed(content: bytes, origin: str) -> tokenizers.Tokenizer:
    try:
        return tokenizers.Tokenizer.from_buffer(content)
    except Exception as error:  # The library has no class of its own.
        raise LmsqlError(
            f"Cannot read {origin} as a tokenizer ({str(error)[:200]}). "
            "Give a tokenizer.json that Hugging Face's `tokenizers` wrote."
        ) from None


def _read(path: Path) -> Definition:
    """Written anew, so that one tokenizer has one hash, and without what would alter a text."""
    check_inputs([path])
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise LmsqlError(f"Cannot read {path}: {error.strerror}. Give a {FILE}.") from None
    if len(content) > MOST_BYTES:
        raise LmsqlError(f"{path} has over {MOST_BYTES >> 20} MB, so it is no {FILE}. Give one.")
    tokenizer = parsed(content, str(path))
    if not tokenizer.get_vocab_size():
        raise LmsqlError(f"The tokenizer {path} has no vocabulary. Give one that was trained.")
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.post_processor = None
    if getattr(tokenizer.model, "dropout", None):
        tokenizer.model.dropout = None
    return Definition.of(tokenizer.to_str().encode())


@cache
def _downloaded(name: str) -> Path:
    """That one file alone."""
    try:
        if path := hub_file(name, FILE):
            return path
        raise HubError(f"it has no {FILE}. Name another")
    except HubError as cause:
        raise LmsqlError(
            f"Cannot get the tokenizer '{name}' from Hugging Face: {cause}, or {_FROM_DISK}"
        ) from None
