"""What a first-time user types that means something else here."""

import os
import sys

import pytest


def test_an_abbreviation_without_its_stop(cli, file):
    text = file("Mr. Duffy came. Mr. Duffy left. A mr of note.")
    assert "'mr. duffy' occurs 2 times" in cli("concordance", text, "Mr Duffy").err
    assert cli("concordance", text, "came").err == ""


def test_lines_with_no_punctuation(cli, file):
    text = file("I am Sam\nSam I am\n")
    assert "--segment line" in cli("add", "joined", text).err
    assert cli("add", "apart", text, "--segment", "line").err == ""
    assert cli("add", "one", file("I am Sam\n")).err == ""


def test_the_textbooks_sentence_markers(cli, file):
    cli("train", "model", file("I am Sam."))
    assert "<BOS> and <EOS>" in cli("prob", "model", "I", "--after", "<s>").err
    assert "<BOS> and <EOS>" in cli("prob", "model", "</s>").err


def test_shown_sql_goes_to_its_own_kind_of_file(cli, tea, tmp_path):
    assert cli("ngrams", "tea", "--show-sql", "--output", tmp_path / "words.csv").code == 2
    assert cli("ngrams", "tea", "--show-sql", "--output", tmp_path / "words.sql").out == ""
    assert (tmp_path / "words.sql").read_text() == cli("ngrams", "tea", "--show-sql").out


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_whose_name_is_not_utf_8(cli, tea, file):
    tea.train("model", "tea")
    text = file("we like tea", os.fsdecode(b"th\xe9.txt"))
    assert (
        cli("perplexity", "model", text, "--format", "json").json[0]["text"].endswith(r"th\xe9.txt")
    )
