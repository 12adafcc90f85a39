"""`add` with `rejected`: broken rows are set aside as they came."""

import pytest

from lmsql.core.errors import LmsqlError, UsageError

GOOD = b'{"text": "We go."}\n'


@pytest.mark.parametrize(
    ("name", "before", "broken", "after"),
    [
        ("a.jsonl", GOOD, b'{"text": "We\n', GOOD),
        ("a.jsonl", GOOD, b'{"text": "Caf\xff"}\r\n', GOOD),
        ("a.jsonl", GOOD, b'{"text": "\\ud83d"}\n', GOOD),
        ("a.jsonl", GOOD, b"[1, 2]\n", GOOD),
        ("a.csv", b"n,text\n1,We go.\n", b"2,We, too\n", b"3,We go.\n"),
        ("a.csv", b"n,text\n1,We go.\n", b'2,"We\n', b"3,We go.\n"),
        ("a.tsv", b"n\ttext\n1\tWe go.\n", b"2\tCaf\xff\n", b"3\tWe go.\n"),
    ],
)
def test_the_rest_are_loaded(db, tmp_path, told, name, before, broken, after):
    source, rejected = tmp_path / name, tmp_path / "bad.txt"
    source.write_bytes(before + broken + after)
    with pytest.raises(LmsqlError):
        db.add("a", source, encoding="utf-8")
    db.add("a", source, rejected=rejected, encoding="utf-8")
    assert db.sql("select text from documents")["text"].to_list() == ["We go."] * 2
    assert rejected.read_bytes() == broken
    assert f"Line {len(before.splitlines()) + 1} of {source}" in told.text


def test_an_item_of_a_json_list_is_set_aside(db, file, tmp_path):
    source = file('[{"text": "We go."}, 7]', "a.json")
    assert db.add("a", source, rejected=tmp_path / "bad.txt")["documents"][0] == 1
    assert (tmp_path / "bad.txt").read_text() == "7\n"


def test_prose_has_no_records_to_set_aside(db, tmp_path):
    (source := tmp_path / "a.txt").write_bytes(b"Caf\xff")
    with pytest.raises(LmsqlError, match="not valid utf-8"):
        db.add("a", source, rejected=tmp_path / "bad.txt", encoding="utf-8")
    assert not (tmp_path / "bad.txt").exists()


def test_the_source_cannot_take_them(db, file):
    source = file(GOOD.decode(), "a.jsonl")
    with pytest.raises(UsageError, match="input of this command"):
        db.add("a", source, rejected=source)
    assert source.read_bytes() == GOOD
