"""A search reads only around its hits, and never trusts a damaged block."""

import random
from contextlib import closing

import polars as pl
import pytest

from lmsql.core.errors import DamageError
from lmsql.storage.store import Store


@pytest.fixture
def indexed(db, monkeypatch):
    monkeypatch.setattr("lmsql.storage.mapped.ARRAY_BLOCK_BYTES", 64)
    monkeypatch.setattr("lmsql.corpus.derived.pages.PAGE_SENTENCES", 4)
    rng = random.Random(0)
    words = ["cat", "sat", "on", "a", "mat", "dog"]
    texts = [f"The {' '.join(rng.choices(words, k=6))}." for _ in range(40)]
    db.add("c", pl.DataFrame({"text": [*texts[:20], "The rare bird sat.", *texts[20:]]}))
    db.index("c")
    return db


def _corpus(db):
    with closing(Store(db.path)) as store:
        return store.manifest.corpus("c")


def test_a_search_reads_neither_the_tokens_nor_the_sentences(indexed, file):
    for name in ("tokens", "sentences"):
        for each in _corpus(indexed).tables[name]:
            (indexed.path / each.path).unlink()
    assert indexed.concordance("c", "rare *", sort="right")["after"].item() == " sat."
    assert set(indexed.collocates("c", "rare")["word"]) == {"the", "bird", "sat"}
    assert indexed.count("c", '"rare" []* "sat"', cql=True)["value"].item() == "rare bird sat"
    assert indexed.count("c", list=file("rare bird\nrare\nrare cat"))["count"].to_list() == [
        1,
        1,
        0,
    ]
    assert indexed.ngrams("c", after="rare bird")["ngram"].item() == "rare bird sat"
    assert indexed.count("c", "rare cat").is_empty()


@pytest.mark.parametrize("table", ["places", "pages"])
def test_a_flipped_bit_is_refused_or_not_read(indexed, table):
    expected, outcomes, rng = indexed.concordance("c", "rare bird"), set(), random.Random(0)
    for file in _corpus(indexed).derived[table][0].files:
        path = indexed.path / file.path
        sound = path.read_bytes()
        for place in range(0, len(sound), len(sound) // (2 if "head" in file.path else 12)):
            flipped = bytearray(sound)
            flipped[place] ^= 1 << rng.randrange(8)
            path.write_bytes(flipped)
            try:
                assert indexed.concordance("c", "rare bird").equals(expected)
                outcomes.add("not read")
            except DamageError as error:
                outcomes.add(str(error).rpartition("changed. ")[2])
        path.write_bytes(sound)
    assert outcomes == {"not read", '`db.index("c")` builds it again.'}


def test_a_common_word_is_scanned_for(indexed, monkeypatch):
    expected = indexed.collocates("c", "cat")
    monkeypatch.setattr("lmsql.corpus.derived.places.MOST_GATHERED", 50)
    assert indexed.collocates("c", "cat").equals(expected)
