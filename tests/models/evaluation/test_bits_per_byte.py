import math
import random

import pytest
from subword_files import STORY, like_bert

import lmsql

LINES = "We like tea.\nWe like thé.\nTea, we like.\n"


def test_it_is_the_cost_over_the_length_of_a_file_of_lines(db, file):
    """Of a, é and <EOS> the chances are 1/2, 1/4 and 1/4: 6 bits for the 5 bytes of `aaé\\n`."""
    options = {"tokenizer": "characters", "segment": "line", "encoding": "utf-8"}
    db.train("model", text := file("aaé\n"), order=1, smoothing="mle", **options)
    found = db.perplexity("model", text, bits_per_byte=True, encoding="utf-8")
    assert found["bits_per_byte"].item() == pytest.approx(6 / 5)
    assert "bits_per_byte" not in db.perplexity("model", text).columns


@pytest.mark.slow
@pytest.mark.usefixtures("small_shards")
def test_each_model_cuts_one_corpus_its_own_way(db, file, monkeypatch, caplog):
    monkeypatch.setattr("lmsql.models.evaluation.bits_per_byte._TOKENS_AT_ONCE", 20)
    db.add("story", file(STORY))
    db.train("letters", file(STORY), tokenizer="characters", unit="form", order=2)
    db.train("pieces", "story", tokenizer="bpe:280", order=2)
    rows = db.perplexity("letters", "pieces", "story", bits_per_byte=True)
    size = len(" ".join(STORY.split()).encode()) + 1
    for model, measured in rows.select("model", "bits_per_byte").iter_rows():
        log10 = db.score(model, file(STORY))["log10_probability"].sum()
        assert measured == pytest.approx(-log10 / math.log10(2) / size)
    assert "not comparable. Compare bits_per_byte" in caplog.text


@pytest.mark.parametrize(
    ("options", "text", "reason"),
    [
        ({"unit": "word"}, LINES, "comes back as 'we like tea.'. Train it with unit=\"form\""),
        ({"punctuation": "drop"}, LINES, 'Train it with punctuation="keep"'),
        ({"punctuation": "break"}, LINES, 'Train it with punctuation="keep"'),
        ({"no_boundaries": True}, LINES, "does not predict where a sentence ends"),
        ({}, LINES + "We  like", "in sentence 4, 'We  like' comes back as 'We like'"),
        ({}, "the\u0301", r"'the\u0301' comes back as 'th\xe9'"),
        ({}, LINES + "We like jam", "does not know 2 characters, the first in sentence 4"),
        ({"tokenizer": "words"}, "We like tea .", 'tokenizer="bpe:8000" can encode any text'),
        ({"tokenizer": "bpe:256", "vocabulary_size": 3}, LINES, "with its whole vocabulary"),
        ({"tokenizer": like_bert}, "The lamp.", "'The lamp.' comes back as 'the lamp.'"),
    ],
)
def test_what_does_not_give_the_text_back_is_null(
    db, file, tmp_path, caplog, options, text, reason
):
    options = {"tokenizer": "characters", "unit": "form", "segment": "line", **options}
    if callable(options["tokenizer"]):
        options["tokenizer"] = options["tokenizer"](tmp_path / "tokenizer.json")
    db.train("model", file(LINES), order=1, **options)
    row = db.perplexity("model", file(text), bits_per_byte=True).row(0, named=True)
    assert row["bits_per_byte"] is None
    assert row["perplexity"] > 1
    assert reason in caplog.text


def test_a_loss_in_the_last_batch_is_found(db, file, monkeypatch, caplog):
    monkeypatch.setattr("lmsql.models.evaluation.bits_per_byte._TOKENS_AT_ONCE", 10)
    db.train("model", file(LINES), tokenizer="characters", unit="form", segment="line", order=1)
    db.perplexity("model", file(LINES * 3 + "We  like"), bits_per_byte=True)
    assert "in sentence 10," in caplog.text


def test_words_count_where_they_happen_to_give_the_text_back(tea, file):
    tea.train("model", "tea", smoothing="mle", order=2)
    rows = tea.perplexity("model", file("we like tea"), file("tea tea"), bits_per_byte=True)
    assert rows["bits_per_byte"].to_list() == pytest.approx([math.log2(9) / 12, math.inf])


def test_a_file_read_as_two_lengths_draws_a_warning(db, file, caplog):
    text = file("One.   Two.\n")
    db.train("sentences", text, tokenizer="bpe:256", order=1)
    db.train("lines", text, tokenizer="bpe:256", order=1, segment="line")
    db.perplexity("sentences", "lines", text, bits_per_byte=True)
    assert "is 10 bytes to 'sentences' and 12 bytes to 'lines'" in caplog.text


@pytest.fixture(scope="module")
def rivals(tmp_path_factory):
    """Models of bytes, subwords and folded letters, and a file whose lines differ in difficulty."""
    folder, rng = tmp_path_factory.mktemp("bits"), random.Random(0)
    words = ["Tea", "we", "like", "soup", "and", "bread"]
    for name in ("train", "test"):
        said = (rng.choices(words[: 1 + k % 6], k=rng.randint(2, 9)) for k in range(40))
        (folder / f"{name}.txt").write_text("\n".join(map(" ".join, said)))
    db = lmsql.connect(folder / "warehouse")
    for name, tokenizer in ("bytes", "bpe:256"), ("pieces", "bpe:290"), ("folded", "characters"):
        db.train(name, folder / "train.txt", tokenizer=tokenizer, segment="line", order=2)
    return db, folder / "test.txt"


def test_intervals_pair_models_of_different_tokens(rivals):
    db, text = rivals
    rows = db.perplexity("bytes", "pieces", "folded", text, bits_per_byte=True, interval=True)
    kept = rows.select(name for name in rows.columns if name.endswith("bits_per_byte"))
    (first, low, high, *none), (second, _, _, gap, gap_low, gap_high), lossy = kept.rows()
    # Where each prediction is a byte, the measure is the cross-entropy, and so are its bounds.
    bounds = map(math.log2, rows.select("low", "perplexity", "high").row(0))
    assert (low, first, high) == pytest.approx(tuple(bounds))
    assert gap == pytest.approx(second - first)
    assert gap_low < gap < gap_high < 0
    assert gap_high - gap == pytest.approx(gap - gap_low)
    assert {*none, *lossy} == {None}


@pytest.mark.slow
def test_standard_input_serves_every_tokenizer_and_the_sql_stands_alone(rivals, cli):
    db, text = rivals
    where = ["--warehouse", db.path, "--format", "json"]
    command = ["perplexity", "bytes", "pieces", "--bits-per-byte"]
    expected = db.perplexity("bytes", "pieces", text, bits_per_byte=True)["bits_per_byte"].to_list()
    piped = cli(*command, "-", *where, stdin=text.read_text()).json
    assert [row["bits_per_byte"] for row in piped] == pytest.approx(expected)
    db.export("pieces", text.parent / "tokenizer.json")
    db.add("stored", text, tokenizer=f"hf:{text.parent}", segment="line")
    shown = cli("perplexity", "pieces", "stored", "--bits-per-byte", "--show-sql", *where[:2]).out
    assert db.sql(shown)["bits_per_byte"].item() == pytest.approx(expected[1])
