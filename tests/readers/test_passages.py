import polars as pl
import pytest

BOOK = " One two three four. Five six!\n\nSeven eight nine ten. Eleven twelve.\n\nA b c d e. End.\n"


@pytest.mark.parametrize("batch_tokens", [3, 1000])
def test_passages_end_with_sentences_and_a_short_remainder_joins_the_last(
    db, file, shrink, batch_tokens
):
    shrink(40, batch_tokens)
    db.add("a", file(BOOK, "book.txt"), file("Tea.", "note.txt"), passage=5)
    assert db.sql(
        "select id, passage_of, passage, text from documents order by document"
    ).rows() == [
        ("book#1", "book", 1, " One two three four. Five six!\n\n"),
        ("book#2", "book", 2, "Seven eight nine ten. Eleven twelve.\n\n"),
        ("book#3", "book", 3, "A b c d e. End.\n"),
        ("note", "note", 1, "Tea."),
    ]
    misplaced = """
        select count(*) from sentences s join documents d using (document)
        where substr(d.text, s.start_char::int, length(s.text)::int) != s.text or s.paragraph != 1
    """
    assert db.sql(misplaced).item() == 0


def test_a_row_s_passages_have_its_metadata(db):
    rows = pl.DataFrame({"text": ["Tea. Soup.", "Bread."], "year": [1818, 1831], "passage": [8, 9]})
    db.add("a", rows, passage=1)
    db.add("a", rows[1:], passage=1, append=True)
    assert db.sql("select document, id, year, meta_passage from documents order by 1").rows() == [
        (1, "1#1", 1818, 8),
        (2, "1#2", 1818, 8),
        (3, "2", 1831, 9),
        (4, "3", 1831, 9),
    ]


@pytest.mark.parametrize("is_derived", [False, True])
def test_a_cut_inside_a_quotation_changes_no_speech(db, file, monkeypatch, is_derived):
    story = "“We go now. It is late. Come on,” he said. They went.\n\n“Wait. Stay\n\nShe sat. No."
    books = file(story, "a.txt"), file("He left. “Stop", "b.txt"), file("Rain fell. Why?", "c.txt")
    for name in ("whole", "b", "c", "d"):  # So many are read as one.
        db.add(name, *books)
    db.add("cut", *books, passage=1)
    if is_derived:
        monkeypatch.setattr("lmsql.corpus.derived.segments.SEGMENT_TOKENS", 5)
        db.index("cut")
    spoken = db.sql("select corpus, word from tokens where is_speech and not is_punctuation")
    for name in ("whole", "cut"):
        words = " ".join(spoken.filter(corpus=name)["word"])
        assert words == "we go now it is late come on wait stay stop"
