import random

import polars as pl
import pytest

from lmsql.core.errors import LmsqlError
from lmsql.readers import batches
from lmsql.readers.batches import typed_batches
from lmsql.readers.options import Loading

FRAGMENTS = [
    *["word", "The", "Dr.", "e\u0300", "\u0301", "我。", "👍🏽", "it's", "3.5", ":)", "\x1c"],
    *[".", "!", "?", ",", "“", "”", '"', "'", "«", "»", "_", "(", ")", "...", "--", "*", "[1]"],
    *[" "] * 8,
    *["\n", "\n", "\r\n", "\r", "\n\n", "\r\n \r\n", "\t", "\f", "\xa0", "\u200b", "\u200d"],
    *["\xad", "\u2029", "\x85"],
]


@pytest.fixture
def texts(tmp_path) -> list[str]:
    """Random texts, also written to files whose names sort in this order."""
    chance = random.Random(1)
    texts = []
    for number in range(30):
        fragments = [*chance.choices(FRAGMENTS, k=[0, 3, 30, 300][number % 4]), "x"]
        chance.shuffle(fragments)
        texts.append("".join(fragments))
        (tmp_path / f"{number:02}.txt").write_bytes(texts[-1].encode())
    return texts


@pytest.mark.parametrize("tokenizer", ["words", "whitespace", "characters"])
@pytest.mark.parametrize("segment", ["sentence", "line", "paragraph"])
def test_any_text_is_kept_verbatim_across_batches(
    read, shrink, texts, tmp_path, tokenizer, segment
):
    shrink(61, 40)
    loaded = read(tmp_path, tokenizer=tokenizer, segment=segment, encoding="utf-8")
    assert loaded.batches > 2
    assert [loaded.text_of(number) for number in loaded.documents["document"]] == texts
    assert loaded.sentences["sentence"].to_list() == list(range(1, len(loaded.texts) + 1))
    for row in loaded.sentences.iter_rows(named=True):
        assert texts[row["document"] - 1].startswith(row["text"], row["start_char"] - 1)
        assert row["forms"] and all(row["forms"])


@pytest.mark.parametrize("tokenizer", ["words", "whitespace"])
@pytest.mark.parametrize("segment", ["line", "paragraph"])
def test_the_size_of_blocks_changes_nothing(read, shrink, texts, tmp_path, tokenizer, segment):
    whole = read(tmp_path, tokenizer=tokenizer, segment=segment, encoding="utf-8")
    shrink(7, 100)
    cut = read(tmp_path, tokenizer=tokenizer, segment=segment, encoding="utf-8")
    assert cut.sentences.rows() == whole.sentences.rows()
    assert cut.documents.rows() == whole.documents.rows()


def test_a_long_paragraph_is_cut_between_its_sentences(load, shrink):
    shrink(1000, 20_000)
    sentences = [f"“Who is {number}?” said Dr. Frank." for number in range(10_000)]
    loaded = load("\n".join(sentences))
    assert loaded.batches > 1
    assert loaded.texts == sentences
    assert set(loaded.sentences["paragraph"]) == {1}


@pytest.mark.parametrize("tokenizer", ["words", "whitespace"])
def test_a_line_of_a_million_tokens_is_one_sentence(load, tokenizer):
    loaded = load("an ox " * 500_000, tokenizer=tokenizer)
    assert loaded.sentences["forms"].list.len().to_list() == [1_000_000]


def test_paragraphs_count_through_a_document_and_sentences_through_the_load(
    read, tmp_path, monkeypatch
):
    monkeypatch.setattr(batches, "BATCH_DOCUMENTS", 2)
    for name in "abc":
        (tmp_path / name).write_bytes(b"\n\nOne. Two.\n\nThree")
    loaded = read(tmp_path)
    assert loaded.batches == 2
    assert loaded.sentences["document"].to_list() == [1, 1, 1, 2, 2, 2, 3, 3, 3]
    assert loaded.sentences["paragraph"].to_list() == [1, 1, 2] * 3
    assert loaded.sentences["sentence"].to_list() == list(range(1, 10))
    assert loaded.sentences["start_char"].to_list() == [3, 8, 14] * 3


def test_typed_text_is_one_document_with_the_documented_columns():
    [batch] = typed_batches(" It ran. It sat.\n", Loading.of({}))
    assert batch.sentences.rows() == [
        (1, 1, 1, 2, " ", "It ran.", ["It", "ran", "."]),
        (1, 1, 2, 10, " ", "It sat.", ["It", "sat", "."]),
    ]
    number, text = pl.Int64, pl.String
    assert batch.sentences.dtypes == [*[number] * 4, text, text, pl.List(text)]
    assert batch.documents.dtypes == [number, text, text, text, number, text, text]
    assert batch.documents["tail"].to_list() == ["\n"]
    assert batch.metadata.to_dicts() == [{"document": 1}]


def test_blank_typed_text_is_refused():
    with pytest.raises(LmsqlError, match="typed text: it is empty"):
        list(typed_batches(" ", Loading.of({})))
