import json

import polars as pl
import pytest

ESCAPED = "tea &amp; soup &gt; bread&#39;s &notes; &amp;lt;"
PLAIN = "tea & soup > bread's &notes; &lt;"


def stored(db, source, **options):
    db.add("a", source, replace=True, **options)
    return db.sql("select text from documents")["text"].to_list()


@pytest.mark.parametrize(
    ("name", "table"), [("a.jsonl", json.dumps({"body": ESCAPED})), ("a.csv", f"text\n{ESCAPED}")]
)
def test_a_row_s_entities_are_decoded_once(db, file, told, name, table):
    assert stored(db, file(table, name)) == [PLAIN]
    assert "Decoded HTML entities, such as &amp;, in 1 row" in told.text


@pytest.mark.parametrize("options", [{"keep_entities": True}, {"tokenizer": "whitespace"}])
def test_they_can_be_kept(db, options):
    assert stored(db, pl.DataFrame({"text": [ESCAPED]}), **options) == [ESCAPED]


def test_markup_and_code_and_a_book_with_a_stray_one_are_kept(db, told):
    texts = ["<p>tea &amp; soup</p>", "write &amp; for & in HTML", "a &&b &lt;", "&nbsp;"]
    texts.append("We like tea. " * 10_000 + "Caf&eacute;.")
    assert stored(db, pl.DataFrame({"text": texts})) == texts
    assert "Decoded" not in told.text


def test_filter_scores_the_decoded_text_and_writes_the_record_as_it_came(db, file, tmp_path):
    db.train("m", file("We like tea & soup."), order=2)
    source = file("\n".join(json.dumps({"text": each}) for each in (ESCAPED, PLAIN)), "a.jsonl")
    db.filter("m", source, output=tmp_path / "b.jsonl")
    escaped, plain = pl.read_ndjson(tmp_path / "b.jsonl").rows()
    assert escaped == (ESCAPED, plain[1])
