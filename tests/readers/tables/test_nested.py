import json

import polars as pl
import pytest

from lmsql import LmsqlError

CHATS = [
    {
        "messages": [{"role": "user", "content": "Hi."}, {"role": "bot", "content": "Hello."}],
        "meta": {"key": 7},
        "source": "web crawl",
    },
    {"messages": [], "meta": {"key": 8}, "source": "web crawl"},
    {"messages": [{"role": "user", "content": "Bye."}], "meta": {"key": 9}, "source": "books"},
]


@pytest.fixture(params=["jsonl", "json", "parquet", "arrow", "frame"])
def chats(request, tmp_path):
    path, frame = tmp_path / f"t.{request.param}", pl.DataFrame(CHATS)
    if request.param == "frame":
        return frame
    write = {
        "jsonl": frame.write_ndjson,
        "json": frame.write_json,
        "parquet": frame.write_parquet,
        "arrow": frame.write_ipc,
    }
    write[request.param](path)
    return path


def test_a_path_reads_each_text_of_a_list_as_a_paragraph(read, chats, told):
    loaded = read(chats, text_column="Messages.Content", id_column="meta.key")
    assert [loaded.text_of(1), loaded.text_of(2)] == ["Hi.\n\nHello.", "Bye."]
    assert loaded.documents.select("id", "meta_source").rows() == [
        ("7", "web crawl"),
        ("9", "books"),
    ]
    assert "Skipped 1 row" in told.text


def test_a_number_in_a_path_picks_one_item(read, chats):
    assert read(chats, text_column="messages.1.content").texts == ["Hello."]


def test_a_guess_beside_nested_text_is_a_warning_that_lists_the_paths(read, chats, told):
    read(chats)
    [record] = told.records
    assert record.levelname == "WARNING"
    for part in ("'source'", "'messages.content'", "`text_column`"):
        assert part in record.message


@pytest.mark.parametrize("path", ["messages", "messages.contnt", "source.x"])
def test_a_path_to_no_text_lists_those_that_have_some(read, chats, path):
    with pytest.raises(LmsqlError, match=r"'messages\.content'"):
        read(chats, text_column=path)


def test_texts_may_be_strings_lists_or_parts(read, file):
    texts = ['["as written"]', ["One.", None, "Two."], ["Go ", {"type": "bold", "text": "now"}]]
    loaded = read(file("\n".join(json.dumps({"text": each}) for each in texts), "t.jsonl"))
    assert [loaded.text_of(n) for n in (1, 2, 3)] == [texts[0], "One.\n\nTwo.", "Go \n\nnow"]


def test_a_column_with_a_dot_in_its_name_comes_before_a_path(read, file):
    path = file('{"a.b": "Flat.", "a": {"b": "Nested."}}', "t.jsonl")
    assert read(path, text_column="a.b").texts == ["Flat."]


def test_text_that_parquet_holds_as_bytes_is_read(read, tmp_path):
    pl.DataFrame({"text": ["Café.".encode()]}).write_parquet(tmp_path / "t.parquet")
    assert read(tmp_path / "t.parquet").texts == ["Café."]


def test_a_json_file_of_one_object_is_a_row_if_the_path_starts_at_its_top(read, file, told):
    path = file(json.dumps(CHATS[0]), "t.json")
    assert read(path, text_column="messages.content").text_of(1) == "Hi.\n\nHello."
    assert not told.text
    assert read(path, text_column="content").documents.height == 2
    assert "'messages' and not 'meta', 'source'" in told.text


@pytest.mark.parametrize("stamp", ["2024-05-01T10:00:00Z", "https://example.org/a"])
def test_a_time_or_an_address_is_not_taken_for_the_text_beside_nested_text(db, file, stamp):
    crawl = file(json.dumps({"at": stamp, "page": {"body": "We like tea."}}), "crawl.jsonl")
    with pytest.raises(LmsqlError, match=r"`text_column`.*page\.body"):
        db.add("crawl", crawl)
