import pytest

from lmsql.core.errors import LmsqlError


def word(number, form, lemma="_", misc="_"):
    return "\t".join([str(number), form, lemma, *"______", misc]) + "\n"


SAMPLE = "".join(
    [
        "# newdoc id = a\n# text = I'm. Here\n# text_en = other\n",
        *(word("1-2", "I'm."), word(1, "I", "I"), word(2, "'m.", "be"), word("2.1", "am")),
        word(3, "Here"),
        "\n# newpar\n",
        *(word("1-2", "du"), word(1, "de"), word(2, "le"), word(3, "thé", misc="SpaceAfter=No")),
        word(4, "!"),
        "\n# newdoc\n",
        word(1, "10 000"),
    ]
)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_it_keeps_its_own_structure(read, file, line_end):
    loaded = read(file(SAMPLE.replace("\n", line_end), "t.conllu"))
    assert loaded.documents["id"].to_list() == ["a", "t-2"]
    assert loaded.forms == [["I", "'m.", "Here"], ["de", "le", "thé", "!"], ["10\xa0000"]]
    assert loaded.sentences["lemmas"][0].to_list() == ["I", "be", None]
    assert loaded.sentences["paragraph"].to_list() == [1, 2, 1]
    assert loaded.text_of(1) == "I'm. Here\n\ndu thé!"


def test_it_loads_beside_prose(db, file):
    sizes = db.add("mixed", file("One. Two."), file(SAMPLE, "t.conllu"), file("Three."))
    assert sizes.select("documents", "sentences", "tokens").row(0) == (4, 6, 14)


@pytest.mark.parametrize("bad", ["2 b b\n", word(1, "b"), word("x", "b")])
def test_a_bad_line_is_named(read, file, bad):
    with pytest.raises(LmsqlError, match=r"t\.conllu as CoNLL-U: line 2 "):
        read(file(word(1, "a") + bad, "t.conllu"))
