"""`export --original` gives back the rows of the tables that were added."""

import json

import polars as pl
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from odd_records import json_objects, typed_table

from lmsql import LmsqlError


@pytest.fixture(autouse=True)
def _blocks_that_span_files(monkeypatch):
    monkeypatch.setattr("lmsql.readers.tables.records.BATCH_ROWS", 3)
    monkeypatch.setattr("lmsql.readers.batches.BATCH_DOCUMENTS", 2)


@pytest.fixture
def original(db, tmp_path):
    def exported(name, suffix=".jsonl"):
        db.export(name, tmp_path / f"out{suffix}", original=True)
        return (tmp_path / f"out{suffix}").read_bytes().decode()

    return exported


@settings(max_examples=10, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(st.lists(json_objects(), min_size=1, max_size=8))
def test_json_lines_come_back_as_they_were_written(db, file, original, lines):
    text = "".join(line + "\n" for line in lines)
    db.add("crawl", file(text, "in.jsonl"), replace=True, encoding="utf-8")
    assert original("crawl") == text


def test_a_part_has_its_own_records_without_saved_scores(db, file, original, caplog):
    lines = [json.dumps({"id": n, "text": f"Tea {n}. Yes." * (n != 3)}) + "\n" for n in range(12)]
    db.add("crawl", file("".join(lines), "in.jsonl"))
    db.train("model", "crawl", smoothing="witten-bell")
    db.score("model", "crawl", by="document", save="fit")
    db.subset("crawl", "some", where="id in ('2', '4', '10', '11')")
    assert original("crawl:some") == "".join(lines[n] for n in (2, 4, 10, 11))
    db.subset("crawl", "half", where="text = 'Tea 5.'", by="sentence")
    assert original("crawl:half") == lines[5]
    assert "written whole" in caplog.text


def test_no_record_is_in_two_parts_of_a_split(db, file, original):
    lines = [json.dumps({"text": f"We like {n}. They like it too."}) + "\n" for n in range(20)]
    db.add("crawl", file("".join(lines), "crawl.jsonl"))
    db.split("crawl")
    with pytest.raises(LmsqlError, match='by="document"'):
        original("crawl:train")
    db.split("crawl", by="document", replace=True)
    written = "".join(original(f"crawl:{part}") for part in ("train", "dev", "test"))
    assert sorted(written.splitlines(keepends=True)) == sorted(lines)


def test_a_csv_keeps_its_names_cells_and_separator(db, file, original):
    text = 'ID;Source;empty;Text\r\n007; web ;;"Tea; yes"\r\n1,50;NA;;"Two\nlines"\r\n'
    db.add("sheet", file(text + ";;;\r\n", "in.csv"))
    assert original("sheet", ".csv") == text
    first = json.loads(original("sheet").split("\n")[0])
    assert first == {"ID": "007", "Source": " web ", "empty": "", "Text": "Tea; yes"}


def test_parquet_and_frames_keep_their_types(db, tmp_path):
    source, out = tmp_path / "in.parquet", tmp_path / "out.parquet"
    pq.write_table(typed_table(), source)
    db.add("typed", source)
    db.export("typed", out, original=True)
    assert pq.read_table(out).equals(pq.read_table(source).take([0, 2, 3, 4, 5, 6]))
    frame = pl.DataFrame({"id": pl.Series([1037], dtype=pl.Int16), "text": "Tea.", "Source": "web"})
    db.add("frame", frame)
    db.export("frame", out, original=True)
    assert pl.read_parquet(out).equals(frame)


def test_appended_records_follow_on_after_their_files_are_merged(db, file, original):
    lines = [json.dumps({"text": "Tea.", f"field {n}": n}) + "\n" for n in range(11)]
    for number, line in enumerate(lines):
        db.add("log", file(line, "in.jsonl"), append=number > 0)
    assert original("log") == "".join(lines)


def test_text_that_was_stored_without_records_is_refused(db, file, original, tmp_path, monkeypatch):
    table = file('{"text": "Tea."}\n', "in.jsonl")
    db.add("prose", file("Some prose."))
    with pytest.raises(LmsqlError, match="no original records for the 1 document"):
        original("prose")
    db.add("prose", table, append=True)
    with pytest.raises(LmsqlError, match="1 of the 2 documents"):
        original("prose")
    assert not (tmp_path / "out.jsonl").exists()
    db.subset("prose", "rows", where="document = 2")
    assert original("prose:rows") == table.read_text()


def test_standard_output_has_the_records_alone(cli, db, file):
    db.add("sheet", file("id,text\n1,Tea.\n", "in.csv"))
    assert cli("export", "sheet", "-", "--original").out == "id,text\n1,Tea.\n"
    assert cli("export", "sheet", "out.txt", "--original").code == 2
