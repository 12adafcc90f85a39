import math

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from networks import STORY, Alone, save_network
from tokenizers import Tokenizer, models, pre_tokenizers

from lmsql.models.neural.network import batched, sliding

# One process imports PyTorch, and not each.
pytestmark = pytest.mark.xdist_group("neural")


def logs(rows):
    return pytest.approx(rows["probability"].log().to_list(), abs=1e-4)


def sentences(db):
    return db.sql("select text from sentences order by sentence")["text"].to_list()


def test_each_sentence_gets_the_probabilities_of_transformers_alone(net, alone, caplog):
    each = [alone.logs([0, *alone.tokens(text), 0]) for text in sentences(net)]
    expected = np.concatenate(each).tolist()
    assert expected == logs(net.score("net", "story", by="token"))
    assert "starts afresh at each sentence" in caplog.text
    assert "may be in the training data of 'net'" in caplog.text
    assert expected == logs(net.sql("from score('net', 'story') order by sentence, position"))
    (row,) = net.perplexity("net", "story").to_dicts()
    assert (row["predictions"], row["oov"]) == (len(expected), 0)
    assert row["perplexity"] == pytest.approx(math.exp(-np.mean(expected)), rel=1e-5)


def test_another_architecture_in_shards_with_its_own_symbols(db, tmp_path):
    folder = save_network(tmp_path / "llama", "llama", shard="10KB", vocab_size=300, bos_token_id=7)
    assert len(list(folder.glob("*.safetensors"))) > 1
    db.import_("net", f"hf:{folder}")
    alone = Alone(folder)
    expected = alone.logs([7, *alone.tokens("The lamp"), 0])
    assert expected == logs(db.score("net", text="The lamp", by="token"))
    # The outputs that no token has go to <UNK>.
    outcomes = db.predict("net", after="<BOS>", top=0)
    assert outcomes["probability"].sum() == pytest.approx(1)
    spare = np.exp(alone.after([7])[len(alone.tokenizer) :]).sum()
    assert outcomes.filter(word="<UNK>")["probability"].item() == pytest.approx(spare, rel=1e-4)


def test_a_long_sentence_slides_and_says_how_much_each_prediction_saw(db, saved, alone):
    db.import_("net", f"hf:{saved}", window=6)
    text = "A ship saw the lamp and turned away, and the sea was calm"
    tokens = [0, *alone.tokens(text), 0]
    rows = db.score("net", text=text, by="token")
    seen = (rows["matched_order"] - 1).to_list()
    assert seen[:12] == [1, 2, 3, 4, 5, 6, 4, 5, 6, 4, 5, 6]
    expected = [alone.after(tokens[at - n : at])[tokens[at]] for at, n in enumerate(seen, 1)]
    assert expected == logs(rows)


@given(st.integers(1, 80), st.integers(2, 20))
def test_windows_predict_each_token_once_with_half_a_window_at_least(length, size):
    windows = [window for batch in batched(sliding(3, 3 + length, size)) for window in batch]
    predicted = sorted(at for each in windows for at in range(each.first, each.stop))
    assert predicted == list(range(4, 3 + length))
    assert all(each.length <= size for each in windows)
    assert all(each.start == 3 or each.first - each.start > size / 2 for each in windows)


def test_by_document_it_reads_a_sentence_a_line(db, saved, alone, file, caplog):
    db.import_("net", f"hf:{saved}", context="document")
    db.add("story", file("The lamp shone. The sea was calm. A ship"), file("The keeper slept."))
    documents = ["The lamp shone.\nThe sea was calm.\nA ship\n", "The keeper slept.\n"]
    each = [alone.logs([0, *alone.tokens(text)]) for text in documents]
    assert np.concatenate(each).tolist() == logs(db.score("net", "story", by="token"))
    assert "reads on through each document" in caplog.text
    assert "skips sentences" not in caplog.text

    outcomes = db.predict("net", after="<BOS>The lamp shone.<EOS>The", top=0)
    expected = np.exp(alone.after([0, *alone.tokens("The lamp shone.\nThe")]))
    found = dict(outcomes.select("word", "probability").rows())
    assert found["<EOS>"] == pytest.approx(expected[alone.tokens("\n")[0]], rel=1e-4)
    assert sum(found.values()) == pytest.approx(1)

    db.subset("story", "ends", where="sentence <> 2", by="sentence")
    db.score("net", "story:ends")
    assert "skips sentences in 1 place" in caplog.text


@pytest.mark.parametrize(
    ("typed", "start", "read"),
    [
        ("the lamp", [], "the lamp"),
        ("<BOS> The", [0], "The"),
        ("sea<EOS>A", [0], "A"),
        ("", [0], ""),
    ],
)
def test_predict_gives_the_distribution_after_a_history_that_is_not_padded(
    net, alone, typed, start, read
):
    expected = alone.after([*start, *alone.tokens(read)])
    spelt = ["<EOS>", *alone.tokenizer.convert_ids_to_tokens(range(1, len(expected)))]
    rows = net.predict("net", after=typed, top=0).filter(pl.col("word") != "<UNK>")
    assert [expected[spelt.index(word)] for word in rows["word"]] == logs(rows)
    assert rows.height == len(expected)
    in_sql = net.sql("from predict('net', $after) limit 3", {"after": typed})
    assert in_sql.equals(rows.head(3))


def test_prob_agrees_with_score(net):
    scored = net.score("net", text="The lamp", by="token")["probability"][1]
    assert net.prob("net", " lamp", after="<BOS>The")["probability"][0] == pytest.approx(
        scored, 1e-4
    )


@pytest.mark.parametrize("window", [64, 4])
def test_generate_at_temperature_0_takes_the_likeliest_tokens(db, saved, alone, window):
    db.import_("net", f"hf:{saved}", window=window)
    tokens = [0, *alone.tokens("The sea")]
    for _ in range(6):
        tokens.append(int(alone.after(tokens[-window:]).argmax()))
    assert 0 not in tokens[1:]
    generated = db.generate("net", prompt="The sea", temperature=0, max_tokens=6)
    assert generated["text"].item() == alone.tokenizer.decode(tokens[1:])


def test_sentences_that_grow_together_keep_their_own_histories(net, monkeypatch):
    together = net.generate("net", count=4, max_tokens=4)["text"].to_list()
    monkeypatch.setattr("lmsql.commands.generate._NEURAL_BATCH", 1)
    assert net.generate("net", count=4, max_tokens=4)["text"].to_list() == together
    assert len(set(together)) == 4


def test_accuracy_ranks_each_token_among_all(net, alone):
    tokens = [0, *alone.tokens("The")]
    for place in (0, 4, 5, 0):
        tokens.append(int(np.argsort(-alone.after(tokens))[place]))
    texts = [STORY.split(".")[0], *(alone.tokenizer.decode(tokens[1:n]) for n in range(3, 7))]
    ranks = []
    for text in texts:
        read = [0, *alone.tokens(text), 0]
        after = [alone.after(read[:at]) for at in range(1, len(read))]
        ranks += [(each > each[token]).sum() for each, token in zip(after, read[1:], strict=True)]
    net.add("lines", pl.DataFrame({"text": texts}), segment="paragraph")
    (row,) = net.perplexity("net", "lines", accuracy=True).to_dicts()
    assert 0 < row["top_1_accuracy"] == pytest.approx(np.mean(np.array(ranks) < 1))
    assert row["top_5_accuracy"] == pytest.approx(np.mean(np.array(ranks) < 5))


def test_rerank_picks_the_likeliest_hypothesis(net, alone):
    texts = ["The lamp shone", "The sea shone", "The keeper"]
    totals = [sum(alone.logs([0, *alone.tokens(text), 0])) / math.log(10) for text in texts]
    (best,) = net.rerank("net", pl.DataFrame({"id": [1] * 3, "hypothesis": texts})).to_dicts()
    assert best["hypothesis"] == texts[np.argmax(totals)]
    assert best["log10_probability"] == pytest.approx(max(totals), abs=1e-4)


def test_text_that_looks_like_a_special_token_stays_text(net):
    words = net.score("net", text="a <|endoftext|> b", by="token")["word"].to_list()
    assert "".join(words) == "aĠ<|endoftext|>Ġb<EOS>"


def test_an_unknown_word_is_read_as_the_tokenizers_own_token(db, tmp_path):
    words = {"</s>": 0, "[UNK]": 1, "the": 2, "lamp": 3, "sea": 4}
    tokenizer = Tokenizer(models.WordLevel(words, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.add_special_tokens(["</s>", "[UNK]"])
    db.import_("net", f"hf:{save_network(tmp_path / 'words', tokenizer=tokenizer)}")
    rows = db.score("net", text="the red lamp", by="token")
    assert rows["is_oov"].to_list() == [False, True, False, False]
    assert Alone(tmp_path / "words").logs([0, 2, 1, 3, 0]) == logs(rows)
