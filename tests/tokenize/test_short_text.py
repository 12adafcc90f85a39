import random

import polars as pl
import pytest

from lmsql.core.choices import Unit
from lmsql.tokenize.tokenizer import Whitespace, Words
from lmsql.tokenize.vocabulary import describe, short_reader

PIECES = [
    *map(chr, [*range(0x21, 0x7F), *range(0xA1, 0x100), *range(0x400, 0x460)]),
    *"’“”—‘ſİΣ\u0301\t",
    *".,'’-:;" * 8,
    *[
        "Mr",
        "etc",
        "U.S.",
        "don't",
        "l'",
        "qu’",
        "www.",
        ".com",
        "http://",
        "3",
        "1,000",
        "s",
        "D",
        "the",
        "And",
        "z.B.",
        "M.",
    ]
    * 6,
]


@pytest.mark.parametrize(
    "tokenizer",
    [Words(), Words(rules=1), Whitespace(), *(Words(language=code) for code in ("fr", "de", "ru"))],
    ids=repr,
)
@pytest.mark.parametrize("unit", [Unit.WORD, Unit.FORM])
def test_it_reads_as_the_tokenizer_does_or_not_at_all(tokenizer, unit):
    rng, read = random.Random(0), short_reader(tokenizer, unit)
    texts = ["".join(rng.choices(PIECES, k=rng.randint(1, 5))) for _ in range(5000)]
    taken = [text for text in texts if read(text) is not None]
    assert len(texts) / 3 < len(taken) < len(texts)
    lists = tokenizer.tokenize(pl.Series(taken))
    rows = iter(describe(lists.explode(), tokenizer).select(unit, "is_punctuation").rows())
    for text, length in zip(taken, lists.list.len(), strict=True):
        assert read(text) == [next(rows) for _ in range(length)], text


def test_turkish_and_stems_are_left_to_the_tokenizer():
    assert short_reader(Words(language="tr"), Unit.WORD)("Irmak") is None
    assert short_reader(Words(), Unit.STEM)("rivers") is None
