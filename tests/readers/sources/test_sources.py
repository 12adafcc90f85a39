import codecs
import hashlib
import io
import os
import re
import sys

import pytest

from lmsql.core.errors import LmsqlError, UsageError
from lmsql.readers.sources import decoding

PICTURE = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))


@pytest.mark.parametrize(
    "content",
    [
        "Dantès".encode(),
        "Dante\u0300s".encode(),
        codecs.BOM_UTF8 + "Dantès".encode(),
        "Dantès".encode("windows-1252"),
        "Dantès".encode("utf-16"),
    ],
)
def test_a_word_is_the_same_in_every_encoding(load, content):
    loaded = load(content)
    assert loaded.forms == [["Dantès"]]
    assert loaded.text_of(1).startswith("Dant")
    assert loaded.documents["checksum"][0] == hashlib.sha256(content).hexdigest()


def test_detection_sees_an_accent_at_the_end_of_a_long_file(load):
    assert load(b"the cat sat\n" * 100_000 + b"in the caf\xe9", segment="line").words[-1] == "café"


def test_a_named_encoding_overrides_detection(load):
    assert load("é".encode(), encoding="latin-1").texts == ["Ã©"]


def test_a_large_file_streams_as_utf8_and_a_stray_byte_is_located(load, shrink, monkeypatch):
    shrink(4, 100)
    monkeypatch.setattr(decoding, "DETECTED_BYTES", 8)
    assert load("un café noir").words == ["un", "café", "noir"]
    with pytest.raises(LmsqlError, match=r"book\.txt: it is not valid utf-8 at byte 12\b"):
        load("un bon, café noir".encode("latin-1"))


def test_a_file_cut_short_inside_a_character_is_refused(load):
    with pytest.raises(LmsqlError, match="not valid utf-8 at byte 4"):
        load("café".encode()[:-1], encoding="utf-8")


@pytest.mark.parametrize("content", [b"", b" \r\n\n", codecs.BOM_UTF8])
def test_an_empty_file_is_named(load, content):
    with pytest.raises(LmsqlError, match=r"book\.txt: it is empty"):
        load(content)


@pytest.mark.parametrize("options", [{}, {"encoding": "latin-1"}])
def test_a_picture_is_named(load, options):
    with pytest.raises(LmsqlError, match=r"book\.txt: it looks binary"):
        load(PICTURE, **options)


def test_a_missing_file_is_reported_before_any_is_read(read, tmp_path):
    (tmp_path / "novel.txt").write_bytes(PICTURE)
    with pytest.raises(LmsqlError, match=r"novle\.txt'\. Did you mean 'novel\.txt'"):
        read(tmp_path / "novel.txt", tmp_path / "novle.txt")


@pytest.mark.skipif(sys.platform == "win32", reason="a link there needs a privilege")
def test_a_folder_is_read_in_order_and_skipped_files_are_counted(read, tmp_path, told):
    (tmp_path / "b").mkdir()
    files = {"c.txt": b"C", "b/v1.2.txt": b"B", "a": b"A", ".x": b"X", "d.png": PICTURE, "e": b""}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "loop").symlink_to(tmp_path)
    loaded = read(tmp_path)
    assert loaded.texts == ["A", "B", "C"]
    assert loaded.documents.select("document", "id").rows() == [(1, "a"), (2, "b/v1.2"), (3, "c")]
    assert loaded.documents["source"][2] == str(tmp_path / "c.txt")
    assert "Skipped 4 files" in told.text
    assert "d.png" in told.text


def test_a_folder_without_text_is_named(read, tmp_path):
    (tmp_path / "empty.txt").touch()
    with pytest.raises(LmsqlError, match=f"no text in .*{tmp_path.name}"):
        read(tmp_path)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_need_not_be_utf8(read, tmp_path):
    (tmp_path / os.fsdecode(b"caf\xe9.txt")).write_text("Text")
    assert read(tmp_path).documents["id"].to_list() == ["caf\\xe9"]


def test_standard_input_is_decoded_like_a_file(read, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("Dantès".encode("utf-16"))))
    loaded = read("-")
    assert loaded.texts == ["Dantès"]
    assert loaded.documents.select("id", "source").row(0) == ("stdin", "-")


@pytest.mark.parametrize("sources", [[], ["-", "-"]])
def test_no_source_or_standard_input_twice_is_wrong_usage(read, sources):
    with pytest.raises(UsageError):
        read(*sources)


@pytest.mark.parametrize(
    "content",
    ["I don’t know.".encode("cp1252"), "Il était déjà là.".encode("latin-1")],
)
def test_a_guessed_encoding_is_named_with_its_option(load, told, content):
    text = load(content).text_of(1)
    [message] = told.messages
    named = re.search(r"book\.txt: (\S+)\. .*`encoding`", message)[1]
    assert text == content.decode(named)


@pytest.mark.parametrize("content", [b"Plain.", "Dantès".encode(), "Dantès".encode("utf-16")])
def test_unicode_is_read_without_remark(load, told, content):
    load(content)
    assert not told.text


def test_a_named_encoding_is_no_guess(load, told):
    load("I don’t know.".encode("cp1252"), encoding="cp1252")
    assert not told.text


def test_many_guessed_encodings_give_one_notice(read, tmp_path, told):
    for number in range(5):
        (tmp_path / f"{number}.txt").write_bytes("Le café est très fermé.".encode("cp1252"))
    read(tmp_path)
    [message] = told.messages
    assert "encoding of 5 files" in message
