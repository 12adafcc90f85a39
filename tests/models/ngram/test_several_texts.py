import pytest
from polars.testing import assert_frame_equal

from lmsql import LmsqlError

FIRST, SECOND = "a b c a b\nb a\nc c c a b c\nrare a\n", "d a b c\na b c\ne d a b rare\nonce\n"


@pytest.mark.parametrize("options", [{"order": 1}, {"order": 3, "min_word_count": 2}], ids=str)
@pytest.mark.parametrize("sharded", [False, True])
def test_they_give_the_model_of_the_texts_joined(db, lines, file, request, options, sharded):
    if sharded:
        request.getfixturevalue("small_shards")
    lines("first", FIRST)
    lines("joined", SECOND + FIRST)
    db.train("apart", file(SECOND), "first", **options)
    db.train("whole", text="joined", **options)
    apart, whole = (db.sql(f"from probabilities('{m}') order by all") for m in ("apart", "whole"))
    assert_frame_equal(apart, whole)
    assert db.show("apart")["tokens"].item() == len((FIRST + SECOND).split())


def test_the_model_knows_each_of_its_texts(db, lines, cli, caplog):
    lines("first", FIRST)
    lines("second", SECOND)
    db.split("first", shares="50/25/25")
    assert cli("train", "model", "first:train", "second", "first:dev").code == 0
    db.perplexity("model", "first:test")
    assert "trained on" not in caplog.text
    assert "earlier text" not in caplog.text
    db.perplexity("model", "first", "second")
    assert "3 of the 4 sentences of first" in caplog.text
    assert "all 4 sentences of second" in caplog.text


def test_sentences_that_come_twice_are_mentioned(tea, caplog):
    tea.train("model", ["tea", "tea"], order=1)
    assert "3 sentences of 'tea' also came in an earlier text" in caplog.text


def test_another_tokenizer_is_refused(tea, file):
    tea.add("prose", file("We like tea."))
    with pytest.raises(LmsqlError, match="same `tokenizer`"):
        tea.train("model", "tea", "prose")


def test_the_first_text_s_phrases_apply_to_all(db, file, caplog):
    db.add("first", file("New York wakes."), phrases=file("New York\n"))
    db.add("second", file("New York sleeps."))
    db.train("model", "first", "second", order=1)
    assert db.predict("model").filter(word="new_york")["count"].item() == 2
    assert "another `phrases`" in caplog.text
