import pytest

from lmsql import LmsqlError, UsageError

PROSE = "\r\n  The café’s open.  The CAFÉ\r\nis shut!\r\n\r\nThe end.\r\n"


def test_sizes(db, file):
    assert db.add("cafe", file(PROSE)).row(0) == ("cafe", 1, 3, 12, 9, 7, 9)


def test_text_is_kept_verbatim_and_sentences_point_into_it(db, file, small_shards):
    db.add("cafe", file(PROSE), file("Another."))
    assert db.sql("select text from documents order by document")["text"].to_list() == [
        PROSE,
        "Another.",
    ]
    found = db.sql("""
        select paragraph, substr(documents.text, start_char, length(sentences.text))
        from sentences join documents using (corpus, document) order by sentence
    """)
    assert found.rows() == [
        (1, "The café’s open."),
        (1, "The CAFÉ\r\nis shut!"),
        (2, "The end."),
        (1, "Another."),
    ]


def test_export_writes_a_sentence_a_line(db, file, tmp_path):
    db.add("cafe", file(PROSE))
    db.export("cafe", tmp_path / "out.txt")
    expected = "The café’s open .\nThe CAFÉ is shut !\nThe end .\n"
    assert (tmp_path / "out.txt").read_bytes() == expected.encode()


def test_export_of_a_part_holds_only_that_part(tea, tmp_path):
    tea.split("tea", by="block")
    tea.export("tea:dev", tmp_path / "dev.txt")
    assert (tmp_path / "dev.txt").read_text() == "tea we like\n"


def test_names_are_unique_whatever_their_case_or_kind(tea, file):
    with pytest.raises(LmsqlError, match="replace=True"):
        tea.add("TEA", file("x"))
    with pytest.raises(LmsqlError, match="drop it first"):
        tea.train("Tea", "tea", replace=True)
    assert tea.show("TEA")["tokens"].item() == 14


@pytest.mark.parametrize("name", ["", "a b", "a:b", "../up", "Gutenberg", "x" * 101])
def test_wrong_names_are_refused(db, file, name):
    with pytest.raises(UsageError, match="name"):
        db.add(name, file("x"))


@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"])
def test_a_file_without_text_is_named_and_changes_nothing(tea, file, tmp_path, content):
    before = sorted(tea.path.rglob("*.parquet"))
    (tmp_path / "bad.txt").write_bytes(content)
    with pytest.raises(LmsqlError, match=r"bad\.txt"):
        tea.add("tea", file("Good text."), tmp_path / "bad.txt", replace=True)
    assert sorted(tea.path.rglob("*.parquet")) == before


def test_a_stored_name_wins_over_a_file(tea, file, monkeypatch):
    monkeypatch.chdir(file("coffee", "tea").parent)
    assert tea.ngrams("tea", top=1)["ngram"].item() == "we"
    assert tea.ngrams("./tea")["ngram"].item() == "coffee"


def test_appended_rows_are_numbered_on(db, file):
    db.add("notes", file("text,n\nrain,1\n,2\nsnow,3\n", "a.csv"))
    more = [file('{"text": "hail"}', "b.jsonl"), file("Fog.", "c.txt"), file("text\ndew", "d.csv")]
    db.add("notes", more, append=True)
    ids = db.sql("select id from documents order by document")["id"].to_list()
    assert ids == ["1", "3", "4", "c", "5"]
