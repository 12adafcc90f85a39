"""Byte-pair encoding: from the 256 bytes, the commonest pair is merged again and again."""

from collections.abc import Iterable

from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers

from lmsql.text.tokenize.subwords.definition import Definition

# Merging within a run of letters takes time by the square of its length.
LONGEST_RUN = 100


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
