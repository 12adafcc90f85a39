import pytest

from lmsql.core.errors import LmsqlError

LETTERS = """author,text
ann,"We like tea. Tea, café
and  TEA again!"
bob,No tea here. Only soup.
ann,More tea.
"""


@pytest.fixture
def letters(db, file):
    db.add("letters", file(LETTERS, "letters.csv"))
    return db


def test_reading_runs_on_from_a_sentence_or_a_document(letters):
    assert letters.read("letters", sentence=4)["text"].to_list() == ["Only soup.", "More tea."]
    assert letters.read("letters", document=2, top=1)["sentence", "text"].rows() == [
        (3, "No tea here.")
    ]
    with pytest.raises(LmsqlError, match="ends before sentence 6"):
        letters.read("letters", sentence=6)


def test_marks_are_slices_of_the_text_as_written(letters):
    def marked(mark, **options):
        rows = letters.read("letters", sentence=2, top=3, mark=mark, **options)["text", "marks"]
        return [[text[a:b] for a, b in marks] for text, marks in rows.rows()]

    assert marked("tea") == [["Tea", "TEA"], ["tea"], []]
    assert marked('"café" [] "tea"', cql=True) == [["café\nand  TEA"], [], []]


@pytest.mark.parametrize("options", [{}, {"sort": "right"}, {"sample": 4, "seed": 2}])
def test_pages_of_a_concordance_add_up_to_it(letters, options):
    whole = letters.concordance("letters", "tea", numbered=True, **options)
    pages = [
        letters.concordance("letters", "tea", numbered=True, top=3, skip=skip, **options).rows()
        for skip in (0, 3)
    ]
    assert pages[0] + pages[1] == whole.rows()
    assert whole["line", "matches"].rows() == [(k + 1, 5) for k in range(options.get("sample", 5))]


def test_only_keeps_the_documents_with_a_value(letters):
    assert letters.concordance("letters", "tea", only="author=ann")["document"].to_list() == [
        *(1, 1, 1, 3)
    ]
    with pytest.raises(LmsqlError, match="No document of 'letters' has the author 'cy'"):
        letters.concordance("letters", "tea", only="author=cy")
