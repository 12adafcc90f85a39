import io
import sys

import polars as pl
import pytest

from lmsql import UsageError

TEXTS = ["Snow falls.", "Ice melts."]


def parquet():
    file = io.BytesIO()
    pl.DataFrame({"text": TEXTS}).write_parquet(file)
    return file.getvalue()


def texts(db):
    return db.sql("select text from documents order by document")["text"].to_list()


@pytest.mark.parametrize(
    ("format_", "data", "expected"),
    [
        ("jsonl", b'{"text": "Snow falls."}\n{"text": "Ice melts."}\n', TEXTS),
        ("csv", b"id,text\n1,Snow falls.\n2,Ice melts.\n", TEXTS),
        (".TSV", b"id\ttext\n1\tSnow falls.\n2\tIce melts.\n", TEXTS),
        ("parquet", parquet(), TEXTS),
        ("html", b"<p>Snow <b>falls</b>.</p>", TEXTS[:1]),
        ("text", b"id,text", ["id,text"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("source", ["-", "misleading.json"])
def test_the_format_stands_in_for_the_suffix(
    db, tmp_path, monkeypatch, source, format_, data, expected
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    (tmp_path / "misleading.json").write_bytes(data)
    db.add("c", source, input_format=format_)
    assert texts(db) == expected


def test_an_unknown_format_lists_the_known_ones(db):
    with pytest.raises(UsageError, match=r"not an input format.*csv.*Did you mean.*jsonl"):
        db.add("c", "-", input_format="jsonll")
