"""Queries that could mislead."""

import pytest

SNOW = "Love #snow, says @ann_k. The snow stopped."
FOLLOWED = "She was followed by a cat. He was following by car. It is led by us."


def test_a_hashtag_has_its_own_collocates(db, file, caplog):
    assert set(db.collocates(file(SNOW), "#snow")["word"]) == {"love", "says", "@ann_k"}
    assert not caplog.text


def test_a_word_with_a_mark_has_its_own_collocates(db, file, first_rules, caplog):
    with first_rules():
        db.add("old", file(SNOW))
    assert set(db.collocates("old", "#snow")["word"]) == {"love", "says", "ann", "k", "the", "snow"}
    text = file("We like C++ best. They hate C.")
    assert set(db.collocates(text, "C++")["word"]) == {"we", "like", "best"}
    assert "this is the answer" not in caplog.text
    db.count(text, "C++", punctuation="drop")
    assert "this is the answer for 'c'" in caplog.text


def test_ordinary_punctuation_is_dropped_without_a_warning(db, file, caplog):
    found = db.concordance(
        file("A well-known day, he said."), "well-known day,", punctuation="drop"
    )
    assert found.height == 1
    assert not caplog.text


def test_a_phrase_passes_over_a_long_run_of_marks(db, lines):
    phrase = "green " + ", " * 900 + "tea"
    lines("c", "\n".join("z " * lead + phrase for lead in range(0, 9000, 700)))
    assert db.concordance("c", "green tea", punctuation="drop", top=0).height == 13


@pytest.mark.slow
def test_a_wildcard_fits_the_word_or_its_lemma(db, file):
    db.add("text", file(FOLLOWED))
    found = db.concordance("text", "be *ed by", unit="lemma")
    assert found["match"].to_list() == ["was followed by", "is led by"]
    assert db.concordance("text", "be l*ad by", unit="lemma")["match"].item() == "is led by"
    before = db.collocates("text", "*ed", unit="lemma", window=1, side="left")
    assert before.select("word", "count", "frequency").rows() == [("be", 2, 3)]


def test_a_phrase_over_a_sentences_end_is_said_to_be_there(db, file, caplog):
    db.add("text", file("Hello. It rained all day. We stayed in."), file("We left."))
    assert db.concordance("text", "all day. We stayed").is_empty()
    assert "end of a sentence 1 time, first from sentence 2" in caplog.text
    assert "does not occur" not in caplog.text
    db.concordance("text", "day we")
    assert "over the end of a sentence." in caplog.messages[-1]
    db.concordance("text", "in. We left")
    assert caplog.messages[-1] == "'in . we left' does not occur in 'text'."


@pytest.mark.parametrize(
    ("written", "typed"),
    [("ofﬁce", "office"), ("كتـــاب", "كتاب"), ("❤\ufe0f", "❤"), ("gov\xad\nern", "govern")],
)
def test_a_variant_is_found_and_quoted_as_written(db, file, written, typed):
    text = file(f"The ﬁne #x_y 1\u202f000 ({written}) is here")
    found = db.concordance(text, typed, encoding="utf-8").select("before", "match", "after")
    assert found.rows() == [("The ﬁne #x_y 1\u202f000 (", written.replace("\n", " "), ") is here")]


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("Mr. Lee", "Without its stop, 'mr lee' occurs 1 time"),
        ("tea,soup", 'the pattern "tea|soup" with cql=True'),
    ],
)
def test_another_editions_stop_and_a_list_of_words_get_a_hint(db, file, caplog, typed, hint):
    assert db.concordance(file("We gave Mr Lee tea and soup."), typed).is_empty()
    assert hint in caplog.text


def test_an_abbreviation_is_found_as_count_lists_it(db, file):
    db.add(
        "c", file("Mr. Sims met Dr. Lee, the gen. A gen is Gen. Lee to Mr. Sims."), language="en"
    )
    assert db.count("c", "mr. sims").select("value", "count").rows() == [("mr. sims", 2)]
    assert db.count("c", list=file("mr.\nmet dr.\nthe gen."))["count"].to_list() == [2, 1, 1]
