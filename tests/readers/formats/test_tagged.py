import pytest

from lmsql.core.errors import LmsqlError

TAGS = "select form || ' ' || tag from tokens order by sentence, position"


@pytest.mark.parametrize(
    "text",
    [
        "\tWe/PRP ate/VBD 1/2/CD ./.\r\n\r\n\tGo/VB !/.\r\n",
        "We_PRP ate_VBD 1/2_CD ._. Go_VB !_.",
        "We_PRP ate_VBD 1/2_CD\n._. Go_VB !_.",
        "<s>We_PRP ate_VBD 1/2_CD ._.</s>\n<s>Go_VB !_.</s>",
        "======\n[ We/PRP ] ate/VBD [ 1\\/2/CD ] ./.\nGo/VB !/.",
    ],
)
def test_each_word_has_its_tag(db, file, text):
    db.add("tagged", file(text))
    tokens = ["We PRP", "ate VBD", "1/2 CD", ". .", "Go VB", "! ."]
    assert db.sql(TAGS).to_series().to_list() == tokens
    assert db.sql("select count(*) from sentences").item() == 2


def test_a_line_is_a_sentence_unless_the_lines_are_wrapped(load):
    text = "Ice/nn-hl age/nn-hl\nWe/ppss go/vb ./. ''/''\nSo/rb be/be it/pps ./."
    assert load(text).texts == ["Ice age", "We go . ''", "So be it ."]


def test_a_third_part_is_the_lemma(load):
    loaded = load("Mice_NNS_mouse ran_VBD_run off_RP_off ._SENT_.")
    assert loaded.sentences["lemmas"][0].to_list() == ["mouse", "run", "off", "."]


@pytest.mark.parametrize(
    "text", ["Add oil and/or butter, 1/2 cup of salt/pepper.", "src/main docs/index a/b c/d e/f"]
)
def test_slashes_in_prose_are_no_tags(load, told, text):
    assert load(text).text_of(1) == text
    assert not told.text


def test_tags_without_punctuation_earn_a_warning(load, told):
    assert "nn" in load("the/DT old/JJ mill/NN fell/VBD").words
    assert 'input_format="tagged"' in told.text


def test_untagged_text_is_refused(load):
    with pytest.raises(LmsqlError, match="few of its words have a tag"):
        load("We went home.", input_format="tagged")


@pytest.mark.parametrize("header", ["", "<!-- #vrt positional-attributes: word pos lemma/ -->\n"])
def test_a_set_of_lemmas_gives_its_first(read, file, header):
    rows = "Hundar\tNN\t|hund|\nskäller\tVB\t|skälla|skäll|\n.\tMAD\t|\n"
    lemmas = read(file(header + rows, "a.vrt")).sentences["lemmas"][0]
    assert lemmas.to_list() == ["hund", "skälla", None]
