import pytest
from subword_files import SENTENCES, STORY, like_bert, with_real_spaces

import lmsql
from lmsql import LmsqlError
from lmsql.core.choices import Smoothing

NEW = "A <s> whale\tspouted  at the café: 鯨!"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """`story` in words and `cut` in subwords, and `spaced`: those same subwords between spaces."""
    folder = tmp_path_factory.mktemp("subwords")
    db = lmsql.connect(folder / "warehouse")
    (folder / "story.txt").write_text(STORY, "utf-8")
    db.add("story", folder / "story.txt")
    db.add("cut", folder / "story.txt", tokenizer="bpe:290")
    db.export("cut", folder / "spaced.txt")
    db.add("spaced", folder / "spaced.txt", tokenizer="whitespace")
    db.train("model", "cut")
    return db


@pytest.mark.parametrize(
    "smoothing",
    [each if each == "katz" else pytest.param(each, marks=pytest.mark.slow) for each in Smoothing],
)
def test_every_estimator_reads_subwords_as_it_reads_words(shared, smoothing, file):
    listed = shared.predict("model", top=0)["word"]
    vocabulary = file("\n".join(listed.filter(~listed.is_in(["<EOS>", "<UNK>"]))))
    options = {"smoothing": smoothing, "replace": True}
    is_fitted = smoothing == "jelinek-mercer"
    shared.train("ours", "cut", dev="cut" if is_fitted else None, **options)
    options |= {"dev": "spaced" if is_fitted else None, "unit": "form", "vocabulary": vocabulary}
    shared.train("plain", "spaced", **options)
    ours, plain = (
        shared.score("ours", "cut", by="token"),
        shared.score("plain", "spaced", by="token"),
    )
    assert ours["probability"].to_list() == pytest.approx(plain["probability"].to_list())


def test_no_text_is_unknown_and_the_outcomes_sum_to_one(shared):
    assert shared.score("model", text=NEW)["oov"].item() == 0
    shared.train("few", "story", tokenizer="bpe:260")
    outcomes = shared.predict("few", after=" the", top=0)
    assert outcomes.height == 260 + 2
    assert outcomes["probability"].sum() == pytest.approx(1)


def test_a_corpus_of_words_is_cut_for_training_and_for_scoring(shared):
    shared.train("from-words", "story", tokenizer="bpe:290")
    figures = shared.perplexity("model", "from-words", "story", "cut")["perplexity"].to_list()
    assert figures == pytest.approx([figures[0]] * 4)


def test_only_the_part_that_is_trained_on_teaches(db, file):
    db.add("both", file("abab abab abab.\ncdcd cdcd cdcd cdcd."), segment="line")
    db.split("both", shares="50/50", by="block")
    db.train("model", "both:train", tokenizer="bpe:300")
    known = db.predict("model", top=0)["word"]
    assert ("ab" in known, "cd" in known) == (True, False)


@pytest.mark.slow
def test_generated_text_is_decoded(db, file):
    db.train("model", file(STORY), tokenizer="bpe:290", order=6, smoothing="mle")
    assert db.generate("model", prompt="“Who", temperature=0)["text"].item() == SENTENCES[2]


def test_the_index_gives_the_same_scores(shared):
    shared.train("indexed", "cut")
    expected = shared.score("model", text=NEW)["log10_probability"].item()
    loaded = shared.load("indexed")
    assert loaded.score(NEW) == pytest.approx(expected)
    assert loaded.predict(" the", top=1)["word"].item() == "Ġsea"
    assert shared.score("indexed", text=NEW)["log10_probability"].item() == pytest.approx(expected)


@pytest.mark.parametrize("tokenizer", [lambda _: "bpe:290", with_real_spaces])
def test_an_arpa_file_carries_its_tokenizer_to_another_warehouse(db, file, tmp_path, tokenizer):
    db.train("model", file(f"{STORY} {NEW}"), tokenizer=tokenizer(tmp_path / "tokenizer.json"))
    db.export("model", tmp_path / "model.arpa")
    elsewhere = lmsql.connect(tmp_path / "elsewhere")
    elsewhere.import_("model", tmp_path / "model.arpa")
    ours, theirs = (each.score("model", text=NEW, by="token") for each in (db, elsewhere))
    assert theirs["word"].equals(ours["word"])
    assert theirs["probability"].to_list() == pytest.approx(ours["probability"].to_list(), 1e-5)


def test_another_toolkits_file_takes_a_named_tokenizer(shared, db, file, tmp_path, caplog):
    shared.export("model", tmp_path / "noted.arpa")
    shared.export("model", tmp_path / "tokenizer.json")
    bare = file((tmp_path / "noted.arpa").read_text("utf-8").partition("\n")[2], "bare.arpa")
    db.import_("model", bare, tokenizer=f"hf:{tmp_path}")
    ours, theirs = (each.score("model", text=NEW)["perplexity"].item() for each in (shared, db))
    assert theirs == pytest.approx(ours, 1e-5)
    assert "never gives" not in caplog.text
    db.import_("wrong", bare, tokenizer=like_bert(tmp_path / "bert.json"))
    assert "never gives" in caplog.text
    with pytest.raises(LmsqlError, match="learns from a text"):
        db.import_("unlearned", bare, tokenizer="bpe:290")


def test_only_models_of_one_tokenizer_mix(shared, caplog):
    shared.train("smaller", "story", tokenizer="bpe:270")
    with pytest.raises(LmsqlError, match="predict different tokens"):
        shared.mix("mixed", "model", "smaller", weights=[0.5, 0.5])
    shared.perplexity("model", "smaller", "story")
    assert "not comparable. Use `db.perplexity(bits_per_byte=True)`" in caplog.text


def test_prob_says_how_a_word_is_cut(shared, caplog):
    assert shared.prob("model", " sea", after="The keeper lit the")["word"].item() == "Ġsea"
    assert "holds the space" not in caplog.text
    shared.predict("model", after="The keeper lit the ")
    assert "is a token of its own" in caplog.text
    with pytest.raises(LmsqlError, match="Its subwords are Ġsea l"):
        shared.prob("model", " seal")
