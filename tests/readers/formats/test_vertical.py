import io
import sys

import pytest

from lmsql.core.errors import LmsqlError

WORDS = [("Cats", "NNS", "cat"), ("went", "VVD", "go"), ("walking", "VVG", "walk")]


def sample(line):
    words = "".join(line.format(*word) + "\n" for word in WORDS)
    return (
        f'<corpus>\n<text id="a" title="Ice" Year="1865">\n<p>\n<s n="1">\n{words}<g/>\n.\n</s>\n'
        "<s>\n&amp;\n<\n</s>\n</p>\n<p>\n<s>\nNew York\n</s>\n</p>\n</text>\n"
        "<doc genre='A &amp; B'>\nGo\n!\nNow\n</doc>\n</corpus>\n"
    )


@pytest.mark.parametrize(
    ("line", "column"),
    [("{0}\t{1}\t{2}", 3), ("{0}\t{2}\t{1}", 2), ("{0}\t{1}\t{2}-n", 3), ("{0}\t{0}\t{1}\t{2}", 4)],
)
def test_it_keeps_its_structure_and_says_which_column_is_the_lemma(read, file, told, line, column):
    loaded = read(file(sample(line).replace("Go\n!\nNow", "1\n!\n2"), "t.vrt"))
    assert loaded.sentences["lemmas"][0].to_list() == ["cat", "go", "walk", None]
    assert f"column {column} as lemma" in told.text
    assert "To name the columns" in told.text


def test_tags_give_documents_metadata_paragraphs_and_sentences(read, file):
    loaded = read(file(sample("{0}"), "t.vrt"))
    assert loaded.documents.select("id", "title", "year", "genre").rows() == [
        ("a", "Ice", "1865", None),
        ("t-2", None, None, "A & B"),
    ]
    assert loaded.text_of(1) == "Cats went walking. & <\n\nNew York"
    assert loaded.forms[1:] == [["&", "<"], ["New\xa0York"], ["Go", "!"], ["Now"]]


def test_a_comment_names_the_columns(read, file, told):
    text = "<!-- #vrt positional-attributes: ref word lemma -->\n1\twent\tgo\n"
    loaded = read(file(text, "t.vrt"))
    assert (loaded.forms, loaded.sentences["lemmas"].to_list()) == ([["went"]], [["go"]])
    assert not told.text


def test_tags_are_not_taken_for_lemmas(read, file, told):
    loaded = read(file("Cats\tNNS\nwent\tVVD\n", "t.vrt"))
    assert loaded.sentences["lemmas"].to_list() == [[None, None]]
    assert "t.vrt: column 2 as tag." in told.text


def test_it_is_read_from_standard_input(read, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"We\ngo\n")))
    assert read("-", input_format="vrt").forms == [["We", "go"]]


def test_columns_parted_by_spaces_are_refused(read, file):
    with pytest.raises(LmsqlError, match="spaces and no tabs"):
        read(file(sample("{0} {1} {2}\n" * 3), "t.vrt"))
