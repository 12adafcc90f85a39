import math

import pytest

from lmsql import LmsqlError, UsageError


def test_a_model_reads_text_as_it_read_its_own(db, file):
    db.train("model", file("the cat sat"))
    lower, upper = (db.score("model", text=text).row(0, named=True) for text in CASES)
    assert (upper["log10_probability"], upper["oov"]) == (lower["log10_probability"], 0)


CASES = ("the cat sat", "The Cat sat")


def test_a_word_model_refuses_a_corpus_of_characters(db, file):
    db.train("model", file("the cat sat"))
    db.add("letters", file("the cat"), tokenizer="characters")
    with pytest.raises(LmsqlError, match=r"words tokenizer.*characters tokenizer"):
        db.score("model", "letters")
    with pytest.raises(LmsqlError, match=r"words tokenizer.*characters tokenizer"):
        db.tune("tuned", file("the cat sat"), dev="letters")


def test_sentences_are_scored_in_order_with_the_last_line_unended(tea, file):
    tea.train("model", "tea", order=2, smoothing="mle")
    rows = tea.score("model", file("tea we like\nwe like tea"))
    assert rows["text", "predictions"].rows() == [("tea we like", 4), ("we like tea", 4)]
    assert rows["log10_probability"][1] == pytest.approx(math.log10(2 / 3 * 2 / 3 * 1 / 2 * 1 / 2))


def test_a_typed_history_is_not_padded(tea):
    tea.train("model", "tea", smoothing="mle")

    def best(after):
        return tea.predict("model", after=after, top=1).row(0)

    assert best("we") == ("like", 2, 3, pytest.approx(2 / 3))
    assert best("<BOS> we") == ("do", 1, 2, 0.5)
    assert best("<BOS> <BOS>") == best("<BOS>") == ("we", 2, 3, pytest.approx(2 / 3))


def test_predict_shows_counts_as_seen_and_not_as_adjusted(db, lines):
    lines("twice", "x a b\nx a b")
    db.train("model", "twice")
    assert db.predict("model", after="a", top=1)["word", "count", "history_count"].row(0) == (
        "b",
        2,
        2,
    )


def test_symbols_can_be_asked_for(tea):
    tea.train("model", "tea", order=2, smoothing="mle")
    assert tea.prob("model", "<EOS>", after="bread").row(0) == ("<EOS>", 1)
    with pytest.raises(UsageError, match="never predicted"):
        tea.prob("model", "<BOS>")
    with pytest.raises(UsageError, match="not one token"):
        tea.prob("model", "we like")


def test_a_character_model_takes_spaces(db, file):
    db.train("model", file("ab ac"), order=2, smoothing="mle", tokenizer="characters")
    assert db.prob("model", " ", after="b").row(0) == ("▁", 1)
    assert db.prob("model", "a", after="b ")["probability"].item() == 1


def test_backoff_weights_give_the_probability_of_what_was_not_seen(tea):
    tea.train("model", "tea")
    weight = tea.sql("from probabilities('model') where history = 'we' and word = 'like'")
    shorter = tea.prob("model", "soup", after="like")["probability"].item()
    longer = tea.prob("model", "soup", after="we like")["probability"].item()
    assert longer == pytest.approx(weight["backoff"].item() * shorter)


def test_a_models_phrases_apply_to_a_stored_corpus_and_as_a_rival(db, file):
    text = file("We love New York. New York loves us.")
    db.train("phrased", text, phrases=file("New York"))
    db.add("plain", text)
    db.train("unphrased", "plain")
    own = db.score("phrased", text)["perplexity"].to_list()
    assert db.score("phrased", "plain")["perplexity"].to_list() == pytest.approx(own)
    rival = db.score("unphrased", text, against="phrased")["against_perplexity"]
    assert rival.to_list() == pytest.approx(own)
    assert "new_york" in db.sql("from score('phrased', 'plain')")["word"]
    with pytest.raises(LmsqlError, match="different `phrases`"):
        db.mix("both", "phrased", "unphrased")
