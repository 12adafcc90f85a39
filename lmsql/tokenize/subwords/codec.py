"""Between text and subwords. A subword's form is its spelling in the tokenizer's vocabulary."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np
import polars as pl
import tokenizers
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers

from lmsql.core.errors import LmsqlError, option
from lmsql.tokenize.spaces import ASCII_SPACE
from lmsql.tokenize.subwords.definition import Definition

# Spaces part the tokens of n-grams and of ARPA, so a form has Unicode's pictures in their place.
_PICTURES = {ord(space): 0x2400 + ord(space) for space in ASCII_SPACE}
# For a sentence of which a tokenizer leaves nothing.
_NOTHING = "\ufffd"
# The library keeps much about each token, so it gets few sentences at once.
_BATCH = 2000

# Merging within a run of letters takes time by the square of its length.
LONGEST_RUN = 100


def parsed(content: bytes, origin: str) -> tokenizers.Tokenizer:
    try:
        return tokenizers.Tokenizer.from_buffer(content)
    except Exception as error:  # The library has no class of its own.
        raise LmsqlError(
            f"Cannot read {origin} as a tokenizer ({str(error)[:200]}). "
            "Give a tokenizer.json that Hugging Face's `tokenizers` wrote."
        ) from None


class Codec:
    def __init__(self, definition: Definition) -> None:
        self.library = parsed(definition.content(), "the stored tokenizer.json")
        # Text that spells a special token, such as <|endoftext|>, stays text.
        self.library.encode_special_tokens = True
        vocabulary = self.library.get_vocab()
        forms: list[str | None] = [None] * (max(vocabulary.values()) + 1)
        # The vocabulary's spelling of each form that differs from it.
        self._respelt: dict[str, str] = {}
        for token, id_ in sorted(vocabulary.items(), key=lambda item: item[1]):
            form = token.translate(_PICTURES) or "␀"
            if form != token:
                while form in vocabulary or form in self._respelt:
                    form += "␀"
                self._respelt[form] = token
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
        tokens = [self._respelt.get(form, form) for form in forms] if self._respelt else [*forms]
        decoder = self.library.decoder
        return str(decoder.decode(tokens)) if decoder and tokens else " ".join(tokens)

    def offsets(self, sentence: str) -> list[tuple[int, int]]:
        """The characters of each token. One that holds some bytes of a character has all of it."""
        encoded = self.library.encode(sentence, add_special_tokens=False)
        last = len(sentence) - 1
        return [(min(start, last), end) for start, end in encoded.offsets] or [(0, len(sentence))]

    def each_as_text(self, forms: pl.Series) -> pl.Series:
        return pl.Series([form and self.text([form]) for form in forms], dtype=pl.String)

    def _forms(self, sentences: list[str]) -> pl.Series:
        try:
            encoded = self.library.encode_batch_fast(sentences, add_special_tokens=False)
        except Exception as error:  # As from a vocabulary that lacks its own unknown token.
            raise LmsqlError(
                f"The tokenizer cannot cut this text ({error}). Use another {option('tokenizer')}."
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
            pre_tokenizers.Split(Regex(f".{{1,{LONGEST_RUN}}}"), "isolated"),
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
