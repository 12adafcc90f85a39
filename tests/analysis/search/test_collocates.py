import math

import polars as pl
import pytest

from lmsql.core.errors import UsageError


def test_one_word_to_the_right_is_dunnings_bigram_table(db, lines):
    lines("c", "a b\n" * 10 + "a c\n" * 3 + "x y\n" * 31_764)
    row = db.collocates("c", "a", window=1, side="right", measure="g2").row(0, named=True)
    expected = 13 * 10 / 31_777
    assert row["g2"] == pytest.approx(167.23, abs=0.005)
    assert row["pmi"] == pytest.approx(math.log2(10 / expected))
    assert row["t_score"] == pytest.approx((10 - expected) / math.sqrt(10))


def test_log_dice_uses_plain_frequencies(db, lines):
    lines("c", "x y\n" * 10 + "x\n" * 90 + "y\n" * 40)
    assert db.collocates("c", "x")["log_dice"].item() == pytest.approx(11.0931, abs=5e-5)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "a b c d"),
        ({"window": 1}, "b c"),
        ({"side": "left"}, "a b"),
        ({"punctuation": "break"}, "a b"),
        ({"punctuation": "keep", "window": 1}, ", b"),
        ({"stopwords": "en", "side": "left", "window": 1, "min_count": 2}, ""),
    ],
)
def test_the_window_stops_at_the_sentence(db, options, words):
    text = pl.DataFrame({"text": ["Far off! A b x, c d! Far off!"]})
    assert sorted(db.collocates(text, "x", **options)["word"]) == words.split()


def test_expected_counts_follow_the_places_in_the_windows(db, lines):
    # Of the 10 pairs, 3 are in x's window and 2 have y in the window.
    lines("c", "y x a b\n")
    found = db.collocates("c", "x", window=2)
    assert found.filter(word="y")["expected"].item() == pytest.approx(3 * 2 / 10)


def test_a_misspelt_word_gets_a_hint(tea, caplog):
    assert tea.collocates("tea", "braed").is_empty()
    assert "Did you mean 'bread'?" in caplog.text


@pytest.mark.parametrize(
    ("word", "window", "cause"),
    [("?!", 2, "no word"), ("tea", 0, "`window`"), ("tea", 51, "`window`")],
)
def test_wrong_usage_is_refused(tea, word, window, cause):
    with pytest.raises(UsageError, match=cause):
        tea.collocates("tea", word, window=window)


def test_the_shown_sql_gives_the_same_rows(books):
    def command(db):
        return db.collocates("frankenstein:train", "cottage", stopwords="en")

    assert books.sql(books.show_sql(command)).equals(command(books))


def test_a_phrase_or_a_pattern_is_a_node(db, tagged):
    tagged("c", "big/ADJ old/ADJ man/NOUN runs/VERB\nsad/ADJ old/ADJ man/NOUN\nsad/NOUN man/NOUN")
    for node in ({"word": "old man"}, {"word": '"old" []', "cql": True}):
        found = db.collocates("c", window=1, **node)
        assert sorted(found.select("word", "count").rows()) == [("big", 1), ("runs", 1), ("sad", 1)]
    # Two matches, and one of the two uses of "sad" is an adjective: 14 + log2(2 / 3).
    sad = db.collocates("c", "old man", window=1, pos="adj").filter(word="sad")
    assert sad.select("frequency", "log_dice").row(0) == (1, pytest.approx(13.4150375))
    assert db.collocates("c", "old man", pos="VERB")["word"].to_list() == ["runs"]
